"""Frames in, sightings and events out. One thread owns all of this."""

import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from app.faces.photo_search import search_photo
from app.faces.reader import FaceReader
from app.learn.live.learner import Settings
from app.media.frame import Frame, Pixels
from app.naming.gallery import Gallery, Likeness
from app.naming.namer import NamedFace, Namer
from app.people.roster import Roster
from app.runtime.results import Event, Result, Sighting
from app.runtime.saver import Saver
from app.runtime.visits import STRANGER_WAIT, Happening, OpenVisit, Visits, as_event
from app.store.database import CannotWriteError
from app.store.store import Store
from app.tracking.scene import Scene, TrackedFace
from app.tracking.track import CERTAIN
from app.tracking.tracker import FaceFilter, Tracker, TrackNumbers

SYNC_EVERY = 0.5  # seconds between looks for what other processes have changed
SAVE_EVERY = 5  # seconds. Longer loses more at a power cut, and wears a memory card less.


@dataclass(frozen=True)
class Options:
    """How an engine runs."""

    learner: Settings = field(default_factory=Settings)
    learn: bool = True
    save: bool = False  # the graph, visits and unknown groups; corrections always are
    face_filter: FaceFilter = field(default_factory=FaceFilter)
    stranger_wait: float = STRANGER_WAIT


class Engine:
    """Tracks, names and files the faces of any number of sources."""

    def __init__(
        self, store: Store, reader: FaceReader, options: Options, calendar: Callable[[], float] = time.time
    ) -> None:
        self.store, self.reader = store, reader
        self.gallery = Gallery(store, options.learner)
        self.namer = Namer(self.gallery, options.learn)
        keep_graph = options.learn and self.gallery.learner.centroids.capacity > 0
        self._saver = Saver(self.gallery, keep_graph) if options.save else None
        self._calendar = calendar
        self._numbers = TrackNumbers()
        self.roster = Roster(store, self.gallery, lambda track: self.namer.belief(track - self.track_id(0)))
        self._trackers: dict[str, Tracker] = defaultdict(lambda: Tracker(reader, self._numbers, options.face_filter))
        self._visits: dict[str, Visits] = defaultdict(lambda: Visits(store.network, options.stranger_wait))
        self._events: list[Event] = []
        self._sync_due = self._save_due = 0.0

    @property
    def saving(self) -> bool:
        return bool(self._saver and self._saver.saving)

    def track_id(self, number: int) -> int:
        """The id by which the roster knows one of this run's tracks."""
        return self._numbers.stored(number)

    def process(self, frame: Frame) -> Result:
        self._tend()
        scene = self._trackers[frame.source].update(frame)
        named = self.namer.name(scene)
        self._note(self._visits[frame.source].update(scene, named))
        return Result(frame, tuple(map(self._sighting, named)), self._take_events())

    def identify(self, faces: Sequence[TrackedFace], camera: str | None = None) -> tuple[Sighting, ...]:
        """Names the faces of a photo, and learns nothing. With a camera's name, each is also a moment's visit."""
        self.sync()
        if camera is None:
            return tuple(map(self._sighting, self.namer.name_alone(faces)))
        date, visits = self._calendar(), Visits(self.store.network, stranger_wait=0)
        faces = [replace(tracked, view=replace(tracked.view, date=date, track=self._new_track())) for tracked in faces]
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
            if self._saver:
                self._saver.close()
        return Result(None, (), self._take_events())

    def sync(self) -> None:
        """Takes in the user's changes now, rather than within half a second."""
        self._sync_due = time.monotonic() + SYNC_EVERY
        self.gallery.sync()
        while self.gallery.erased:
            self._drop(self.gallery.erased.pop())

    def save(self) -> None:
        self._save_due = time.monotonic() + SAVE_EVERY
        if self._saver is None:
            return
        try:
            with self.store.database.transaction():
                self.sync()
                ongoing = [visit for visits in self._visits.values() for visit in visits.open if visit.announced]
                self._saver.save(ongoing, self._calendar())
            self._saver.succeeded()
        except CannotWriteError as error:
            self._saver.failed(error)

    def _tend(self) -> None:
        now = time.monotonic()
        if now >= self._sync_due:
            self.sync()
        if now >= self._save_due or (self._saver and self._saver.saving and self._saver.finished):
            self.save()

    def _drop(self, forgotten: Likeness) -> None:
        """Nothing that was seen of a forgotten person may reach the store later."""

        def theirs(visit: OpenVisit) -> bool:
            return visit.person == forgotten.person if visit.person else bool(forgotten.covers(visit.views).any())

        for visit in filter(theirs, self._saver.finished if self._saver else []):
            visit.void = True
        for visits in self._visits.values():
            self._note(visits.drop(list(filter(theirs, visits.open))))

    def _note(self, happenings: list[Happening]) -> None:
        self._events += [as_event(happening, self.gallery.names) for happening in happenings]
        if self._saver:
            self._saver.finished.extend(visit for kind, visit in happenings if kind == "left")

    def _take_events(self) -> tuple[Event, ...]:
        events, self._events = self._events, []
        return tuple(events)

    def _new_track(self) -> int:
        return self._numbers.stored(self._numbers.next())

    def _sighting(self, face: NamedFace) -> Sighting:
        name, suggestion = (self.gallery.names.get(person or 0) for person in (face.person, face.suggestion))
        reason = None if name else face.tracked.view.flaw or "no match"
        track, box, track_id = face.tracked.track, face.tracked.box, face.tracked.view.track
        return Sighting(track, box, name, face.confidence, suggestion, reason, face.person, track_id)


def read_faces(reader: FaceReader, bgr: Pixels) -> list[TrackedFace]:
    """A photo's faces, for `Engine.identify`. This is the slow part, and any thread may do it."""
    found = search_photo(reader.detector, bgr)
    views = reader.read(found.upright, found.faces, thorough=True)
    return [
        TrackedFace(number, found.box_in_photo(face), view, certain=face.score >= CERTAIN)
        for number, (face, view) in enumerate(zip(found.faces, views, strict=True), start=1)
    ]
