"""Looking back through a paused file.

Earlier frames are decoded again, and shown with the faces that were found in them. Recognition does not see them twice,
so nothing is learned, counted or written again.
"""

from collections import deque
from dataclasses import dataclass

from app.visits.results import Result, Sighting
from app.window.controls import Controls
from app.window.mosaic import Tile

_KEPT = 4096  # frames: over a minute, which is how long a face can be named after it has left


@dataclass(frozen=True)
class _Seen:
    source: str
    time: float
    sightings: tuple[Sighting, ...]


class Rewind:
    def __init__(self, controls: Controls) -> None:
        self.tile: Tile | None = None  # None at the newest frame
        self._controls = controls
        self._past: deque[_Seen] = deque(maxlen=_KEPT)  # newest first
        self._back = 0  # frames

    def note(self, result: Result) -> None:
        if frame := result.frame:
            self._back, self.tile = 0, None
            self._past.appendleft(_Seen(frame.source, frame.time, result.sightings))

    def move(self, seconds: float) -> str:
        """Back if they are negative, and by a frame at least. Returns where in the file that is."""
        if not (past := [seen for seen in self._past if seen.source == self._past[0].source]):
            return ""
        goal = past[self._back].time + seconds
        ahead = range(self._back + 1, len(past)) if seconds < 0 else range(self._back - 1, -1, -1)
        back = min(ahead, key=lambda index: abs(past[index].time - goal), default=self._back)
        seen = past[back]
        self.tile = Tile(self._controls.frame_at(seen.source, seen.time), seen.sightings) if back else None
        self._back = back
        return f"At {seen.time // 60:.0f}:{seen.time % 60:05.2f}"
