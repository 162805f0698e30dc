"""A video file as a source."""

import logging
import math
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Stream
from av.video.stream import VideoStream

from app.errors import FamiliarError
from app.media.files.containers import (
    declared_duration,
    frame_rate,
    is_bare,
    open_file,
    packets_of,
    pixel_count,
    start_time,
    video_stream,
)
from app.media.files.decoder import Decoder
from app.media.files.packets import Timed, Timeline
from app.media.frame import Frame
from app.media.playback import Pacer, Playback
from app.media.source import MAX_FRAME_PIXELS, Source, SourceOptions
from app.media.times import Selection

log = logging.getLogger(__name__)

_MOST_ERRORS_IN_A_ROW = 100
_MOST_FRAMING = 1024  # bytes that an intact Matroska file has between packets
_TS_CELLS = 188, 192, 204  # MPEG-TS comes in cells of so many bytes: plain, from camcorders, and from broadcasts.
_MISSING_END = 0.5  # Seconds. Headers are a little off, so a file counts as cut short only past this.


class VideoFile(Source):
    """A recording, which gives every frame in order."""

    honours = frozenset({"start", "end", "sample_fps", "realtime"})
    is_file = True
    path: Path

    def __init__(self, name: str, options: SourceOptions, path: Path) -> None:
        super().__init__(name, options, path)
        with open_file(path) as container:
            stream = video_stream(container, str(path))
            if not 0 < pixel_count(stream) <= MAX_FRAME_PIXELS:  # FFmpeg forgets a size that it refuses.
                raise self._undecodable()
            self.fps = frame_rate(stream)
            self.origin = start_time(stream)  # the container's clock at time 0
            self._length = declared_duration(stream)
            self._has_times = _has_times(stream)
        self._start = options.start or 0.0
        if self._length is not None:
            self.duration = max(0.0, min(self._length, options.end or math.inf) - self._start)

    def frames(self, playback: Playback) -> Generator[Frame, None, None]:
        selection = Selection(self._start, self.options)
        pacer = Pacer(playback)
        position = self._keyframe_before_start()
        with open_file(self.path) as container:
            stream = video_stream(container, str(self.path))
            if position is not None:
                container.seek(position, stream=stream)
            decoder = Decoder(self, stream, selection, first_index=0 if position is None else None)
            reading = _Reading(container, stream, Timeline(stream, -self.origin) if self._has_times else None)
            shown = False
            for frame in decoder.frames(reading.packets(decoder, playback)):
                shown = True
                yield replace(frame, received=pacer.wait_for(frame.time)) if self.live else frame
        if not playback.stopped:
            self._report(decoder, selection, max(reading.reached, decoder.last_time or 0.0), shown)

    def frame_at(self, time: float) -> Frame:
        """Decoded anew, apart from any reading that is under way."""
        from_there = VideoFile(self.name, SourceOptions(start=max(0.0, time)), self.path)
        with closing(from_there.frames(Playback())) as frames:
            return next(frames)

    def _keyframe_before_start(self) -> int | None:
        """The timestamp to seek to, or None to read from the top. A file with no index may land too late."""
        if not (self._start and self._has_times):
            return None
        with open_file(self.path) as container:
            stream = video_stream(container, str(self.path))
            tick = float(stream.time_base or 1)
            margin = 0.0
            while margin < self._start:
                position = round((self.origin + self._start - margin) / tick)
                try:
                    container.seek(position, stream=stream)
                    found = next((packet.pts for packet in packets_of(container, stream) if packet.is_keyframe), None)
                except av.FFmpegError:
                    return None
                if found is not None and found * tick <= self.origin + self._start + 0.001:
                    return position
                margin = max(1.0, 4 * margin)
        return None

    def _undecodable(self) -> FamiliarError:
        return FamiliarError(
            f"{self.path} has no readable frame, or is larger than 8K (8192x4320). Copy it again, or scale it down."
        )

    def _report(self, decoder: Decoder, selection: Selection, reached: float, shown: bool) -> None:
        if not shown and selection.is_early(reached) and reached:
            raise FamiliarError(
                f"{self.path} ends at {reached:.1f} s, before the time to start at. Give an earlier time."
            )
        if not shown and selection.is_over(reached):
            raise FamiliarError(
                f"{self.path} has no frame between the times to start and end at. Set them further apart."
            )
        if not shown:
            raise self._undecodable()
        if self._length and not selection.is_over(reached) and self._length - reached > _MISSING_END + decoder.period:
            log.warning("%s is cut short or damaged: it ends at %.1f s of %.1f s.", self.path, reached, self._length)
        elif decoder.damaged_at is not None:
            log.warning("%s is damaged near %.1f s. All that could be read was used.", self.path, decoder.damaged_at)


def _has_times(stream: VideoStream) -> bool:
    """AVI has only the order of storage, which B-frames make useless."""
    return not (is_bare(stream) or (stream.container.format.name == "avi" and stream.codec_context.has_b_frames))


class _Reading:
    """One pass over a file's video packets, which goes on past damage."""

    def __init__(self, container: InputContainer, stream: VideoStream, timeline: Timeline | None) -> None:
        self._container = container
        self._stream = stream
        self._timeline = timeline
        self._next_byte: int | None = None
        self._longest_gap = 0  # in bytes, since the last picture

    @property
    def reached(self) -> float:
        """Where the latest packet stops being shown."""
        return self._timeline.end if self._timeline else 0.0

    def packets(self, decoder: Decoder, playback: Playback) -> Iterator[Timed]:
        # Matroska steps over damage without an error. The sign is a gap in both the bytes and the times.
        watch_bytes = "matroska" in self._container.format.name
        for packet in self._demux(list(self._container.streams) if watch_bytes else [self._stream], decoder):
            if playback.stopped:
                return
            if watch_bytes and packet.pos is not None:
                self._longest_gap = max(self._longest_gap, packet.pos - (self._next_byte or packet.pos))
                self._next_byte = max(packet.pos, self._next_byte or 0) + packet.size
            if packet.stream is self._stream:
                expected = self.reached
                time = self._timeline.time_of(packet) if self._timeline else None
                if self._longest_gap > _MOST_FRAMING and (time or 0) > expected + decoder.period:
                    decoder.note_damage()
                self._longest_gap = 0
                yield Timed(packet, time)
        if self._ends_in_mid_packet():
            decoder.note_damage()

    def _ends_in_mid_packet(self) -> bool:
        """The only sign that a file which declares no length was cut short."""
        size = self._container.size or 0
        if self._container.format.name == "mpegts":
            return all(size % cell for cell in _TS_CELLS)
        # A browser's recording has no index after its last packet.
        return not self._container.duration and size - (self._next_byte or size) > _MOST_FRAMING

    def _demux(self, streams: list[Stream], decoder: Decoder) -> "Iterator[av.Packet[Stream]]":
        errors = 0
        while errors < _MOST_ERRORS_IN_A_ROW:
            try:
                for packet in packets_of(self._container, *streams):
                    errors = 0
                    yield packet
                return
            except av.FFmpegError:
                errors += 1
                decoder.note_damage()
