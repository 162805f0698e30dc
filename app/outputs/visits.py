"""Who appeared when: the rows of the closing summary and of the CSV file."""

import sqlite3
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import closing
from itertools import starmap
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
        self._latest: deque[tuple[VisitRow, int | None]] = deque(maxlen=SUMMARY_ROWS)
        self._has_begun = False  # A run that fails to start replaces nothing.
        # A nameless database spills into a private temporary file, so weeks of visits are sorted in little memory.
        self._all = sqlite3.connect("", isolation_level=None)
        self._all.execute("CREATE TABLE visits (source, name, start, end, person)")

    @property
    def rows(self) -> list[VisitRow]:
        """The latest visits, by source and start."""
        return sorted(starmap(self._renamed, self._latest), key=lambda row: (row.source, row.start))

    def write(self, result: Result) -> None:
        self._has_begun |= bool(result.frame or result.events)
        for event in result.events:
            if event.kind == "left" and not event.visit.void:
                visit = event.visit
                source = visit.source.encode(errors="replace").decode()  # A file's name need not be UTF-8.
                row = VisitRow(source, visit.name or "unknown", round(visit.start, 3), round(visit.end, 3))
                self._add(row, visit.person)

    def close(self) -> None:
        with closing(self._all):
            if self._path and self._has_begun:
                kept = self._all.execute("SELECT * FROM visits ORDER BY source, start, rowid")
                rows = (self._renamed(VisitRow(*row), person) for *row, person in kept)
                try:
                    with self._path.open("w", encoding="utf-8", newline="") as file:
                        write_csv(file, VisitRow._fields, rows)
                except OSError as error:
                    cause = f"Cannot write the visits to {self._path}: {error.strerror}."
                    raise FamiliarError(cause, "Free some space, or choose another file.") from error

    def _renamed(self, row: VisitRow, person: int | None) -> VisitRow:
        return row._replace(name=self._names().get(person or 0, row.name))

    def _add(self, row: VisitRow, person: int | None) -> None:
        self.total += 1
        self._latest.append((row, person))
        if self._path:
            try:
                self._all.execute("INSERT INTO visits VALUES (?, ?, ?, ?, ?)", (*row, person))
            except sqlite3.OperationalError as error:
                raise FamiliarError(f"Cannot keep the visits: {error}. Make room in the temporary folder.") from error
