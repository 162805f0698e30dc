"""Past visits as CSV."""

from collections.abc import Iterable
from datetime import datetime, tzinfo
from typing import TextIO

from app.outputs.spreadsheet import write_csv
from app.store.history import PastVisit


def write_history(file: TextIO, visits: Iterable[PastVisit], zone: tzinfo | None = None) -> None:
    rows = (
        (visit.source, visit.name or "unknown", local_time(visit.start, zone), local_time(visit.end, zone))
        for visit in visits
    )
    write_csv(file, ("source", "name", "start", "end"), rows)


def local_time(date: float, zone: tzinfo | None = None) -> str:
    """ISO 8601, with the offset from UTC. With no zone it is this computer's."""
    return datetime.fromtimestamp(date).astimezone(zone).isoformat(timespec="seconds")
