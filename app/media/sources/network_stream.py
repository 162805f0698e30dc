"""A camera or a video on the network."""

import errno
import io
import logging
import time
from typing import Any

from app.errors import FamiliarError, UsageError
from app.media.files.containers import open_container
from app.media.source import SourceOptions
from app.media.sources import tls
from app.media.sources.streams import QUICK_START, LiveVideo
from app.media.sources.urls import has_two_hosts, readings, redact, scheme_of

# isort: split
import av
from av.container import InputContainer

log = logging.getLogger(__name__)

_SCHEMES = ("rtsp", "rtsps", "http", "https", "rtmp", "rtmps", "tcp", "udp", "rtp")
_NETWORK_ONLY = ",".join((*_SCHEMES, "tls", "srtp", "crypto", "httpproxy"))  # so that no server can name a local file
_REFUSALS = av.error.HTTPUnauthorizedError, av.error.HTTPForbiddenError
_CHECKS_UNLESS_TOLD = not av.__version__.startswith("18.")
_TWO_HOSTS = (
    " The address can be read in two ways: in a password write / as %2F and ? as %3F, and in a path write @ as %40."
)


class NetworkStream(LiveVideo):
    honours = LiveVideo.honours | {"verify_tls", "source_ca"}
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
        self._has_tls = scheme_of(url) in tls.TLS_PORTS
        self._has_connected = False

    @property
    def patience(self) -> float:
        return 3 * self.timeout  # to connect, to study the stream, and for a keyframe

    def _connect(self) -> InputContainer:
        if trusted := tls.authorities(self.options):
            tls.context_of(trusted)  # FFmpeg would take a file that it cannot read for one that trusts nobody.
        deadline = time.monotonic() + self.timeout
        try:
            container = self._log_in()
        except av.FFmpegError as error:
            # RTSP calls an answer that never came "invalid data".
            raise (self.silence() if time.monotonic() >= deadline else self._explain(error)) from None
        if self._has_tls and not (trusted or self._has_connected):
            cause = f"The certificate of {self.name} is not checked, so another machine could pose as it."
            log.warning("%s", FamiliarError(cause, code="certificate-unchecked"))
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
        trusted = tls.authorities(self.options)
        # UDP loses packets on Wi-Fi, and a smeared face is worse than a late one.
        options = {"rtsp_flags": "prefer_tcp", **QUICK_START, **tls.ffmpeg_options(trusted)}
        # FFmpeg fetches a playlist's segments with its default for certificates, whatever it was told.
        by_hand = scheme_of(url) == "https" and ".m3u" in url.lower() and (trusted or _CHECKS_UNLESS_TOLD)
        more: dict[str, Any] = {"io_open": self._fetch} if by_hand else {}
        container = open_container(url, _NETWORK_ONLY, self.timeout, options, **more)
        self._readings = [url]
        return container

    def _fetch(self, url: str, flags: int, options: dict[str, str]) -> io.BytesIO:
        options = options | tls.ffmpeg_options(tls.authorities(self.options))
        with open_container(url, _NETWORK_ONLY, self.timeout, options, format="data") as resource:
            return io.BytesIO(b"".join(map(bytes, resource.demux())))

    def _explain(self, error: av.FFmpegError) -> FamiliarError:
        if isinstance(error, av.error.ExitError | TimeoutError):
            return self.silence()
        address = redact(self._url)
        where = address if self.name == address else f"{self.name} at {address}"
        trusted = tls.authorities(self.options) if self._has_tls and error.errno == errno.EIO else None
        if trusted and (objection := tls.objection(self._readings[0], trusted, self.timeout)):
            cause = f"Cannot read {where}: its certificate is not trusted ({objection})."
            return FamiliarError(cause, "Trust its own, and use the host name in it.", code="certificate-refused")
        if isinstance(error, _REFUSALS):
            cure = "Check the user and password, given as in rtsp://USER:PASSWORD@HOST/PATH."
            cure += " A % can be read in two ways, so write one in a password as %25." * (len(self._readings) > 1)
        elif isinstance(error, av.error.HTTPNotFoundError | av.error.InvalidDataError):
            cure = "Check the path: it must be that of the video, not of the camera's web page."
        else:
            cure = "Check the address and port, and that the camera is on."
        return FamiliarError(f"Cannot read {where}: {error.strerror}.", cure + _TWO_HOSTS * has_two_hosts(self._url))
