"""Which faces of a camera are one visit.

Tracks break where a face is unclear, as at the picture's edge or in profile, and visits must not. So a new track:

- with a name joins that person's open visit;
- with none joins an unnamed visit that it resembles, or whose unclear face was in its place a moment ago;
- stands in for a named visit that it resembles, or for any whose place it takes while it is unclear itself. That
  keeps the visit open in case the name comes back, but adds neither time nor views to it;
- or else arrives as a new visit.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from app.faces.geometry import Rect
from app.faces.likeness import compare, unit
from app.faces.network import Network
from app.faces.odds import NAMED, SURE
from app.faces.view import View
from app.learn.arrays import Floats
from app.naming.namer import MOTIONLESS, NamedFace
from app.tracking.scene import Scene
from app.visits.announcing import SECOND_LOOK, Announcer, Happening
from app.visits.open_visit import OpenVisit

GAP = 5  # seconds out of view that do not end a visit. Longer joins more, and says `left` later.
HESITATION = 0.7  # seconds that a new face gets to prove to be somebody who was just here
HANDOVER = 1  # seconds within which a face in the same place is probably the same one
STAND_IN = 30  # seconds for which an unclear face keeps a visit open. Longer bridges more, also on a stranger's face.


@dataclass(eq=False)
class TrackedVisit(OpenVisit):
    """A visit that is pieced together from tracks."""

    tracks: dict[int, float] = field(default_factory=dict)  # when each was last seen, of those within the gap
    place: Rect = field(default_factory=lambda: Rect(0, 0, 0, 0))
    certain: bool = False  # that it is a face
    taken_over_at: float | None = None  # by a face that may not be the one with which it began
    kept_open_at: float = -math.inf  # by a stand-in
    follows: "TrackedVisit | None" = None  # the visit that it may stand in for
    is_the_same: bool = False  # person as that one, by all appearances
    _signed: tuple[list[View], Floats] | None = None  # the `views` for which `signatures` last ran, and the outcome

    def signatures(self, network: Network) -> Floats:
        """(2, d + 3) of its clearest views together, and of its latest. They are asked for in every frame."""
        if self._signed is None or self._signed[0] is not self.views:
            pools = np.array([network.pools(views).mean(axis=0) for views in (self.views, self.latest)])
            pools[:, :-3] = unit(pools[:, :-3]) * pools[:, -1:]  # as one photo each
            self._signed = self.views, network.likeness.signatures(pools)
        return self._signed[1]

    @property
    def is_part_of_another(self) -> bool:
        """It looks like a named visit, or was only a moment between two looks at that face, as when a hand passes."""
        named = self.follows
        if named is None or named.person is None or named.void:
            return False
        return self.is_the_same or (self.end < named.end and self.end - self.start < HESITATION)


class Visits(Announcer[TrackedVisit]):
    """Those of one source."""

    def __init__(self, network: Network, stranger_wait: float) -> None:
        super().__init__(stranger_wait)
        self._network, self._time = network, -math.inf

    def update(self, scene: Scene, faces: Sequence[NamedFace]) -> list[Happening]:
        for face in faces:
            if face.tracked.still_for >= MOTIONLESS:
                self._freeze(scene, face)
            else:
                self._see(scene, face)
        for visit in [visit for visit in self.open if visit.arrived_at is None]:
            self._admit(visit, scene.time)
        for visit in list(self.open):
            visit.tracks = {track: seen for track, seen in visit.tracks.items() if scene.time - seen <= GAP}
            if not 0 <= scene.time - max(visit.end, visit.kept_open_at) <= GAP:
                self._finish(visit)
            elif self._time < visit.end + SECOND_LOOK <= scene.time and self._is_a_scrap(visit):
                self._finish(visit, void=True)
            else:
                self._wait_for_a_name(visit, scene.time)
        self._time = scene.time
        return self._flush()

    def _see(self, scene: Scene, face: NamedFace) -> None:
        tracked = face.tracked
        visit = self._visit_of(tracked.track)
        if visit is None:
            visit = self._begin(scene, face)
        elif visit.person not in (None, face.person):
            visit = self._begin_again(scene, face, visit)
        visit.tracks[tracked.track], visit.place = scene.time, Rect(*tracked.box)
        visit.epoch = scene.date - scene.time
        visit.certain |= tracked.certain
        visit.see(face, scene.time)
        if face.person is not None and visit.person is None:
            self._name(visit, face.person)

    def _visit_of(self, track: int) -> TrackedVisit | None:
        return next((visit for visit in self.open if track in visit.tracks), None)

    def _begin(self, scene: Scene, face: NamedFace) -> TrackedVisit:
        place, present = Rect(*face.tracked.box).square(1.5), {tracked.track for tracked in scene.faces}
        out_of_view = (visit for visit in self.open if present.isdisjoint(visit.tracks))
        just_left = (visit for visit in out_of_view if scene.time - visit.end <= HANDOVER)
        before = next((visit for visit in just_left if visit.place.overlap(place) > 0), None)
        if before and before.is_the_same:
            before = before.follows
        if before and before.person is None and (not before.clear or before.end - before.start < HESITATION):
            before.taken_over_at = scene.time
            return before
        self.open.append(TrackedVisit(scene.source, scene.time, scene.time, follows=before))
        return self.open[-1]

    def _begin_again(self, scene: Scene, face: NamedFace, misnamed: TrackedVisit) -> TrackedVisit:
        """The track has lost the name that it had. If that was the whole visit, its time goes to the new one."""
        del misnamed.tracks[face.tracked.track]
        visit = TrackedVisit(scene.source, scene.time, scene.time, former_person=misnamed.person)
        if not misnamed.tracks:
            self._finish(misnamed, void=True)
            visit.start, visit.taken_over_at = misnamed.start, scene.time
        self.open.append(visit)
        return visit

    def _name(self, visit: TrackedVisit, person: int) -> None:
        if visit.taken_over_at is not None and person != visit.former_person:  # Before that it may have been another.
            visit.start = visit.taken_over_at
            visit.views = [view for view in visit.views if view.track == visit.latest[0].track] or visit.latest
            visit.tracks = {track: seen for track, seen in visit.tracks.items() if seen >= visit.start}
        if theirs := next((other for other in self.open if other.person == person), None):
            self._join(visit, theirs)
        else:
            self._recognize(visit, person)

    def _freeze(self, scene: Scene, face: NamedFace) -> None:
        """A motionless face's visit ended when it stopped moving. If it never moved, there was none."""
        if visit := self._visit_of(face.tracked.track):
            del visit.tracks[face.tracked.track]
            if not visit.tracks:
                visit.end = max(visit.start, scene.time - face.tracked.still_for)
                self._finish(visit, void=visit.end - visit.start < 1)

    def _admit(self, visit: TrackedVisit, time: float) -> None:
        """Decides what a face that has no name, and has not arrived, is."""
        absent = [other for other in self.open if other.arrived_at is not None and other.end < visit.start]
        in_view = visit.end == time
        alike = (other for other in absent if self._resembles(visit, other))
        if in_view and not visit.is_the_same and (earlier := next(alike, None)):
            if earlier.person is None:
                self._join(visit, earlier)
                return
            visit.follows, visit.is_the_same = earlier, True
        if visit.follows and in_view and visit.follows.end == time:  # Both at once are two people after all.
            visit.follows, visit.is_the_same = None, False
        if visit.follows and self._stands_in(visit, visit.follows):
            visit.follows.kept_open_at = max(visit.follows.kept_open_at, visit.end)
        elif visit.certain:
            patience = (HESITATION if visit.clear else self._stranger_wait) if absent else 0
            since = visit.start if visit.taken_over_at is None else visit.taken_over_at
            if time - visit.start >= patience and (visit.clear or in_view):
                self._arrive(visit, since)

    def _resembles(self, visit: TrackedVisit, earlier: TrackedVisit) -> bool:
        """A stranger who is taken for a named visitor raises no alert, so that must be sure, or follow at once."""
        bar = SURE if earlier.person and visit.follows is not earlier else NAMED
        return self._odds(visit, earlier) >= bar

    def _odds(self, visit: TrackedVisit, other: TrackedVisit) -> float:
        """That two visits are one person's, by their clearest views together or by the other's latest."""
        return float(compare(visit.signatures(self._network)[:1], other.signatures(self._network)).max())

    def _is_a_scrap(self, visit: TrackedVisit) -> bool:
        """A face that went before the wait was over, and is like a longer visit's: a piece of it, or its reflection."""
        lasted = visit.end - visit.start
        others = (other for other in self.open if other.person or other.end - other.start > lasted)
        brief = not visit.announced and lasted < self._stranger_wait
        return brief and any(self._odds(visit, other) >= SURE for other in others)

    def _stands_in(self, visit: TrackedVisit, earlier: TrackedVisit) -> bool:
        is_awaited = earlier in self.open and earlier.arrived_at is not None and earlier.end < visit.start
        return visit.is_part_of_another or (is_awaited and not visit.clear and visit.end - earlier.end <= STAND_IN)

    def _join(self, visit: TrackedVisit, into: TrackedVisit) -> None:
        into.absorb(visit)
        into.tracks, into.place, into.epoch = into.tracks | visit.tracks, visit.place, visit.epoch
        self._finish(visit, void=True)

    def _arrive(self, visit: TrackedVisit, time: float) -> None:
        visit.follows, visit.is_the_same = None, False
        super()._arrive(visit, time)

    def _finish(self, visit: TrackedVisit, void: bool = False) -> None:
        """A face that went before it could arrive was a visit all the same, if it was clear or stayed a while."""
        stayed = not visit.follows and visit.end - visit.start >= HESITATION
        if visit.certain and not void and not visit.is_part_of_another and (visit.clear or stayed):
            self._arrive(visit, visit.start)
        super()._finish(visit, void)
