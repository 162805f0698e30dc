"""A visit while it goes on, and what has been seen of its face."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field

from app.faces.view import CLEAR, View
from app.media.frame import Box
from app.naming.namer import NamedFace
from app.visits.results import Shot, VisitReason

GOOD = 0.85  # the quality of a good look. Lower alerts about more strangers, and about family who went unnamed.
KEPT_VIEWS = 6
LINGERS = 3  # seconds from which a face that was never seen well is worth an alert. Shorter tells of passers-by too.


@dataclass
class BestLook:
    """A view of an unnamed face, which an alert may show."""

    view: View
    box: Box
    scene: Shot | None = None  # only while an alert may need it


@dataclass(eq=False)
class OpenVisit:
    """A visit as it goes on. Until it has arrived it is only a face that may become one."""

    source: str
    start: float  # seconds within the source
    end: float  # when its face was last seen
    epoch: float = 0  # the date at which the source's time was 0
    id: str = field(default_factory=lambda: uuid.uuid4().hex[:16])

    # Who it is
    person: int | None = None
    suggestion: int | None = None
    former_person: int | None = None  # whose name the face had, and lost
    confidence: float = 0
    group: int | None = None
    ignored: bool = False

    # What has been seen
    views: list[View] = field(default_factory=list)  # the clearest first
    latest: list[View] = field(default_factory=list)  # one view
    poor_look: BestLook | None = None  # the clearest of any, while nobody enrolled is likely
    good_look: BestLook | None = None  # the clearest in which anybody enrolled should have been named, and nobody was
    first_good_look: float = 0  # its time

    # What has been said
    arrived_at: float | None = None
    announced: bool = False  # as recognized or as a stranger
    found_unknown: bool = False
    void: bool = False

    @property
    def clear(self) -> bool:
        return any(view.quality >= CLEAR and view.flaw != "turned" for view in self.views)

    @property
    def best_view(self) -> View | None:
        return self.good_look.view if self.good_look else next(iter(self.views), None)

    @property
    def alert_look(self) -> BestLook | None:
        return self.good_look or self.poor_look

    @property
    def is_worth_an_alert(self) -> bool:
        return bool(self.good_look or (self.poor_look and not self.suggestion and self.end - self.start >= LINGERS))

    @property
    def reason(self) -> VisitReason | None:
        """Why it has no name."""
        if self.person is not None or not self.views:
            return None
        return "no match" if self.good_look else self.views[0].flaw or "unsure"

    def see(self, face: NamedFace, time: float) -> None:
        self.end, self.confidence = time, face.confidence
        self.suggestion = face.suggestion or self.suggestion
        if face.tracked.fresh or not self.views:
            self._add_views([face.tracked.view])
            if face.suggestion or face.person or self.former_person:
                self.poor_look = None
            elif not self.poor_look or self.views[0] is face.tracked.view:
                self.poor_look = BestLook(face.tracked.view, face.tracked.box)
            if is_good_look(face, self.former_person):
                self._add_good_look(BestLook(face.tracked.view, face.tracked.box), time)

    def absorb(self, other: "OpenVisit") -> None:
        self.start, self.end = min(self.start, other.start), max(self.end, other.end)
        self._add_views(other.views)
        if other.good_look and self.person is None:
            self._add_good_look(other.good_look, other.first_good_look)

    def _add_views(self, views: Sequence[View]) -> None:
        self.latest = [views[-1]]
        self.views = sorted([*self.views, *views], key=View.clarity, reverse=True)[:KEPT_VIEWS]

    def _add_good_look(self, look: BestLook, time: float) -> None:
        if self.good_look is None:
            self.good_look, self.first_good_look = look, time
        elif look.view.clarity() > self.good_look.view.clarity():
            self.good_look = look


def is_good_look(face: NamedFace, former_person: int | None) -> bool:
    """A suggestion spoils it only if the face has had that very name. Many strangers get one, and must raise alerts."""
    if former_person is not None and face.suggestion == former_person:
        return False
    return face.person is None and face.tracked.view.flaw is None and face.tracked.view.quality >= GOOD
