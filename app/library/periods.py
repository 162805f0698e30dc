"""Years, months and days as users type them."""

import re
from contextlib import suppress
from datetime import datetime, timedelta

from app.errors import UsageError

_DATE = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?", re.ASCII)


def period(since: str | None, until: str | None) -> tuple[float | None, float | None]:
    """From the first instant of one up to the end of the other, in seconds since 1970, by this machine's time zone."""
    start, end = None if since is None else _bounds(since)[0], None if until is None else _bounds(until)[1]
    if start is not None and end is not None and start >= end:
        raise UsageError(f"The period ends ({until}) before it begins ({since}). Swap the dates.")
    return start, end


def _bounds(text: str) -> tuple[float, float]:
    with suppress(ValueError, OverflowError, OSError):
        if parts := _DATE.fullmatch(text.strip()):
            year, month, day = (int(part or 1) for part in parts.groups())
            first = datetime(year, month, day)
            if parts[3]:
                after = first + timedelta(days=1)
            else:
                after = datetime(year + month // 12, month % 12 + 1, 1) if parts[2] else datetime(year + 1, 1, 1)
            return first.timestamp(), after.timestamp()
    raise UsageError(f"{text!r} is not a date. Write a year (2019), a month (2019-07) or a day (2019-07-14).")
