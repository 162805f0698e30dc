"""What every output offers to the command that drives the loop."""

from typing import Protocol

from app.visits.results import Result


class Output(Protocol):
    """Whatever takes a run's results."""

    def write(self, result: Result) -> None:
        """Called on the main thread on every turn of the loop, with or without a frame. Must be quick."""

    def close(self) -> None:
        """Called once at the end, also after an error or Ctrl-C."""
