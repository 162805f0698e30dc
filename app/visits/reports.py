"""Visits whose person another program follows, and of whom it sends a picture now and then."""

from dataclasses import dataclass

from app.media.frame import Picture
from app.naming.namer import NamedFace
from app.tracking.scene import TrackedFace
from app.visits.announcing import Announcer, Happening
from app.visits.open_visit import OpenVisit, is_good_look


@dataclass(frozen=True)
class Report:
    """How one person's stay stands."""

    key: str  # the other program's name for it
    source: str
    start: float  # seconds within the source
    end: float
    epoch: float  # the date at which the source's time was 0
    face: TrackedFace | None = None  # only if it is new, and surely this person's
    picture: Picture | None = None  # that shows the face


@dataclass(eq=False)
class ReportedVisit(OpenVisit):
    """A visit that another program follows."""

    key: str = ""


class ReportedVisits(Announcer[ReportedVisit]):
    """One visit for each key, from when a face is first seen."""

    def find(self, key: str) -> ReportedVisit | None:
        return next((visit for visit in self.open if visit.key == key), None)

    def update(self, report: Report, face: NamedFace | None) -> list[Happening]:
        visit, start = self.find(report.key), report.start
        if visit and face and self._is_somebody_else(face, visit):  # Trackers swap people who pass each other.
            self._finish(visit)
            visit, start = None, report.end
        if face:
            if not visit:
                self.open.append(visit := ReportedVisit(report.source, start, start, report.epoch, key=report.key))
                self._arrive(visit, report.end)
            if visit.person in (None, face.person):
                visit.see(face, report.end)
            if face.person is not None and visit.person is None:
                self._recognize(visit, face.person)
        if visit:
            visit.end = max(visit.start, report.end)
            self._wait_for_a_name(visit, visit.end)
        return self._flush()

    def end(self, key: str) -> list[Happening]:
        if visit := self.find(key):
            self._finish(visit)
        return self._flush()

    def _is_somebody_else(self, face: NamedFace, visit: ReportedVisit) -> bool:
        has_other_name = face.person not in (None, visit.person)
        return visit.person is not None and (has_other_name or is_good_look(face, visit.person))
