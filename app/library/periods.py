"""Years, months and days as users type them."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from app.errors import UsageError
from app.library.dates import parse_date, zoned

_DATE = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?", re.ASCII)


def period(since: str | None, until: str | None) -> tuple[float | None, float | None]:
    """From the first instant of one up to the end of the other, in seconds since 1970 by each shot's own clock."""
    start, end = None if since is None else _bounds(since)[0], None if until is None else _bounds(until)[1]
    if start is not None and end is not None and start >= end:
        raise UsageError(f"The period ends ({until}) before it begins ({since}). Swap the dates.")
    return start, end


def typed_date(text: str) -> datetime:
    """The first instant of a year, a month or a day, or a time in ISO 8601."""
    parts = _DATE.fullmatch(text.strip())
    if not (date := parse_date("-".join(part.zfill(2) for part in parts.groups() if part) if parts else text)):
        raise UsageError(f"{text!r} is not a date. Write 1987, 1987-06, 1987-06-21 or 1987-06-21T15:30+02:00.")
    return zoned(date)


def _bounds(text: str) -> tuple[float, float]:
    with suppress(ValueError, OverflowError):
        if parts := _DATE.fullmatch(text.strip()):
            year, month, day = (int(part or 1) for part in parts.groups())
            first = datetime(year, month, day, tzinfo=UTC)
            if parts[3]:
                after = first + timedelta(days=1)
            else:
                after = first.replace(year + month // 12, month % 12 + 1) if parts[2] else first.replace(year + 1)
            return first.timestamp(), after.timestamp()
    raise UsageError(f"{text!r} is not a date. Write a year (2019), a month (2019-07) or a day (2019-07-14).")
