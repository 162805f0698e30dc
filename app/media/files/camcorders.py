"""The dates in video files that FFmpeg does not read, or reads wrongly."""

import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import BinaryIO

# Both are in binary-coded decimals. AVCHD's "MDPM" message begins with the zone, year and month, and the day and time.
_AVCHD = re.compile(rb"MDPM.(?:[\x01-\x17].{4})*\x18(.)(.{3})\x19(.{4})", re.DOTALL)
_DV = re.compile(rb"\x62.(.{3})\x63.(.{3})", re.DOTALL)  # day, month and year; second, minute and hour
_DV_BLOCK, _DV_AUXILIARY = 80, 2  # bytes; the kind of block that holds the date
_QUICKTIME_ZERO, _UNIX_ZERO = datetime(1904, 1, 1, tzinfo=UTC), datetime(1970, 1, 1, tzinfo=UTC)


def avchd_date(frame: bytes) -> str:
    """From the first H.264 frame, as text that may be no date."""
    if not (found := _AVCHD.search(frame.replace(b"\0\0\3", b"\0\0"))):  # H.264 puts a 3 after two zeros.
        return ""
    zone, digits = found[1][0], (found[2] + found[3]).hex()
    minutes = 30 * (zone & 0x1F) * (-1 if zone & 0x20 else 1) + 60 * bool(zone & 0x40)  # The last is summer time.
    offset = f"{'-' if minutes < 0 else '+'}{abs(minutes) // 60:02}{abs(minutes) % 60:02}"
    return f"{digits[:8]}T{digits[8:]}{offset * (zone != 0xFF)}"


def dv_date(frame: bytes) -> str:
    """From a DV frame, as text that may be no date."""
    blocks = (frame[start : start + _DV_BLOCK] for start in range(0, len(frame), _DV_BLOCK))
    for block in blocks:
        if block[0] >> 5 == _DV_AUXILIARY and (found := _DV.search(block, 3)):
            masked = int.from_bytes(found[1][::-1] + found[2][::-1]) & 0xFF1F3F_3F7F7F
            digits = f"{masked:012x}"
            century = "19" if digits >= "7" else "20"
            return "" if digits.startswith("70") else f"{century}{digits[:6]}T{digits[6:]}"  # FFmpeg writes 1970.
    return ""


def quicktime_date(path: Path) -> str:
    """When an MP4 or MOV was made, by its header.

    That counts from 1904, but some cameras count from 1970, so FFmpeg moves every date before 1970 on by 66 years.
    Here that is done only if the file is old enough for it.
    """
    with path.open("rb") as file, suppress(struct.error, OverflowError, ValueError):
        if b"moov" in _boxes(file) and b"mvhd" in _boxes(file):
            version, field = struct.unpack("B3x8s", file.read(12))
            if seconds := int.from_bytes(field if version else field[:4]):
                date = _QUICKTIME_ZERO + timedelta(seconds=seconds)
                if date < _UNIX_ZERO and seconds < path.stat().st_mtime + 86400:
                    date += _UNIX_ZERO - _QUICKTIME_ZERO
                return date.isoformat().replace("+00:00", "Z")
    return ""


def _boxes(file: BinaryIO) -> Iterator[bytes]:
    """The kind of each box from here on, with the file at the box's content."""
    while True:
        start, (size, kind) = file.tell(), struct.unpack(">I4s", file.read(8))
        size = int.from_bytes(file.read(8)) if size == 1 else size
        yield kind
        if size < 8:
            return
        file.seek(start + size)
