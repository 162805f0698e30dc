"""Carries a source's sound into the video being written.

Times are those of the source's frames, and `origin` is the one that the new video calls zero.
"""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

import cv2  # noqa: F401  OpenCV's windows hang if PyAV is loaded first.

# isort: split
import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import OutputContainer

from app.media.containers import open_file, packets_of, sound_stream
from app.media.packets import Timed, Timeline
from app.media.source import Source
from app.media.streams import LiveVideo
from app.media.video_file import VideoFile

# What players expect in each container, which is less than FFmpeg would put there.
_COPIED = {
    "mp4": {"aac", "mp3"},
    "mov": {"aac", "mp3", "alac"},
    "matroska": {"aac", "mp3", "mp2", "ac3", "eac3", "flac", "opus", "vorbis"},
}
_RATE = 48000
_SLACK = 0.08  # Seconds that sound may be off before it is put right, which clicks. More is seen on the lips.
_LONGEST_SILENCE = 10.0  # A longer gap is left empty, as filling it would hold the picture up.
_SEEK_MARGIN = 2.0  # Containers seek by the picture, and store sound a little before or after it.


class Soundtrack:
    """That of a source without sound."""

    def begin(self, output: OutputContainer, start: float) -> None:
        """Before anything is written, as the header lists the tracks."""

    def write_until(self, time: float, origin: float) -> None:
        """Keeps the sound abreast of the picture."""

    def finish(self, end: float, origin: float) -> None:
        """Writes the rest."""


def soundtrack_of(source: Source) -> Soundtrack:
    if isinstance(source, VideoFile):
        return _FileSound(source)
    return _LiveSound(source) if isinstance(source, LiveVideo) else Soundtrack()


class _FileSound(Soundtrack):
    """Reads the file a second time, so that the reader of the pictures knows nothing of sound."""

    def __init__(self, source: VideoFile) -> None:
        self._source = source
        self._track: _Copied | _Transcoded | None = None
        self._packets: Iterator[Timed] = iter(())
        self._next: Timed | None = None

    def begin(self, output: OutputContainer, start: float) -> None:
        self._input = open_file(self._source.path)
        stream = sound_stream(self._input)
        if stream is None:
            self._input.close()
            return
        if start > _SEEK_MARGIN:
            with suppress(av.FFmpegError):  # Reading from the top is only slower.
                self._input.seek(round((self._source.origin + start - _SEEK_MARGIN) * av.time_base))
        codec = stream.codec_context.codec.canonical_name
        # AAC from MPEG-TS lacks the header that the other containers need before the first packet.
        copied = codec in _COPIED[output.format.name] and (codec != "aac" or stream.codec_context.extradata)
        self._track = _Copied(output, stream) if copied else _Transcoded(output)
        self._packets = self._read(stream)
        self._next = next(self._packets, None)

    def _read(self, stream: AudioStream) -> Iterator[Timed]:
        timeline = Timeline(stream, -self._source.origin)
        with suppress(av.FFmpegError):  # The reader of the pictures reports damage.
            for packet in packets_of(self._input, stream):
                if (time := timeline.time_of(packet)) is not None:
                    yield Timed(packet, time)

    def write_until(self, time: float, origin: float) -> None:
        while self._track and self._next and self._next.time is not None and self._next.time < time:
            self._track.add_packet(self._next.packet, self._next.time - origin)
            self._next = next(self._packets, None)

    def finish(self, end: float, origin: float) -> None:
        if self._track:
            with self._input:
                self.write_until(end, origin)
                self._track.finish()


class _LiveSound(Soundtrack):
    """Always transcoded, since the stream may come back from a break in another form."""

    def __init__(self, source: LiveVideo) -> None:
        self._source = source
        self._blocks = source.listen()
        self._track: _Transcoded | None = None

    def begin(self, output: OutputContainer, start: float) -> None:
        self._track = _Transcoded(output) if self._source.has_sound else None

    def write_until(self, time: float, origin: float) -> None:
        while self._track and self._blocks and self._blocks[0][0] < time:
            heard, block = self._blocks.popleft()
            self._track.add_block(block, heard - origin)

    def finish(self, end: float, origin: float) -> None:
        if self._track:
            self.write_until(end, origin)
            self._track.finish()


class _Copied:
    def __init__(self, output: OutputContainer, template: AudioStream) -> None:
        self._output = output
        self._stream = output.add_stream_from_template(template)
        self._last_tick = -1

    def add_packet(self, packet: "av.Packet[AudioStream]", time: float) -> None:
        tick = round(time / packet.time_base)
        if tick > self._last_tick:
            packet.pts = packet.dts = self._last_tick = tick
            packet.stream = self._stream
            self._output.mux(packet)

    def finish(self) -> None:
        """Nothing is held back."""


class _Transcoded:
    """Stereo AAC, with silence where sound is missing."""

    def __init__(self, output: OutputContainer) -> None:
        self._output = output
        self._stream = output.add_stream("aac", rate=_RATE, options={"aac_coder": "fast"})
        self._resamplers: dict[tuple[str, str, int], av.AudioResampler] = {}  # Each takes one form of sound only.
        self._written = 0  # samples

    def add_packet(self, packet: "av.Packet[AudioStream]", time: float) -> None:
        try:
            blocks = packet.decode()
        except av.FFmpegError:
            return
        for block in blocks:
            self.add_block(block, time)
            time += block.samples / block.sample_rate

    def add_block(self, block: av.AudioFrame, time: float) -> None:
        gap = time - self._written / _RATE
        slack = _SLACK if self._written else 0.0
        if gap < -slack:
            return
        if gap > _LONGEST_SILENCE:
            self._written += round(gap * _RATE)
        elif gap > slack + 1 / _RATE:
            self._encode(av.AudioFrame.from_ndarray(np.zeros((2, round(gap * _RATE)), np.float32), "fltp", "stereo"))
        form = block.format.name, block.layout.name, block.sample_rate
        if form not in self._resamplers:
            self._resamplers[form] = av.AudioResampler("fltp", "stereo", _RATE)
        block.pts = None
        for resampled in self._resamplers[form].resample(block):
            self._encode(resampled)

    def finish(self) -> None:
        self._output.mux(self._stream.encode(None))

    def _encode(self, block: av.AudioFrame) -> None:
        block.sample_rate, block.pts, block.time_base = _RATE, self._written, Fraction(1, _RATE)
        self._written += block.samples
        self._output.mux(self._stream.encode(block))
