"""A camera or a video on the network."""

import io
import logging
import ssl
import time
from collections.abc import Generator
from contextlib import nullcontext
from typing import Any

from app.errors import FamiliarError, UsageError
from app.media import certificates
from app.media.files.containers import open_container
from app.media.frame import Frame
from app.media.playback import Playback
from app.media.source import SourceOptions
from app.media.sources.streams import QUICK_START, LiveVideo
from app.media.sources.tunnel import FFMPEG_OPTIONS, TLS_PORTS, Tunnel
from app.media.sources.urls import has_two_hosts, readings, redact, scheme_of

# isort: split
import av
from av.container import InputContainer

log = logging.getLogger(__name__)

_SCHEMES = ("rtsp", "rtsps", "http", "https", "rtmp", "rtmps", "tcp", "udp", "rtp")
_NETWORK_ONLY = ",".join((*_SCHEMES, "tls", "srtp", "crypto", "httpproxy"))  # so that no server can name a local file
_NO_PLAYLISTS = ",".join(av.formats_available - {"hls", "dash"})
_REFUSALS = av.error.HTTPUnauthorizedError, av.error.HTTPForbiddenError
_CHECK_ADDRESS = "Check the address and port, and that the camera is on."
_TWO_HOSTS = (
    " The address can be read in two ways: in a password write / as %2F and ? as %3F, and in a path write @ as %40."
)


class NetworkStream(LiveVideo):
    honours = LiveVideo.honours | {"source_ca"}
    reconnects = True

    def __init__(self, name: str, options: SourceOptions, url: str) -> None:
        if scheme_of(url) == "srt":
            cause = f"Cannot play {redact(url)}: PyAV, which reads the video, is built without SRT."
            raise FamiliarError(
                cause, "Use the camera's RTSP address, or pipe the video in from ffmpeg.", code="no-srt"
            )
        if scheme_of(url) not in _SCHEMES:
            raise UsageError(
                f"Cannot play {redact(url)}. A stream's address starts with one of: {', '.join(_SCHEMES)}."
            )
        super().__init__(name, options)
        self._url = url
        self._readings = readings(url)
        self._tunnel: Tunnel | None = None
        self._has_connected = False

    @property
    def patience(self) -> float:
        return 3 * self.timeout  # to connect, to study the stream, and for a keyframe

    @property
    def _checks(self) -> bool:
        return self.options.verify_tls or bool(self.options.source_ca)

    def frames(self, playback: Playback) -> Generator[Frame, None, None]:
        if self._checks and scheme_of(self._url) in TLS_PORTS:
            try:
                self._tunnel = Tunnel(self._readings[0], self.options.source_ca, self.patience)
            except ValueError:
                cause = f"Cannot read {redact(self._url)}: its host or port is malformed."
                raise FamiliarError(cause, "Check the address." + _TWO_HOSTS * has_two_hosts(self._url)) from None
        with self._tunnel or nullcontext():
            yield from super().frames(playback)

    def _connect(self) -> InputContainer:
        deadline = time.monotonic() + self.timeout
        try:
            container = self._log_in()
        except av.FFmpegError as error:
            # RTSP calls an answer that never came "invalid data".
            raise (self.silence() if time.monotonic() >= deadline else self._explain(error)) from None
        if scheme_of(self._url) in TLS_PORTS and not (self._checks or self._has_connected):
            log.warning("The certificate of %s is not checked, so another machine could pose as it.", self.name)
        self._has_connected = True
        return container

    def _log_in(self) -> InputContainer:
        """With each reading of the password in turn. The one that is let in is kept."""
        *earlier, last = self._readings
        for url in earlier:
            try:
                return self._open(url)
            except _REFUSALS:
                continue
        return self._open(last)

    def _open(self, url: str) -> InputContainer:
        # UDP loses packets on Wi-Fi, and a smeared face is worse than a late one.
        options = {"rtsp_flags": "prefer_tcp", **QUICK_START}
        open_ = self._checked_container if self._checks and scheme_of(url) == "https" else self._container
        container = open_(url, options)
        self._readings = [url]
        return container

    def _checked_container(self, url: str, options: dict[str, str]) -> InputContainer:
        """FFmpeg checks no certificate for a playlist's segments, whatever it was told, so we fetch those for it."""
        try:
            return self._container(url, options | {"format_whitelist": _NO_PLAYLISTS})
        except av.error.ArgumentError:  # which is how FFmpeg refuses a format
            return self._container(url, options, format="hls", io_open=self._fetch)

    def _fetch(self, url: str, flags: int, options: dict[str, str]) -> io.BytesIO:
        with self._container(url, options, format="data") as resource:
            return io.BytesIO(b"".join(map(bytes, resource.demux())))

    def _container(self, url: str, options: dict[str, str], **more: Any) -> InputContainer:
        """FFmpeg's own check is for the other servers to which a redirect or a playlist leads."""
        ca_file = certificates.authorities(self.options.source_ca)
        options = options | {"tls_verify": str(int(self._checks)), "ca_file": str(ca_file)}
        if self._tunnel:
            url, options = self._tunnel.route(url), options | FFMPEG_OPTIONS
        return open_container(url, _NETWORK_ONLY, self.timeout, options, **more)

    def _explain(self, error: av.FFmpegError) -> FamiliarError:
        if isinstance(error, av.error.ExitError | TimeoutError):
            return self.silence()
        address = redact(self._url)
        where = address if self.name == address else f"{self.name} at {address}"
        if self._tunnel and (failure := self._tunnel.failure):
            if isinstance(failure, ssl.SSLCertVerificationError):
                return certificates.refusal(where, self._tunnel.host, self._tunnel.port, failure)
            cause = "it does not speak TLS 1.2 or later" if isinstance(failure, ssl.SSLError) else str(failure)
            return FamiliarError(f"Cannot read {where}: {cause}.", _CHECK_ADDRESS)
        if isinstance(error, _REFUSALS):
            cure = "Check the user and password, given as in rtsp://USER:PASSWORD@HOST/PATH."
            cure += " A % can be read in two ways, so write one in a password as %25." * (len(self._readings) > 1)
        elif isinstance(error, av.error.HTTPNotFoundError | av.error.InvalidDataError):
            cure = "Check the path: it must be that of the video, not of the camera's web page."
        else:
            cure = _CHECK_ADDRESS
        return FamiliarError(f"Cannot read {where}: {error.strerror}.", cure + _TWO_HOSTS * has_two_hosts(self._url))
