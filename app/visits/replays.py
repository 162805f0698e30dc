"""Dating the visits in recordings, which may be read far faster than they were shot."""

from dataclasses import replace

from app.tracking.scene import Scene

LONGEST_STEP = 3600  # seconds between two frames; a wrong time must not put the visits years ahead


class Replays:
    """Dated by the clock, a recording's visits would overlap. So it is dated as if it began now, at its own pace."""

    def __init__(self) -> None:
        self._last: dict[str, tuple[float, float] | None] = {}  # by source: a scene's time and date

    def add(self, source: str) -> None:
        self._last.setdefault(source, None)

    def dated(self, scene: Scene) -> Scene:
        if scene.source not in self._last:
            return scene
        time, date = self._last[scene.source] or (scene.time, scene.date)
        date = max(scene.date, date + min(max(0, scene.time - time), LONGEST_STEP))
        self._last[scene.source] = scene.time, date
        return replace(scene, date=date)
