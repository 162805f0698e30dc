"""Looking through a whole video or photo before any of it is written, since a later frame may name an earlier one."""

import os
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

from app.blur.covers import Covers, plan_covers
from app.blur.sparing import AllExcept, Only
from app.blur.sweep import Spot, changed_areas, sweep
from app.faces.detector import Detector
from app.faces.geometry import Rect
from app.faces.reader import FaceReader
from app.library.collecting import Collector
from app.library.track import Track
from app.media.frame import Box, Frame, Pixels
from app.store.store import Store
from app.tracking.photo import photo_scene, read_faces
from app.tracking.scene import Scene
from app.tracking.tracker import FaceFilter, Tracker, TrackNumbers

_WHOLE_EVERY = 0.25  # seconds between looks at all of the picture, every way up. Trails cover the frames between.
_MOST_THREADS = 8  # Each holds a frame, and the detector's working memory.


@dataclass(frozen=True)
class Survey:
    """What was seen in a video or photo. It owes nothing to who is enrolled."""

    times: list[float]  # This and the next two have an entry for each frame.
    spots: list[list[Spot]]
    faces: list[list[tuple[int, Box]]]  # those that were tracked, with their tracks' numbers
    tracks: list[Track]

    def covers(self, store: Store, rule: AllExcept | Only) -> list[Covers]:
        """One for each frame."""
        by_number = defaultdict[int, list[Track]](list)
        for track in rule.spared(store, self.tracks) if self.tracks else []:
            by_number[track.number].append(track)
        spared = [
            [Rect(*box) for number, box in faces if any(_holds(track, time) for track in by_number[number])]
            for time, faces in zip(self.times, self.faces, strict=True)
        ]
        return plan_covers(self.times, self.spots, spared)


def survey_photo(detector: Detector, reader: FaceReader | None, bgr: Pixels) -> Survey:
    """`detector` is the one to sweep with. With no `reader` nobody can be spared, and that work is saved."""
    spots = [sweep(detector, bgr)]
    return _collect(reader, [photo_scene(read_faces(reader, bgr) if reader else [])], spots)


def survey_video(detector: Detector, reader: FaceReader | None, frames: Iterable[Frame]) -> Survey:
    """As `survey_photo`."""
    tracker = Tracker(reader, TrackNumbers(), FaceFilter(), prompt=False) if reader else None
    threads = min(os.cpu_count() or 1, _MOST_THREADS)
    spots: list[list[Spot]] = []

    def scenes() -> Iterator[Scene]:
        """Fills `spots` on the way."""
        sweeping, whole_due, before = deque[Future[list[Spot]]](), 0.0, None
        with ThreadPoolExecutor(threads) as pool:
            for frame in frames:
                if before is None or frame.time >= whole_due:
                    changed, whole_due = None, frame.time + _WHOLE_EVERY
                else:
                    changed = changed_areas(before, frame.picture.luma)
                sweeping.append(pool.submit(sweep, detector, frame.picture.bgr, changed))
                before = frame.picture.luma
                yield tracker.update(frame) if tracker else Scene("", frame.time, 0)
                if len(sweeping) > 2 * threads:
                    spots.append(sweeping.popleft().result())
        spots.extend(each.result() for each in sweeping)

    return _collect(reader, scenes(), spots)


def _collect(reader: FaceReader | None, scenes: Iterable[Scene], spots: list[list[Spot]]) -> Survey:
    collector, times, faces = Collector(reader.network) if reader else None, [], []
    for scene in scenes:
        times.append(scene.time)
        faces.append([(face.track, face.box) for face in scene.faces])
        if collector:
            collector.add(scene)
    return Survey(times, spots, faces, collector.finish() if collector else [])


def _holds(track: Track, time: float) -> bool:
    return time == track.start or track.start < time < track.end  # A photo's track lasts no time.
