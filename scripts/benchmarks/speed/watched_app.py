"""The webcam command, timed from when its outputs are open until they are closed: [--stages] ITS_OPTIONS..."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING

from app.commands import main as command
from speed.stages import Stages
from speed.usage import Stopwatch

if TYPE_CHECKING:
    from app.outputs.output import Output
    from app.runtime.loop import Loop
    from app.visits.results import Result


class Tally:
    """The last of the outputs, so a frame's age includes all the others."""

    def __init__(self) -> None:
        self.found = self.named = 0
        self.ages: list[float] = []

    def write(self, result: "Result") -> None:
        if result.frame:
            self.ages.append(time.monotonic() - result.frame.received)
            self.found += len(result.sightings)
            self.named += sum(sighting.name is not None for sighting in result.sightings)

    def close(self) -> None:
        pass


def main(arguments: list[str]) -> None:
    command._prepare_process()  # It limits the libraries' threads, which works only before they are imported.
    from app.commands import serving

    stages = Stages().cpu if arguments[0] == "--stages" else {}
    watch, tally, drive = Stopwatch(), Tally(), serving.drive

    def watched_drive(loop: "Loop", opening: Iterator["Output"]) -> None:
        def outputs() -> Iterator["Output"]:
            yield from opening
            timing.enter_context(watch)
            yield tally

        with ExitStack() as timing:
            drive(loop, outputs())

    serving.drive = watched_drive
    if status := command.main(["webcam", *arguments[bool(stages) :]]):
        sys.exit(status)
    watch.report(frames=len(tally.ages), found=tally.found, named=tally.named, ages=tally.ages, stages=stages)


if __name__ == "__main__":
    main(sys.argv[1:])
