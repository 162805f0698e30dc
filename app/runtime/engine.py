"""Frames in, sightings and events out. One thread owns all of this."""

import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from app.faces.liveness import Liveness
from app.faces.reader import FaceReader
from app.media.frame import Frame
from app.naming.gallery import Gallery
from app.naming.namer import NamedFace, Namer
from app.naming.settings import Settings
from app.people.grouping import Filing
from app.people.roster import Roster
from app.runtime.saver import Saver
from app.store.database import CannotWriteError
from app.store.store import Store
from app.tracking.pictures import PictureCheck
from app.tracking.scene import Scene, TrackedFace
from app.tracking.tracker import FaceFilter, Tracker, TrackNumbers
from app.visits.alerts import AlertRules, Alerts
from app.visits.announcing import STRANGER_WAIT, Happening
from app.visits.events import EventQueue
from app.visits.held_up import HeldPictures, saw_only_a_picture
from app.visits.open_visit import OpenVisit
from app.visits.replays import Replays
from app.visits.reports import Report, ReportedVisits
from app.visits.results import Result, Sighting
from app.visits.visits import Visits

SYNC_EVERY = 0.5  # seconds between looks for what other processes have changed
SAVE_EVERY = 5  # seconds. Longer loses more at a power cut, and wears a memory card less.


@dataclass(frozen=True)
class Options:
    """How an engine runs."""

    learner: Settings = field(default_factory=Settings)
    learn: bool = True
    save: bool = False  # the graph, visits and unknown groups; answers always are
    face_filter: FaceFilter = field(default_factory=FaceFilter)
    stranger_wait: float = STRANGER_WAIT
    alerts: AlertRules | None = None


