"""From packets to numbered, timed pictures."""

import heapq
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace

import av
from av.video.stream import VideoStream

from app.media.files.containers import DECODER_LIMITS, frame_rate, pixel_count
from app.media.files.packets import Backlog, Timed, jump_to_keyframes, mark_unwanted
from app.media.files.video_picture import Converter, Geometry, VideoPicture
from app.media.frame import Frame
from app.media.source import MOST_STRETCH, Source
from app.media.times import Selection

_MICROSECONDS = 1_000_000
_USUAL_FPS = 25.0  # where a video states neither times nor a rate, as FFmpeg has it
_THREADED_PIXELS = 1280 * 720  # Above this, threads save wall time that is worth their extra CPU.
_MOST_THREADS = 4  # Each holds frames of its own, and recognition needs a core too.


class Decoder:
    """Decodes one video stream, once. It passes over damage, and notes where the first was."""

    def __init__(self, source: Source, stream: VideoStream, selection: Selection, first_index: int | None) -> None:
        """With no `first_index`, as after a seek, the first frame's number is worked out from its time."""
        self.period = 1 / (frame_rate(stream) or _USUAL_FPS)
        self.next_index = first_index
        self.last_time: float | None = None
        self.damaged_at: float | None = None
        self._source = source
        self._stream = stream
        self._selection = selection
        self._backlog = Backlog(self.period)
        self._converter = Converter()
        self._geometry: Geometry | None = None
        self._size = stream.codec_context.width, stream.codec_context.height
        self._maybe_undecoded: list[int] = []  # a heap of times in microseconds, to count frames that never come out
        self._codec = stream.codec_context
        self._codec.options = dict(DECODER_LIMITS)
        self._choose_threads()

    def _choose_threads(self) -> None:
        large = pixel_count(self._stream) > _THREADED_PIXELS
        self._codec.thread_count = min(os.cpu_count() or 1, _MOST_THREADS) if large else 1
        # Each frame thread delays the picture by a frame, which a file played by its clock does not show.
        self._codec.thread_type = "AUTO" if self._source.is_file else "SLICE"

    def frames(self, packets: Iterable[Timed]) -> Iterator[Frame]:
        """The frames that the selection takes, up to its end."""
        for decoded in self._decode(self._thin(packets)):
            time = self._time_of(decoded)
            index = self._index_of(decoded, time)
            if self._selection.is_over(time):
                return
            if self._selection.takes(time):
                picture = VideoPicture(decoded, self._geometry_of(decoded), self._converter)
                yield Frame(self._source.name, index, time, picture)

    def note_damage(self) -> None:
        if self.damaged_at is None:
            self.damaged_at = self.last_time or 0.0

    def _thin(self, packets: Iterable[Timed]) -> Iterable[Timed]:
        # Interlaced H.264 may have a packet for each field, and half a frame cannot be left out.
        by_field = self._codec.name == "h264" and self._codec.field_order > 1
        if (self._selection.start or self._selection.rate) and not by_field:
            packets = mark_unwanted(packets, self._selection)
            if not self._source.live:
                packets = jump_to_keyframes(packets, self._selection)
        return self._backlog.shed(packets) if self._source.live else packets

    def _decode(self, packets: Iterable[Timed]) -> Iterator[av.VideoFrame]:
        independent = self._codec.codec.intra_only
        broken_off = False
        for timed in packets:
            # The decoder hands a packet's timestamp on to its frame, whatever the unit.
            timed.packet.pts = None if timed.time is None else round(timed.time * _MICROSECONDS)
            # A trimmed file keeps packets from before its start, which are no frames of it.
            if (timed.skipped or not timed.wanted) and timed.packet.pts is not None and timed.packet.pts >= 0:
                heapq.heappush(self._maybe_undecoded, timed.packet.pts)
            if timed.skipped or (independent and not timed.wanted):
                broken_off = not independent
                continue
            if broken_off:
                yield from self._send(None)
                self._codec.flush_buffers()
                broken_off = False
            self._codec.skip_frame = "DEFAULT" if timed.wanted else "NONREF"
            yield from self._send(timed.packet)
        yield from self._send(None)

    def _send(self, packet: "av.Packet[VideoStream] | None") -> list[av.VideoFrame]:
        try:
            with self._backlog:
                frames = self._codec.decode(packet)
        except av.FFmpegError:
            self.note_damage()
            return []
        if (packet is not None and packet.is_corrupt) or any(frame.is_corrupt for frame in frames):
            self.note_damage()
        return frames

    def _time_of(self, frame: av.VideoFrame) -> float:
        if frame.pts is None:
            time = 0.0 if self.last_time is None else self.last_time + self.period
        else:
            time = max(frame.pts / _MICROSECONDS, 0.0 if self.last_time is None else self.last_time + 0.001)
        self.last_time = time
        return time

    def _index_of(self, frame: av.VideoFrame, time: float) -> int:
        passed_over = 0
        while frame.pts is not None and self._maybe_undecoded and self._maybe_undecoded[0] <= frame.pts:
            passed_over += heapq.heappop(self._maybe_undecoded) < frame.pts
        index = round(time / self.period) if self.next_index is None else self.next_index + passed_over
        self.next_index = index + 1
        return index

    def _geometry_of(self, frame: av.VideoFrame) -> Geometry:
        if self._geometry is None:
            self._size = frame.width, frame.height
            aspect = float(self._stream.sample_aspect_ratio or self._codec.sample_aspect_ratio or 1)
            self._geometry = Geometry.of(frame, _plausible(aspect))
        elif self._size != (frame.width, frame.height):  # The container's header speaks only of the first size.
            self._size = frame.width, frame.height
            aspect = float(self._codec.sample_aspect_ratio or 1)
            self._geometry = replace(self._geometry, pixel_aspect=_plausible(aspect))
        return self._geometry


def _plausible(pixel_aspect: float) -> float:
    return pixel_aspect if 1 / MOST_STRETCH <= pixel_aspect <= MOST_STRETCH else 1.0
