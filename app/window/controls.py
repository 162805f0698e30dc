"""What the window may ask of recognition."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from app.media.frame import Frame
from app.naming.summary import GraphSummary
from app.people.roster import Roster
from app.visits.results import Sighting, Status

T = TypeVar("T")


class Controls(Protocol):
    """The loop, as the window sees it."""

    paused: bool

    def stop(self) -> None: ...

    def status(self) -> Status: ...

    def paused_sources(self) -> frozenset[str]: ...

    def sightings(self, source: str) -> tuple[Sighting, ...]: ...

    def frame_at(self, source: str, time: float) -> Frame: ...

    def graph_summary(self, track: int | None) -> GraphSummary: ...

    def ask(self, question: Callable[[Roster], T]) -> T: ...