class Engine:
    """Tracks, names and files the faces of any number of sources."""

    def __init__(self, store: Store, reader: FaceReader, options: Options) -> None:
        self.store, self.reader = store, reader
        self.gallery = Gallery(store, options.learner)
        self.namer = Namer(self.gallery, options.learn)
        keep_graph = options.learn and self.gallery.learner.capacity > 0
        filing = Filing(store)
        self._saver = Saver(self.gallery, filing, keep_graph) if options.save else None
        self._replays = Replays()
        self._numbers = TrackNumbers()
        self.roster = Roster(store, self.gallery, lambda track: self.namer.belief(track - self.track_id(0)), filing)
        self._trackers: dict[str, Tracker] = defaultdict(lambda: Tracker(reader, self._numbers, options.face_filter))
        self._visits: dict[str, Visits] = defaultdict(lambda: Visits(store.network, options.stranger_wait))
        self._held: dict[str, HeldPictures] = defaultdict(lambda: HeldPictures(stranger_wait=0))
        self._checks: dict[str, PictureCheck] = {}  # of the sources that have one
        self._scenes: dict[str, Scene] = {}  # each source's latest
        self._reported = ReportedVisits(options.stranger_wait)
        self._alerts = Alerts(store.network, options.alerts) if options.alerts else None
        self._events = EventQueue(self.roster, self._alerts)
        self._sync_due = self._save_due = 0.0

    @property
    def saving(self) -> bool:
        return bool(self._saver and self._saver.saving)

    def names(self) -> Mapping[int, str]:
        """Everybody's, by id, as of the last `sync`. This is cheap enough for every frame."""
        return self.gallery.names

    def track_id(self, number: int) -> int:
        """The id by which the roster knows one of this run's tracks."""
        return self._numbers.stored(number)

    def replays(self, source: str) -> None:
        """Says that a source is a recording."""
        self._replays.add(source)

    def check_liveness(self, source: str, liveness: Liveness) -> None:
        """Says that pictures of faces are to be told from people in a source."""
        self._checks.setdefault(source, PictureCheck(liveness))

    def process(self, frame: Frame) -> Result:
        self._tend()
        scene = self._trackers[frame.source].update(frame)
        if check := self._checks.get(frame.source):
            scene = check.mark(frame, scene)
        self._scenes[frame.source] = scene
        named = self.namer.name(scene)
        visits, held, scene = self._visits[frame.source], self._held[frame.source], self._replays.dated(scene)
        people, pictures = ([face for face in named if face.is_picture == which] for which in (False, True))
        happenings = visits.drop(partial(saw_only_a_picture, pictures)) if pictures else []
        happenings += visits.update(scene, people) + held.update(scene, pictures)
        if self._alerts:
            self._alerts.photograph([*visits.open, *held.open], frame.picture)
        self._note(happenings)
        return Result(frame, tuple(map(self._sighting, named)), *self._events.take())

    def sightings(self, source: str) -> tuple[Sighting, ...]:
        """Those of its latest frame, as they would be named now. Nothing is learned."""
        if (scene := self._scenes.get(source)) is None:
            return ()
        faces = tuple(replace(face, fresh=False) for face in scene.faces)
        return tuple(map(self._sighting, self.namer.name(replace(scene, faces=faces, false_tracks={}))))

    def identify(self, faces: Sequence[TrackedFace], camera: str | None = None) -> tuple[Sighting, ...]:
        """Names the faces of a photo, and learns nothing. With a camera's name, each is also a moment's visit."""
        self.sync()
        if camera is None:
            return tuple(map(self._sighting, self.namer.name_alone(faces)))
        date, visits = time.time(), Visits(self.store.network, stranger_wait=0)
        named = self.namer.name_alone([self._dated(tracked, date) for tracked in faces])
        self._note(visits.update(Scene(camera, 0, date), named) + visits.close())
        self.save()
        return tuple(map(self._sighting, named))

    def follow(self, report: Report) -> tuple[str, float] | None:
        """Carries on a visit that another program follows, and learns nothing. Returns its name and confidence."""
        faces = [self._dated(report.face, report.epoch + report.end)] if report.face else []
        happenings = self._reported.update(report, next(iter(self.namer.name_alone(faces)), None))
        visit = self._reported.find(report.key)
        if self._alerts and visit and report.picture:
            self._alerts.photograph([visit], report.picture)
        self._note(happenings)
        name = self.gallery.names.get(visit.person or 0) if visit else None
        return (name, visit.confidence) if visit and name else None

    def end_report(self, key: str) -> None:
        self._note(self._reported.end(key))

    def idle(self) -> Result:
        """For when there is no frame."""
        self._tend()
        return Result(None, (), *self._events.take())

    def end_source(self, source: str) -> Result:
        self._trackers.pop(source, None)
        self._scenes.pop(source, None)
        for visits in self._visits.pop(source, None), self._held.pop(source, None):
            self._note(visits.close() if visits else [])
        return self.idle()

    def close(self) -> Result:
        """Ends the visits, and saves for the last time."""
        try:
            self.sync()
            self._note([happening for visits in self._all_visits() for happening in visits.close()])
            self.save()
        finally:
            if self._saver:
                self._saver.close()
        return Result(None, (), *self._events.take())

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
                ongoing = [visit for visits in self._all_visits() for visit in visits.open if visit.announced]
                self._saver.save(ongoing, time.time())
            self._saver.succeeded()
        except CannotWriteError as error:
            self._saver.failed(error)

    def _tend(self) -> None:
        now = time.monotonic()
        if now >= self._sync_due:
            self.sync()
        if now >= self._save_due or (self._saver and self._saver.saving and self._saver.finished):
            self.save()

    def _drop(self, person: int) -> None:
        """Nothing that was seen of a forgotten person may reach the store later."""

        def theirs(visit: OpenVisit) -> bool:
            return person == (visit.suggestion if visit.reason == "picture" else visit.person)

        for visit in filter(theirs, self._saver.finished if self._saver else []):
            visit.void = True
        for visits in self._all_visits():
            self._note(visits.drop(theirs))

    def _all_visits(self) -> list[Visits | HeldPictures | ReportedVisits]:
        return [*self._visits.values(), *self._held.values(), self._reported]

    def _note(self, happenings: list[Happening]) -> None:
        self._events.add(happenings, self.gallery.names, self.saving)
        if self._saver:
            self._saver.finished.extend(visit for kind, visit in happenings if kind == "left")

    def _dated(self, tracked: TrackedFace, date: float) -> TrackedFace:
        """A photo's face as a track of its own."""
        return replace(tracked, view=replace(tracked.view, date=date, track=self.track_id(self._numbers.next())))

    def _sighting(self, face: NamedFace) -> Sighting:
        name, suggestion = (self.gallery.names.get(person or 0) for person in (face.person, face.suggestion))
        reason = None if name else "picture" if face.is_picture else face.tracked.view.flaw or "no match"
        track, box, track_id = face.tracked.track, face.tracked.box, face.tracked.view.track
        return Sighting(track, box, name, face.confidence, suggestion, reason, face.person, track_id, face.suggestion)
