"""From named faces to visits, and to the events that announce them."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from app.faces.geometry import Rect
from app.faces.network import Network
from app.faces.view import View
from app.naming.belief import clarity
from app.naming.namer import MOTIONLESS, NamedFace
from app.runtime.results import Event, EventKind, Visit
from app.tracking.scene import Scene

GAP = 5  # seconds out of view that do not end a visit. Longer joins more, and says `left` later.
STRANGER_WAIT = 5  # seconds. Shorter alerts sooner, also for people who have yet to face the camera.
HESITATION = 0.7  # seconds that a new face gets to prove to be somebody who was just here
HANDOVER = 1  # seconds within which a face in the same place is probably the same one
GOOD_LOOK = 0.6  # quality
KEPT_VIEWS = 6


@dataclass(eq=False)
class OpenVisit:
    """A visit as it goes on. Until it has arrived it is only a face that may become one."""

    source: str
    start: float  # seconds within the source
    end: float
    last_seen: float = 0  # before `end` only while an unclear face in its place keeps it going
    follows: "OpenVisit | None" = None  # the one that was in its place a moment before
    epoch: float = 0  # the date at which the source's time was 0
    place: Rect = field(default_factory=lambda: Rect(0, 0, 0, 0))
    id: str = field(default_factory=lambda: uuid.uuid4().hex[:16])
    person: int | None = None
    suggestion: int | None = None
    views: list[View] = field(default_factory=list)  # the clearest first
    latest: list[View] = field(default_factory=list)  # one view
    tracks: set[int] = field(default_factory=set)  # those seen within the gap
    certain: bool = False  # that it is a face
    arrived_at: float | None = None
    announced: bool = False  # as recognized or as a stranger
    void: bool = False

    @property
    def clear(self) -> bool:
        """Whether somebody known would have been named by now."""
        return any(view.quality >= GOOD_LOOK and view.flaw != "turned" for view in self.views)

    def add_views(self, views: Sequence[View]) -> None:
        self.latest = [views[-1]]
        self.views = sorted([*self.views, *views], key=clarity, reverse=True)[:KEPT_VIEWS]

    def absorb(self, other: "OpenVisit") -> None:
        self.start, self.end = min(self.start, other.start), max(self.end, other.end)
        self.last_seen, self.place = self.end, other.place
        self.tracks |= other.tracks
        self.add_views(other.views)

    def resembles(self, other: "OpenVisit", network: Network) -> bool:
        reach = network.distances.same_visit if self.person is None else network.distances.same_named_visit
        return bool(network.between(self.views + self.latest, other.views).min() < reach)


Happening = tuple[EventKind, OpenVisit]


class Visits:
    """Those of one source."""

    def __init__(self, network: Network, stranger_wait: float) -> None:
        self.open: list[OpenVisit] = []
        self._network, self._stranger_wait = network, stranger_wait
        self._tracks: dict[int, tuple[OpenVisit, float, int | None]] = {}  # with when it was last seen, and as whom
        self._happenings: list[Happening] = []

    def update(self, scene: Scene, faces: Sequence[NamedFace]) -> list[Happening]:
        for face in faces:
            if face.tracked.still_for >= MOTIONLESS:
                self._freeze(scene, face)
            else:
                self._see(scene, face)
        for track, (visit, seen_at, _) in list(self._tracks.items()):
            if scene.time - seen_at > GAP or visit not in self.open:
                del self._tracks[track]
                visit.tracks.discard(track)
        for visit in list(self.open):
            if visit.arrived_at is None:
                self._admit(visit, scene.time)
            if visit in self.open and not 0 <= scene.time - visit.end <= GAP:
                self._close(visit)
            elif visit.arrived_at is not None and visit.end >= visit.arrived_at + self._stranger_wait:
                self._announce(visit)
        return self._flush()

    def close(self) -> list[Happening]:
        for visit in list(self.open):
            self._close(visit)
        self._tracks.clear()
        return self._flush()

    def drop(self, doomed: Sequence[OpenVisit]) -> list[Happening]:
        """Ends them without a trace."""
        for visit in doomed:
            visit.views = []
            self._close(visit, void=True)
        return self._flush()

    def _see(self, scene: Scene, face: NamedFace) -> None:
        tracked = face.tracked
        visit, _, was = self._tracks.get(tracked.track, (None, 0, None))
        if visit and visit in self.open and self._is_misplaced(face, visit, was):
            visit.tracks.discard(tracked.track)
            if not visit.tracks:
                self._close(visit, void=True)
            visit = None
        if visit is None or visit not in self.open:
            visit = self._begin(scene, face)
        visit.end, visit.epoch, visit.place = scene.time, scene.date - scene.time, Rect(*tracked.box)
        visit.last_seen = scene.time
        visit.certain |= tracked.certain
        visit.suggestion = face.suggestion or visit.suggestion
        if tracked.fresh or not visit.views:
            visit.add_views([tracked.view])
        if face.person is not None and face.person != visit.person:
            visit = self._name(visit, face.person)
        self._tracks[tracked.track] = visit, scene.time, face.person

    def _begin(self, scene: Scene, face: NamedFace) -> OpenVisit:
        """Tracks break where a face is unclear, as at the picture's edge or in profile. Visits must not."""
        place, present = Rect(*face.tracked.box).square(1.5), {tracked.track for tracked in scene.faces}
        just_left = (s for s in self.open if scene.time - s.end <= HANDOVER and not s.tracks & present)
        before = next((visit for visit in just_left if visit.place.overlap(place) > 0), None)
        if before and before.person is None and (not before.clear or before.end - before.start < HESITATION):
            visit = before
        else:
            visit = OpenVisit(scene.source, scene.time, scene.time, follows=before)
            self.open.append(visit)
        visit.tracks.add(face.tracked.track)
        return visit

    def _is_misplaced(self, face: NamedFace, visit: OpenVisit, was: int | None) -> bool:
        """Whether the track has lost the name that it had, or was wrongly taken for somebody's return."""
        return visit.person is not None and face.person != visit.person and (was, face.person) != (None, None)

    def _name(self, visit: OpenVisit, person: int) -> OpenVisit:
        if theirs := next((other for other in self.open if other.person == person), None):
            self._join(visit, theirs)
            return theirs
        self._arrive(visit, visit.end)
        visit.person, visit.announced = person, True
        self._happenings.append(("recognized", visit))
        return visit

    def _freeze(self, scene: Scene, face: NamedFace) -> None:
        """A motionless face's visit ended when it stopped moving. If it never moved, there was none."""
        visit, _, _ = self._tracks.pop(face.tracked.track, (None, 0, None))
        if visit and visit in self.open:
            visit.tracks.discard(face.tracked.track)
            if not visit.tracks:
                visit.end = max(visit.start, scene.time - face.tracked.still_for)
                self._close(visit, void=visit.end - visit.start < 1)

    def _admit(self, visit: OpenVisit, time: float) -> None:
        """An unnamed face carries on the visit of somebody who was just here, or else arrives."""
        absent = [other for other in self.open if other.arrived_at is not None and other.last_seen < visit.start]
        alike = (other for other in absent if visit.end == time and other.resembles(visit, self._network))
        if earlier := next(alike, None):
            self._join(visit, earlier)
        elif visit.follows in absent and visit.follows and not visit.clear:  # probably a turned head
            visit.follows.end = visit.end
        elif visit.certain:
            patience = (HESITATION if visit.clear else self._stranger_wait) if absent else 0
            if time - visit.start >= patience and (visit.clear or visit.end == time):
                self._arrive(visit, visit.start)

    def _join(self, visit: OpenVisit, into: OpenVisit) -> None:
        into.absorb(visit)
        for track in visit.tracks & self._tracks.keys():
            self._tracks[track] = into, *self._tracks[track][1:]
        self._close(visit, void=True)

    def _arrive(self, visit: OpenVisit, time: float) -> None:
        if visit.arrived_at is None:
            visit.arrived_at, visit.follows = time, None
            self._happenings.append(("arrived", visit))

    def _announce(self, visit: OpenVisit) -> None:
        if not visit.announced:
            visit.announced = True
            self._happenings.append(("stranger", visit))

    def _close(self, visit: OpenVisit, void: bool = False) -> None:
        self.open.remove(visit)
        if (
            visit.certain
            and not void
            and (visit.clear or (not visit.follows and visit.end - visit.start >= HESITATION))
        ):
            self._arrive(visit, visit.start)
        if visit.arrived_at is not None:
            visit.void = void
            if not void:
                self._announce(visit)
            self._happenings.append(("left", visit))

    def _flush(self) -> list[Happening]:
        happenings, self._happenings = self._happenings, []
        return happenings


def as_event(happening: Happening, names: Mapping[int, str]) -> Event:
    kind, visit = happening
    name = names.get(visit.person) if visit.person is not None and kind in ("recognized", "left") else None
    summary = Visit(visit.id, visit.source, name, visit.start, visit.end, visit.void, visit.person if name else None)
    return Event(
        kind, summary, visit.epoch + visit.end, visit.views[0].crop if visit.views and kind != "left" else None
    )
