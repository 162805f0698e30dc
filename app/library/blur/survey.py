"""Looking through a whole video or photo before any of it is written, since a later frame may name an earlier one."""

import os
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from app.faces.detector import Detector
from app.faces.geometry import Rect
from app.faces.reader import FaceReader
from app.library.blur.covers import Covers, plan_covers
from app.library.blur.sparing import AllExcept, Only
from app.library.blur.sweep import Spot, sweep
from app.library.collecting import Collector
from app.library.scanning import photo_scene
from app.library.track import Track
from app.media.frame import Box, Frame, Pixels
from app.store.store import Store
from app.tracking.scene import Scene
from app.tracking.tracker import FaceFilter, Tracker, TrackNumbers

# Larger pictures are scaled down to these. More finds smaller faces, and the time grows with the pixels.
VIDEO_PIXELS, PHOTO_PIXELS = 1920 * 1080, 4096 * 3072
_TURN_EVERY = 0.25  # seconds between looks every way up. Trails cover the frames between.
_MOST_THREADS = 8  # Each holds a frame, and the detector's working memory.


class Survey:
    """Takes one video or photo. `detector` is the one to sweep with."""

    def __init__(self, detector: Detector, reader: FaceReader, store: Store, rule: AllExcept | Only) -> None:
        self._detector, self._reader, self._store, self._rule = detector, reader, store, rule
        self._collector = Collector(reader.network)
        self._times: list[float] = []
        self._faces: list[list[tuple[int, Box]]] = []  # each frame's, with their tracks' numbers

    def photo(self, bgr: Pixels) -> Covers:
        self._note(photo_scene(self._reader, bgr) if self._rule.people else Scene("", 0, 0))
        return self._plan([sweep(self._detector, bgr, PHOTO_PIXELS, every_way_up=True)])[0]

    def video(self, frames: Iterable[Frame]) -> list[Covers]:
        """One for each frame."""
        tracker = Tracker(self._reader, TrackNumbers(), FaceFilter())
        spots: list[list[Spot]] = []
        sweeping: deque[Future[list[Spot]]] = deque()
        threads, turn_due = min(os.cpu_count() or 1, _MOST_THREADS), 0.0
        with ThreadPoolExecutor(threads) as pool:
            for frame in frames:
                if turn := frame.time >= turn_due:
                    turn_due = frame.time + _TURN_EVERY
                sweeping.append(pool.submit(sweep, self._detector, frame.picture.bgr, VIDEO_PIXELS, turn))
                self._note(tracker.update(frame) if self._rule.people else Scene("", frame.time, 0))
                if len(sweeping) > 2 * threads:
                    spots.append(sweeping.popleft().result())
        return self._plan(spots + [each.result() for each in sweeping])

    def _note(self, scene: Scene) -> None:
        self._collector.add(scene)
        self._times.append(scene.time)
        self._faces.append([(face.track, face.box) for face in scene.faces])

    def _plan(self, spots: Sequence[Sequence[Spot]]) -> list[Covers]:
        tracks, by_number = self._collector.finish(), defaultdict[int, list[Track]](list)
        for track in self._rule.spared(self._store, tracks) if tracks else []:
            by_number[track.number].append(track)
        spared = [
            [Rect(*box) for number, box in faces if any(_holds(track, time) for track in by_number[number])]
            for time, faces in zip(self._times, self._faces, strict=True)
        ]
        return plan_covers(self._times, spots, spared)


def _holds(track: Track, time: float) -> bool:
    return time == track.start or track.start < time < track.end  # A photo's track lasts no time.
