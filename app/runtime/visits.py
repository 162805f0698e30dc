"""From named faces to visits, and to the events that announce them."""

import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from app.faces.background import distances
from app.faces.geometry import Rect
from app.faces.view import FaceView
from app.naming.belief import clarity
from app.naming.namer import MOTIONLESS, Named
from app.runtime.results import Event, EventKind, Visit
from app.tracking.scene import Scene

GAP = 5  # seconds out of view that do not end a visit. Longer joins more, and says `left` later.
STRANGER_WAIT = 5  # seconds. Shorter alerts sooner, also for people who have yet to face the camera.
HESITATION = 0.7  # seconds that a new face gets to prove to be somebody who was just here
# The scaled distances within which an unnamed face carries on a visit. That of a named one would hide a stranger.
SAME_STRANGER, SAME_PERSON = 0.85, 0.7
HANDOVER = 1  # seconds within which a face in the same place is probably the same one
CLEAR = 0.6  # quality
KEPT_VIEWS = 6


@dataclass(eq=False)
class Stay:
    """A visit as it goes on. Until it has arrived it is only a face that may become one."""

    source: str
    start: float  # seconds within the source
    end: float
    last_seen: float = 0  # before `end` only while an unclear face in its place keeps it going
    follows: "Stay | None" = None  # the one that was in its place a moment before
    epoch: float = 0  # the date at which the source's time was 0
    place: Rect = field(default_factory=lambda: Rect(0, 0, 0, 0))
    id: str = field(default_factory=lambda: uuid.uuid4().hex[:16])
    person: int | None = None
    suggestion: int | None = None
    views: list[FaceView] = field(default_factory=list)  # the clearest first
    latest: list[FaceView] = field(default_factory=list)  # one view
    tracks: set[int] = field(default_factory=set)  # those seen within the gap
    certain: bool = False  # that it is a face
    arrived_at: float | None = None
    announced: bool = False  # as recognized or as a stranger
    void: bool = False

    @property
    def clear(self) -> bool:
        """Whether somebody known would have been named by now."""
        return any(view.quality >= CLEAR and view.flaw != "turned" for view in self.views)

    def add_views(self, views: Sequence[FaceView]) -> None:
        self.latest = [views[-1]]
        self.views = sorted([*self.views, *views], key=clarity, reverse=True)[:KEPT_VIEWS]

    def absorb(self, other: "Stay") -> None:
        self.start, self.end = min(self.start, other.start), max(self.end, other.end)
        self.last_seen, self.place = self.end, other.place
        self.tracks |= other.tracks
        self.add_views(other.views)

    def resembles(self, other: "Stay") -> bool:
        reach = SAME_STRANGER if self.person is None else SAME_PERSON
        return bool(distances(self.views + self.latest, other.views).min() < reach)


Happening = tuple[EventKind, Stay]


