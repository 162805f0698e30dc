"""Compressed packets on their way to the decoder: given true times, and thinned out where that saves work."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from av import Packet
from av.format import Flags
from av.stream import Stream

from app.media.times import Selection

_LONGEST_GAP = 10.0  # In formats whose clock may jump, a longer gap is a join of two recordings and not a pause.
_WORTH_A_JUMP = 8  # packets; for fewer, restarting the decoder saves nothing
_MOST_HELD = 600  # packets, which bounds the memory that a video without keyframes takes
_MOST_BEHIND = 0.5  # Seconds. Less gives a fresher picture on a slow machine, and more gaps after a hiccup.


@dataclass
class Timed:
    packet: "Packet[Any]"
    time: float | None  # seconds within the source at which it is shown, if the container says
    wanted: bool = True  # False if it is decoded only for the sake of other frames
    skipped: bool = False  # True if it is not decoded at all


class Timeline:
    """Turns one stream's timestamps into seconds that carry on where the stream's own clock jumps."""

    def __init__(self, stream: Stream, offset: float) -> None:
        self.offset = offset  # added to the stream's clock
        self._tick = float(stream.time_base or 0)
        layout = stream.container.format
        self._may_jump = Flags.ts_discont in Flags(layout.flags) or layout.name == "rtsp"  # A camera sets its clock.
        self._last_decoded: float | None = None
        self.end = 0.0  # where the latest packet stops being shown

    def time_of(self, packet: "Packet[Any]") -> float | None:
        """Ask once for each packet, in order."""
        if packet.pts is None:
            return None
        shown = packet.pts * self._tick
        if packet.dts is not None:
            decoded = packet.dts * self._tick
            step = 0 if self._last_decoded is None else decoded - self._last_decoded
            if (step < 0 and packet.is_keyframe) or (self._may_jump and abs(step) > _LONGEST_GAP):
                self.offset = self.end - shown
            self._last_decoded = decoded
        self.end = max(self.end, shown + self.offset + (packet.duration or 0) * self._tick)
        return shown + self.offset


def mark_unwanted(packets: Iterable[Timed], selection: Selection) -> Iterator[Timed]:
    """A frame is surely not chosen if it is early, or if an earlier one of its slot has gone by."""
    earliest: dict[int, float] = {}  # by slot; packets come a little out of order
    for timed in packets:
        if timed.time is not None and selection.is_early(timed.time):
            timed.wanted = False
        elif timed.time is not None and selection.rate:
            slot = selection.slot(timed.time)
            earliest[slot] = min(timed.time, earliest.get(slot, timed.time))
            timed.wanted = earliest[slot] == timed.time
            if len(earliest) > 32:
                del earliest[min(earliest)]
        yield timed


def jump_to_keyframes(packets: Iterable[Timed], selection: Selection) -> Iterator[Timed]:
    """Holds unwanted packets back, and skips those that a keyframe makes needless before one is wanted."""
    held: list[Timed] = []
    for timed in packets:
        held.append(timed)
        # Frames shown just before a keyframe may come after it and need what came before. So jump only if
        # the next frame to be chosen cannot be one of those.
        safe = timed.time is not None and (not timed.wanted or timed.time <= selection.slot_start(timed.time))
        if timed.packet.is_keyframe and safe and len(held) > _WORTH_A_JUMP:
            yield from (replace(needless, skipped=True) for needless in held[:-1])
            del held[:-1]
        if timed.wanted or len(held) > _MOST_HELD:
            yield from held
            held.clear()
    yield from (replace(needless, skipped=True) for needless in held)  # Some may be shown before the last one chosen.


class Backlog:
    """Keeps a live source live when decoding is slower than the video, by skipping to a keyframe."""

    def __init__(self, period: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._period = period
        self._clock = clock
        self._seconds = 0.0  # Only time spent decoding adds to it, so a slow network or a drifting clock does not.
        self._began = 0.0

    def __enter__(self) -> None:
        self._began = self._clock()

    def __exit__(self, *exception: object) -> None:
        self._seconds += self._clock() - self._began

    def shed(self, packets: Iterable[Timed]) -> Iterator[Timed]:
        skipping = False
        latest: float | None = None
        for timed in packets:
            if timed.time is None or latest is None:
                played, latest = self._period, timed.time
            else:
                played, latest = max(0.0, timed.time - latest), max(latest, timed.time)
            self._seconds = max(0.0, self._seconds - played)
            skipping = self._seconds > _MOST_BEHIND or (skipping and not timed.packet.is_keyframe)
            timed.skipped |= skipping
            yield timed
