"""What the window may ask of recognition."""

from typing import Protocol

from app.naming.summary import GraphSummary
from app.runtime.results import Status


class Controls(Protocol):
    """The corrections return a message to show, or raise FamiliarError."""

    paused: bool

    def stop(self) -> None: ...

    def status(self) -> Status: ...

    def graph_summary(self) -> GraphSummary: ...

    def confirm(self, track: int, name: str) -> str: ...

    def reject(self, track: int) -> str: ...

    def undo(self) -> str: ...