class Visits:
    """Those of one source."""

    def __init__(self, stranger_wait: float) -> None:
        self.stays: list[Stay] = []
        self._stranger_wait = stranger_wait
        self._tracks: dict[int, tuple[Stay, float, int | None]] = {}  # with when it was last seen, and as whom
        self._happenings: list[Happening] = []

    def update(self, scene: Scene, faces: Sequence[Named]) -> list[Happening]:
        for face in faces:
            if face.seen.still_for >= MOTIONLESS:
                self._freeze(scene, face)
            else:
                self._see(scene, face)
        for track, (stay, seen_at, _) in list(self._tracks.items()):
            if scene.time - seen_at > GAP or stay not in self.stays:
                del self._tracks[track]
                stay.tracks.discard(track)
        for stay in list(self.stays):
            if stay.arrived_at is None:
                self._admit(stay, scene.time)
            if stay in self.stays and not 0 <= scene.time - stay.end <= GAP:
                self._close(stay)
            elif stay.arrived_at is not None and stay.end >= stay.arrived_at + self._stranger_wait:
                self._announce(stay)
        return self._flush()

    def close(self) -> list[Happening]:
        for stay in list(self.stays):
            self._close(stay)
        self._tracks.clear()
        return self._flush()

    def drop(self, doomed: Sequence[Stay]) -> list[Happening]:
        """Ends them without a trace."""
        for stay in doomed:
            stay.views = []
            self._close(stay, void=True)
        return self._flush()

    def _see(self, scene: Scene, face: Named) -> None:
        seen = face.seen
        stay, _, was = self._tracks.get(seen.track, (None, 0, None))
        if stay and stay in self.stays and self._is_misplaced(face, stay, was):
            stay.tracks.discard(seen.track)
            if not stay.tracks:
                self._close(stay, void=True)
            stay = None
        if stay is None or stay not in self.stays:
            stay = self._begin(scene, face)
        stay.end, stay.epoch, stay.place = scene.time, scene.date - scene.time, Rect(*seen.box)
        stay.last_seen = scene.time
        stay.certain |= seen.certain
        stay.suggestion = face.suggestion or stay.suggestion
        if seen.fresh or not stay.views:
            stay.add_views([seen.view])
        if face.person is not None and face.person != stay.person:
            stay = self._name(stay, face.person)
        self._tracks[seen.track] = stay, scene.time, face.person

    def _begin(self, scene: Scene, face: Named) -> Stay:
        """Tracks break where a face is unclear, as at the picture's edge or in profile. Visits must not."""
        place, present = Rect(*face.seen.box).square(1.5), {seen.track for seen in scene.faces}
        just_left = (s for s in self.stays if scene.time - s.end <= HANDOVER and not s.tracks & present)
        before = next((stay for stay in just_left if stay.place.overlap(place) > 0), None)
        if before and before.person is None and (not before.clear or before.end - before.start < HESITATION):
            stay = before
        else:
            stay = Stay(scene.source, scene.time, scene.time, follows=before)
            self.stays.append(stay)
        stay.tracks.add(face.seen.track)
        return stay

    def _is_misplaced(self, face: Named, stay: Stay, was: int | None) -> bool:
        """Whether the track has lost the name that it had, or was wrongly taken for somebody's return."""
        return stay.person is not None and face.person != stay.person and (was, face.person) != (None, None)

    def _name(self, stay: Stay, person: int) -> Stay:
        if theirs := next((other for other in self.stays if other.person == person), None):
            self._join(stay, theirs)
            return theirs
        self._arrive(stay, stay.end)
        stay.person, stay.announced = person, True
        self._happenings.append(("recognized", stay))
        return stay

    def _freeze(self, scene: Scene, face: Named) -> None:
        """A motionless face's visit ended when it stopped moving. If it never moved, there was none."""
        stay, _, _ = self._tracks.pop(face.seen.track, (None, 0, None))
        if stay and stay in self.stays:
            stay.tracks.discard(face.seen.track)
            if not stay.tracks:
                stay.end = max(stay.start, scene.time - face.seen.still_for)
                self._close(stay, void=stay.end - stay.start < 1)

    def _admit(self, stay: Stay, time: float) -> None:
        """An unnamed face carries on the visit of somebody who was just here, or else arrives."""
        absent = [other for other in self.stays if other.arrived_at is not None and other.last_seen < stay.start]
        if earlier := next((other for other in absent if stay.end == time and other.resembles(stay)), None):
            self._join(stay, earlier)
        elif stay.follows in absent and stay.follows and not stay.clear:  # probably a turned head
            stay.follows.end = stay.end
        elif stay.certain:
            patience = (HESITATION if stay.clear else self._stranger_wait) if absent else 0
            if time - stay.start >= patience and (stay.clear or stay.end == time):
                self._arrive(stay, stay.start)

    def _join(self, stay: Stay, into: Stay) -> None:
        into.absorb(stay)
        for track in stay.tracks & self._tracks.keys():
            self._tracks[track] = into, *self._tracks[track][1:]
        self._close(stay, void=True)

    def _arrive(self, stay: Stay, time: float) -> None:
        if stay.arrived_at is None:
            stay.arrived_at, stay.follows = time, None
            self._happenings.append(("arrived", stay))

    def _announce(self, stay: Stay) -> None:
        if not stay.announced:
            stay.announced = True
            self._happenings.append(("stranger", stay))

    def _close(self, stay: Stay, void: bool = False) -> None:
        self.stays.remove(stay)
        if stay.certain and not void and (stay.clear or (not stay.follows and stay.end - stay.start >= HESITATION)):
            self._arrive(stay, stay.start)
        if stay.arrived_at is not None:
            stay.void = void
            if not void:
                self._announce(stay)
            self._happenings.append(("left", stay))

    def _flush(self) -> list[Happening]:
        happenings, self._happenings = self._happenings, []
        return happenings


def as_event(happening: Happening, names: Mapping[int, str]) -> Event:
    kind, stay = happening
    name = names.get(stay.person) if stay.person is not None and kind in ("recognized", "left") else None
    visit = Visit(stay.id, stay.source, name, stay.start, stay.end, stay.void)
    return Event(kind, visit, stay.epoch + stay.end, stay.views[0].crop if stay.views and kind != "left" else None)
