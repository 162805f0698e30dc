"""When a visit is said to have arrived, to be somebody's or a stranger's, and to have left."""

from collections.abc import Callable
from typing import Generic, Literal, TypeAlias, TypeVar

from app.visits.open_visit import OpenVisit
from app.visits.results import EventKind

STRANGER_WAIT = 5  # seconds. Shorter says `stranger` sooner, also of people who have yet to face the camera.
SECOND_LOOK = 1  # seconds for which a name may still come after a good look, or after the face has gone

# "unknown" is no event, but may become an alert. It comes once: after a good look, or as a poorly seen visitor leaves.
Happening: TypeAlias = tuple[EventKind | Literal["unknown"], OpenVisit]

V = TypeVar("V", bound=OpenVisit)


class Announcer(Generic[V]):
    """Holds open visits, and says each thing about them once and in order. A subclass decides whose face is whose."""

    def __init__(self, stranger_wait: float) -> None:
        self.open: list[V] = []
        self._stranger_wait = stranger_wait
        self._happenings: list[Happening] = []

    def close(self) -> list[Happening]:
        for visit in sorted(self.open, key=lambda visit: visit.end):
            self._finish(visit)
        return self._flush()

    def drop(self, is_doomed: Callable[[OpenVisit], bool]) -> list[Happening]:
        """Ends visits without a trace."""
        for visit in list(filter(is_doomed, self.open)):
            visit.views, visit.good_look, visit.poor_look = [], None, None
            self._finish(visit, void=True)
        return self._flush()

    def _arrive(self, visit: V, time: float) -> None:
        if visit.arrived_at is None:
            visit.arrived_at = time
            self._happenings.append(("arrived", visit))

    def _recognize(self, visit: V, person: int) -> None:
        self._arrive(visit, visit.end)
        visit.person, visit.announced, visit.good_look, visit.poor_look = person, True, None, None
        self._happenings.append(("recognized", visit))

    def _wait_for_a_name(self, visit: V, time: float) -> None:
        """Somebody who was seen well and has gone will not be named by waiting any longer."""
        if visit.arrived_at is None:
            return
        waited = visit.end >= visit.arrived_at + self._stranger_wait
        gone = time >= visit.end + SECOND_LOOK
        if visit.good_look and (gone or (waited and time >= visit.first_good_look + SECOND_LOOK)):
            self._give_up(visit)
        elif waited:
            self._say_stranger(visit)

    def _give_up(self, visit: V) -> None:
        self._say_stranger(visit)
        if visit.is_worth_an_alert and not visit.found_unknown:
            visit.found_unknown = True
            self._happenings.append(("unknown", visit))

    def _say_stranger(self, visit: V) -> None:
        if not visit.announced:
            visit.announced = True
            self._happenings.append(("stranger", visit))

    def _finish(self, visit: V, void: bool = False) -> None:
        self.open.remove(visit)
        if visit.arrived_at is not None:
            visit.void = void
            if not void:
                self._give_up(visit)
            self._happenings.append(("left", visit))

    def _flush(self) -> list[Happening]:
        happenings, self._happenings = self._happenings, []
        return happenings
