"""Times as users type them, and the frames that a start, an end and a sampling rate choose."""

import math
import re

from app.errors import UsageError
from app.media.source import SourceOptions

_TIME = re.compile(r"\d+(:[0-5]?\d){0,2}(\.\d*)?|\.\d+", re.ASCII)
_ROUNDING = 0.001  # Matroska keeps whole milliseconds, so a frame at 1/3 s claims to be just before it.


def parse_time(text: str) -> float:
    """Seconds, from "90", "12:34" or "1:02:03.5"."""
    if not _TIME.fullmatch(text.strip()):
        raise UsageError(f"{text!r} is not a time. Write seconds (90), minutes (12:34) or hours (1:02:03.5).")
    parts = text.split(":")
    return sum(float(part) * 60.0**place for place, part in enumerate(reversed(parts)))


class Selection:
    """Cuts time from the start on into slots of 1 / sample_fps, and takes the first frame of each."""

    def __init__(self, start: float, options: SourceOptions) -> None:
        self.start = start
        self.rate = options.sample_fps
        self._end = options.end or math.inf
        self._last_slot = -1

    def is_early(self, time: float) -> bool:
        return time + _ROUNDING < self.start

    def is_over(self, time: float) -> bool:
        return time + _ROUNDING >= self._end

    def slot(self, time: float) -> int:
        return math.floor((time + _ROUNDING - self.start) * (self.rate or 0))

    def slot_start(self, time: float) -> float:
        """No frame of the slot that holds `time` is chosen from before this, allowing for rounding."""
        return self.start + (self.slot(time) / self.rate if self.rate else 0) + _ROUNDING

    def takes(self, time: float) -> bool:
        """Ask once for each frame, in order."""
        if self.is_early(time) or (self.rate and self.slot(time) <= self._last_slot):
            return False
        self._last_slot = self.slot(time)
        return True
