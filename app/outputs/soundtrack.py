"""Carries a source's sound into the video being written.

Times are those of the source's frames, and `origin` is the one that the new video calls zero.
"""

import math
from collections import deque
from collections.abc import Iterator
from contextlib import closing, suppress
from typing import TypeAlias

import cv2  # noqa: F401  OpenCV's windows hang if PyAV is loaded first.

# isort: split
import av
from av.audio.stream import AudioStream
from av.container import OutputContainer

from app.media.files.containers import open_file, packets_of, sound_stream
from app.media.files.packets import Timeline
from app.media.source import Source
from app.media.sources.reel import Reel
from app.media.sources.streams import LiveVideo
from app.media.sources.video_file import VideoFile
from app.outputs.sound_streams import Copied, Transcoded

# What players expect in each container, which is less than FFmpeg would put there.
_COPIED = {
    "mp4": {"aac", "mp3"},
    "mov": {"aac", "mp3", "alac"},
    "matroska": {"aac", "mp3", "mp2", "ac3", "eac3", "flac", "opus", "vorbis"},
}
_SEEK_MARGIN = 2.0  # Containers seek by the picture, and store sound a little before or after it.

_Heard: TypeAlias = "tuple[av.Packet[AudioStream], float]"  # with its time in the file


class Soundtrack:
    """That of a source without sound."""

    def begin(self, output: OutputContainer, start: float) -> None:
        """Before anything is written, as the header lists the tracks."""

    def write_until(self, time: float, origin: float) -> None:
        """Keeps the sound abreast of the picture."""

    def finish(self, end: float, origin: float) -> None:
        """Writes the rest."""


def soundtrack_of(source: Source, may_copy: bool) -> Soundtrack:
    """Without `may_copy`, the sound always becomes AAC."""
    if isinstance(source, VideoFile):
        return _FileSound(source, may_copy)
    if isinstance(source, Reel):
        return _ReelSound(source)
    return _LiveSound(source) if isinstance(source, LiveVideo) else Soundtrack()


class _Reading:
    """A file's sound from about `start` on. It is read apart, so the reader of the pictures knows nothing of it."""

    def __init__(self, source: VideoFile, start: float) -> None:
        self._input = open_file(source.path)
        self.stream = sound_stream(self._input)
        if start > _SEEK_MARGIN:
            with suppress(av.FFmpegError):  # Reading from the top is only slower.
                self._input.seek(round((source.origin + start - _SEEK_MARGIN) * av.time_base))
        self._packets = self._read(self.stream, source.origin) if self.stream else iter(())
        self._next = next(self._packets, None)

    def until(self, time: float) -> Iterator[_Heard]:
        while self._next and self._next[1] < time:
            yield self._next
            self._next = next(self._packets, None)

    def close(self) -> None:
        self._input.close()

    def _read(self, stream: AudioStream, origin: float) -> Iterator[_Heard]:
        timeline = Timeline(stream, -origin)
        with suppress(av.FFmpegError):  # The reader of the pictures reports damage.
            for packet in packets_of(self._input, stream):
                if (time := timeline.time_of(packet)) is not None:
                    yield packet, time


class _FileSound(Soundtrack):
    def __init__(self, source: VideoFile, may_copy: bool) -> None:
        self._source, self._may_copy = source, may_copy
        self._track: Copied | Transcoded | None = None

    def begin(self, output: OutputContainer, start: float) -> None:
        self._reading = _Reading(self._source, start)
        if stream := self._reading.stream:
            codec = stream.codec_context.codec.canonical_name
            # AAC from MPEG-TS lacks the header that the other containers need before the first packet.
            copied = codec in _COPIED[output.format.name] and (codec != "aac" or stream.codec_context.extradata)
            self._track = Copied(output, stream) if copied and self._may_copy else Transcoded(output)

    def write_until(self, time: float, origin: float) -> None:
        if self._track:
            for packet, heard in self._reading.until(time):
                self._track.add_packet(packet, heard - origin)
        if isinstance(self._track, Transcoded):
            self._track.keep_up_with(time - origin)

    def finish(self, end: float, origin: float) -> None:
        with closing(self._reading):
            self.write_until(end, origin)
        if self._track:
            self._track.finish()


class _ReelSound(Soundtrack):
    """Always transcoded, since each file has its own form. Photos and silent files get silence."""

    def __init__(self, reel: Reel) -> None:
        self._pieces = deque(reel.pieces)
        self._track: Transcoded | None = None
        self._reading: _Reading | None = None  # of the first piece

    def begin(self, output: OutputContainer, start: float) -> None:
        if any(piece.video and _has_sound(piece.video) for piece in self._pieces):
            self._track = Transcoded(output)

    def write_until(self, time: float, origin: float) -> None:
        while self._track and self._pieces:
            piece = self._pieces[0]
            if piece.video and not self._reading:
                self._reading = _Reading(piece.video, piece.stretch.start)
            for packet, heard in self._reading.until(min(time, piece.until) - piece.shift) if self._reading else ():
                # What comes before the piece is dropped as late, once it has warmed the decoder up.
                self._track.add_packet(packet, heard + piece.shift - origin)
            if time < piece.until:
                self._track.keep_up_with(time - origin)
                return
            self._track.be_silent_until(self._pieces.popleft().until - origin)
            if self._reading:
                self._reading.close()
                self._reading = None

    def finish(self, end: float, origin: float) -> None:
        self.write_until(math.inf, origin)
        if self._track:
            self._track.finish()


def _has_sound(video: VideoFile) -> bool:
    with open_file(video.path) as container:
        return sound_stream(container) is not None


class _LiveSound(Soundtrack):
    """Always transcoded, since the stream may come back from a break in another form."""

    def __init__(self, source: LiveVideo) -> None:
        self._source = source
        self._blocks = source.listen()
        self._track: Transcoded | None = None

    def begin(self, output: OutputContainer, start: float) -> None:
        self._track = Transcoded(output) if self._source.has_sound else None

    def write_until(self, time: float, origin: float) -> None:
        while self._track and self._blocks and self._blocks[0][0] < time:
            heard, block = self._blocks.popleft()
            self._track.add_block(block, heard - origin)

    def finish(self, end: float, origin: float) -> None:
        if self._track:
            self.write_until(end, origin)
            self._track.finish()
