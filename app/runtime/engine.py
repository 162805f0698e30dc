"""Frames in, sightings and events out. One thread owns all of this."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from app.faces.photo_search import search_photo
from app.faces.reader import FaceReader
from app.learn.live.learner import Settings
from app.media.frame import Frame, Pixels
from app.naming.gallery import Likeness, Memory
from app.naming.namer import Named, Namer
from app.runtime.results import Event, Result, Sighting
from app.runtime.saver import Keeper
from app.runtime.visits import STRANGER_WAIT, Happening, Stay, Visits, as_event
from app.store.database import CannotWriteError
from app.store.store import Store
from app.tracking.scene import Scene, Seen
from app.tracking.track import CERTAIN
from app.tracking.tracker import Tracker, TrackNumbers, Watch

SYNC_EVERY = 0.5  # seconds between looks for what other processes have changed
SAVE_EVERY = 5  # seconds. Longer loses more at a power cut, and wears a memory card less.


@dataclass(frozen=True)
class Options:
    learner: Settings = field(default_factory=Settings)
    learn: bool = True
    save: bool = False  # the graph, visits and unknown groups; corrections always are
    watch: Watch = field(default_factory=Watch)
    stranger_wait: float = STRANGER_WAIT


class Recognizer:
    def __init__(
        self, store: Store, reader: FaceReader, options: Options, calendar: Callable[[], float] = time.time
    ) -> None:
        self.store, self.reader = store, reader
        self.memory = Memory(store, options.learner)
        self.namer = Namer(self.memory, options.learn)
        keep_graph = options.learn and self.memory.learner.centroids.capacity > 0
        self._keeper = Keeper(self.memory, keep_graph) if options.save else None
        self._calendar = calendar
        self._numbers = TrackNumbers()
        self._trackers: dict[str, Tracker] = defaultdict(lambda: Tracker(reader, self._numbers, options.watch))
        self._visits: dict[str, Visits] = defaultdict(lambda: Visits(options.stranger_wait))
        self._events: list[Event] = []
        self._sync_due = self._save_due = 0.0

    @property
    def saving(self) -> bool:
        return bool(self._keeper and self._keeper.saving)

    def process(self, frame: Frame) -> Result:
        self._tend()
        scene = self._trackers[frame.source].update(frame)
        named = self.namer.name(scene)
        self._note(self._visits[frame.source].update(scene, named))
        return Result(frame, tuple(map(self._sighting, named)), self._take_events())

    def identify(self, faces: Sequence[Seen], camera: str | None = None) -> tuple[Sighting, ...]:
        """Names the faces of a photo, and learns nothing. With a camera's name, each is also a moment's visit."""
        self.sync()
        if camera is None:
            return tuple(map(self._sighting, self.namer.name_alone(faces)))
        date, visits = self._calendar(), Visits(stranger_wait=0)
        faces = [replace(seen, view=replace(seen.view, date=date, track=self._new_track())) for seen in faces]
        named = self.namer.name_alone(faces)
        self._note(visits.update(Scene(camera, 0, date), named) + visits.close())
        self.save()
        return tuple(map(self._sighting, named))

    def idle(self) -> Result:
        """For when there is no frame."""
        self._tend()
        return Result(None, (), self._take_events())

    def end_source(self, source: str) -> Result:
        self._trackers.pop(source, None)
        if visits := self._visits.pop(source, None):
            self._note(visits.close())
        return self.idle()

    def close(self) -> Result:
        """Ends the visits, and saves for the last time."""
        try:
            self.sync()
            self._note([happening for visits in self._visits.values() for happening in visits.close()])
            self.save()
        finally:
            if self._keeper:
                self._keeper.close()
        return Result(None, (), self._take_events())

    def sync(self) -> None:
        """Takes in the user's changes now, rather than within half a second."""
        self._sync_due = time.monotonic() + SYNC_EVERY
        self.memory.sync()
        while self.memory.erased:
            self._drop(self.memory.erased.pop())

    def save(self) -> None:
        self._save_due = time.monotonic() + SAVE_EVERY
        if self._keeper is None:
            return
        try:
            with self.store.database.transaction():
                self.sync()
                ongoing = [stay for visits in self._visits.values() for stay in visits.stays if stay.announced]
                self._keeper.save(ongoing, self._calendar())
            self._keeper.succeeded()
        except CannotWriteError as error:
            self._keeper.failed(error)

    def _tend(self) -> None:
        now = time.monotonic()
        if now >= self._sync_due:
            self.sync()
        if now >= self._save_due or (self._keeper and self._keeper.saving and self._keeper.finished):
            self.save()

    def _drop(self, forgotten: Likeness) -> None:
        """Nothing that was seen of a forgotten person may reach the store later."""

        def theirs(stay: Stay) -> bool:
            return stay.person == forgotten.person if stay.person else bool(forgotten.covers(stay.views).any())

        for stay in filter(theirs, self._keeper.finished if self._keeper else []):
            stay.void = True
        for visits in self._visits.values():
            self._note(visits.drop(list(filter(theirs, visits.stays))))

    def _note(self, happenings: list[Happening]) -> None:
        self._events += [as_event(happening, self.memory.names) for happening in happenings]
        if self._keeper:
            self._keeper.finished.extend(stay for kind, stay in happenings if kind == "left")

    def _take_events(self) -> tuple[Event, ...]:
        events, self._events = self._events, []
        return tuple(events)

    def _new_track(self) -> int:
        return self._numbers.stored(self._numbers.next())

    def _sighting(self, face: Named) -> Sighting:
        name, suggestion = (self.memory.names.get(person or 0) for person in (face.person, face.suggestion))
        reason = None if name else face.seen.view.flaw or "no match"
        return Sighting(face.seen.track, face.seen.box, name, face.confidence, suggestion, reason)


def read_faces(reader: FaceReader, bgr: Pixels) -> list[Seen]:
    """A photo's faces, for `Recognizer.identify`. This is the slow part, and any thread may do it."""
    found = search_photo(reader.detector, bgr)
    views = reader.read(found.upright, found.faces, thorough=True)
    return [
        Seen(number, found.box_in_photo(face), view, certain=face.score >= CERTAIN)
        for number, (face, view) in enumerate(zip(found.faces, views, strict=True), start=1)
    ]
