"""Past visits as CSV."""

from collections.abc import Iterable
from datetime import datetime
from typing import TextIO

from app.outputs.spreadsheet import write_csv
from app.store.history import PastVisit


def write_history(file: TextIO, visits: Iterable[PastVisit]) -> None:
    rows = ((visit.source, visit.name or "unknown", local_time(visit.start), local_time(visit.end)) for visit in visits)
    write_csv(file, ("source", "name", "start", "end"), rows)


def local_time(date: float) -> str:
    """ISO 8601, with the offset from UTC."""
    return datetime.fromtimestamp(date).astimezone().isoformat(timespec="seconds")
