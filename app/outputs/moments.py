"""Moments as JSON and CSV."""

from collections.abc import Iterable
from typing import Any, TextIO

from app.library.moments import Moment
from app.outputs.history import local_time
from app.outputs.spreadsheet import write_csv


def moment_record(moment: Moment) -> dict[str, Any]:
    return {
        "file": str(moment.file),
        "start": moment.start,
        "end": moment.end,
        "name": moment.name,
        "group": moment.group,
        "box": moment.box,
        "date": local_time(moment.date),
        "missing": moment.missing,
        "id": moment.id,
    }


def write_moments(file: TextIO, moments: Iterable[Moment]) -> None:
    header = "file", "start", "end", "name", "group", "x", "y", "width", "height", "date", "missing", "id"
    rows = (
        (str(m.file), m.start, m.end, m.name, m.group, *m.box, local_time(m.date), m.missing, m.id) for m in moments
    )
    write_csv(file, header, rows)
