"""Who appeared when: the rows of the closing summary and of the CSV file."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from app.errors import FamiliarError
from app.outputs.spreadsheet import write_csv
from app.visits.results import Result

SUMMARY_ROWS = 1000  # More would tell a fuller story at the end of a long run, in a table that nobody could read.


class VisitRow(NamedTuple):
    source: str
    name: str  # or "unknown"
    start: float  # seconds within the source
    end: float


class VisitTable:
    """Gathers finished visits, and writes them all to `path`, if there is one, at `close`."""

    def __init__(self, path: Path | None, names: Callable[[], Mapping[int, str]] = dict) -> None:
        """`names` are by id. Somebody who has been renamed since a visit is listed under the new name."""
        self.total = 0  # which may be more than `rows` holds
        self._path, self._names = path, names
        self._visits = deque[tuple[VisitRow, int | None]](maxlen=None if path else SUMMARY_ROWS)  # with the person
        self._has_begun = False  # A run that fails to start replaces nothing.

    @property
    def rows(self) -> list[VisitRow]:
        """The latest visits, by source and start."""
        return self._sorted(list(self._visits)[-SUMMARY_ROWS:])

    def write(self, result: Result) -> None:
        self._has_begun |= bool(result.frame or result.events)
        for visit in (event.visit for event in result.events if event.kind == "left" and not event.visit.void):
            source = visit.source.encode(errors="replace").decode()  # A file's name need not be UTF-8.
            row = VisitRow(source, visit.name or "unknown", round(visit.start, 3), round(visit.end, 3))
            self._visits.append((row, visit.person))
            self.total += 1

    def close(self) -> None:
        if self._path and self._has_begun:
            try:
                with self._path.open("w", encoding="utf-8", newline="") as file:
                    write_csv(file, VisitRow._fields, self._sorted(self._visits))
            except OSError as error:
                cause = f"Cannot write the visits to {self._path}: {error.strerror}."
                raise FamiliarError(cause, "Free some space, or choose another file.") from error

    def _sorted(self, visits: Iterable[tuple[VisitRow, int | None]]) -> list[VisitRow]:
        names = self._names()
        rows = (row._replace(name=names.get(person or 0, row.name)) for row, person in visits)
        return sorted(rows, key=lambda row: (row.source, row.start))
