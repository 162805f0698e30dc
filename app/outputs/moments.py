"""Moments as JSON and CSV."""

from collections.abc import Iterable
from typing import Any, TextIO

from app.library.moments import Moment
from app.outputs.spreadsheet import write_csv


def moment_record(moment: Moment) -> dict[str, Any]:
    return {
        "file": str(moment.file),
        "start": moment.start,
        "end": moment.end,
        "name": moment.name,
        "group": moment.group,
        "box": moment.box,
        "date": moment.local_date.isoformat(timespec="seconds"),
        "missing": moment.missing,
        "id": moment.id,
        "dated_by": moment.dated_by,
    }


def write_moments(file: TextIO, moments: Iterable[Moment]) -> None:
    header = "file", "start", "end", "name", "group", "x", "y", "width", "height", "date", "missing", "id", "dated_by"
    records = (record | dict(zip(header[5:9], record["box"], strict=True)) for record in map(moment_record, moments))
    write_csv(file, header, ([record[column] for column in header] for record in records))
