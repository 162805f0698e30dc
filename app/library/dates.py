"""When a file was shot. A date is an instant with the offset from UTC at that place, so it keeps its local time.

Windows refuses `timestamp` and `fromtimestamp` for a local time before 1970, so neither is asked of one.
"""

import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path
from typing import Literal, TypeAlias

from app.media.files.tags import Tags
from app.media.files.xmp import Xmp

DatedBy: TypeAlias = Literal["file", "name", "tags", "user"]  # the least reliable first. "file" is its last change.

FARTHEST_DATE = 1e10  # seconds from 1970, so 1653 to 2286. Beyond that a camera's clock was not set.
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_UNSET_CLOCKS = "1904-", "1970-"  # the years with which the calendars of videos begin
_WIDEST_OFFSET, _ZONE_STEP = timedelta(hours=14), timedelta(minutes=15)
_WRITTEN = re.compile(r"(\d{4})(?:[-:/]?(\d\d)(?:[-:/]?(\d\d)(?:[T ](.+))?)?)?", re.ASCII)
_IN_A_NAME = re.compile(
    r"(?<![^\W_])(?:IMG|VID)?((?:19|20)\d\d)([-_.]?)(\d\d)\2(\d\d)(?:(?:\D| at )?(\d\d)\D?(\d\d)\D?(\d\d)(?:\d{3})?)?"
    r"(?![^\W_])",
    re.ASCII,
)


def local_date(date: float, utc_offset: int) -> datetime:
    return (EPOCH + timedelta(seconds=date)).astimezone(timezone(timedelta(seconds=utc_offset)))


def offset_here(date: float) -> int:
    """This machine's offset from UTC at that instant, in seconds."""
    try:
        return time.localtime(date).tm_gmtoff
    except OSError:
        return time.localtime(86400).tm_gmtoff


def offset_of(date: datetime) -> int:
    return round((date.utcoffset() or timedelta()).total_seconds())


def zoned(date: datetime) -> datetime:
    """A local time with no zone is taken to be in this machine's."""
    wall = date.replace(tzinfo=UTC).timestamp()
    return date.replace(tzinfo=date.tzinfo or timezone(timedelta(seconds=offset_here(wall - offset_here(wall)))))


def parse_date(text: str) -> datetime | None:
    """As EXIF, XMP or ISO 8601 write it, from a mere year to a time with its zone."""
    with suppress(ValueError):
        if parts := _WRITTEN.fullmatch(text.strip()):
            year, month, day = (part or "01" for part in parts.groups()[:3])
            date = datetime.fromisoformat(f"{year}-{month}-{day}T{parts[4] or '00'}")
            return date if abs(date.replace(tzinfo=UTC).timestamp()) < FARTHEST_DATE - 86400 else None
    return None


def date_in_name(path: Path) -> datetime | None:
    """As in IMG-20201018-WA0007.jpg, VID_20190714_151234.mp4 and "Screenshot 2019-07-14 at 15.12.34.png"."""
    for year, _, month, day, *clock in _IN_A_NAME.findall(path.stem):
        date = parse_date(f"{year}-{month}-{day} {''.join(clock)}") or parse_date(f"{year}-{month}-{day}")
        if date and date.year <= datetime.now().year:  # A later one is some other number.
            if path.name.startswith("PXL_"):  # Pixel phones name their files by UTC.
                return _moved_here(date.replace(tzinfo=UTC))
            return date
    return None


def date_in_tags(path: Path, tags: Tags, sidecars: Sequence[Xmp] = (), takeout: Iterable[str] = ()) -> datetime | None:
    """A sidecar holds what the user has put right, so it goes before the file's own tags."""
    texts = [
        *_texts(sidecars, "exif:DateTimeOriginal", "photoshop:DateCreated"),
        *tags.taken,
        *_texts([tags.xmp], "exif:DateTimeOriginal", "photoshop:DateCreated"),
        *takeout,
        *_texts(sidecars, "xmp:CreateDate"),
        *(text for text in tags.created if not text.startswith(_UNSET_CLOCKS)),
        *_texts([tags.xmp], "xmp:CreateDate"),
    ]
    if not (dates := [(date, text.endswith("Z")) for text in texts if (date := parse_date(text))]):
        return None
    best, is_mere_instant = dates[0]
    if is_mere_instant:
        return _with_local_time(best, date_in_name(path))
    # Sidecars often repeat the time and drop its zone.
    alike = (date for date, instant in dates if not instant and date.replace(microsecond=0, tzinfo=None) == best)
    return next((date for date in alike if date.tzinfo), zoned(best))


def _texts(packets: Sequence[Xmp], *names: str) -> Iterator[str]:
    return (packet.text(name) for packet in packets for name in names)


def _with_local_time(instant: datetime, named: datetime | None) -> datetime:
    """Android's videos have UTC in their tags and the local time in their names, which together tell the zone."""
    if named and not named.tzinfo and named.time() != datetime.min.time():
        offset = round((named.replace(tzinfo=UTC) - instant) / _ZONE_STEP) * _ZONE_STEP
        if abs(offset) <= _WIDEST_OFFSET:
            return named.replace(tzinfo=timezone(offset))
    return _moved_here(instant)


def _moved_here(instant: datetime) -> datetime:
    return local_date(instant.timestamp(), offset_here(instant.timestamp()))
