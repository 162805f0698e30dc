"""The numbered steps that bring a store up from each earlier format."""

import sqlite3
import struct
import zlib
from functools import partial
from pathlib import Path

from app.store.rows import is_whole_jpeg

FORMATS = Path(__file__).with_name("formats")


def schema(format: int) -> str:
    return (FORMATS / f"{format}.sql").read_text(encoding="utf-8")


def _step(format: int) -> str:
    return (FORMATS / f"{format - 1}-to-{format}.sql").read_text(encoding="utf-8")


def _run(script: str, connection: sqlite3.Connection) -> None:
    """A statement at a time, since `executescript` would end the transaction."""
    for statement in script.split(";\n"):
        connection.execute(statement)


def _rebuild(format: int, connection: sqlite3.Connection) -> None:
    """Makes that format's tables beside the old ones, and fills them by the step's script."""
    run = connection.execute
    connection.create_function("checksum", 1, _checksum)
    connection.create_function("as_date", 1, _as_date)
    own = run("SELECT type, name FROM sqlite_master WHERE name NOT LIKE 'sqlite_%' ORDER BY type = 'table'").fetchall()
    for kind, name in own:
        run(f'ALTER TABLE "{name}" RENAME TO "old_{name}"' if kind == "table" else f'DROP {kind} "{name}"')
    _run(schema(format) + _step(format), connection)
    # The ids of deleted rows stay spent.
    run("DELETE FROM sqlite_sequence WHERE 'old_' || name IN (SELECT name FROM sqlite_sequence)")
    run("UPDATE sqlite_sequence SET name = substr(name, 5) WHERE name LIKE 'old_%'")
    for table in (name for kind, name in own if kind == "table"):
        run(f'DROP TABLE "old_{table}"')


def _checksum(crop: object) -> int:
    """One that no crop has, for a crop that was damaged before there were checksums."""
    return zlib.crc32(crop) if isinstance(crop, bytes) and is_whole_jpeg(crop) else -1


def _as_date(value: object) -> float | None:
    """Format 1 took a NumPy float32, and kept its bytes."""
    if isinstance(value, bytes) and len(value) == 4:
        (value,) = struct.unpack("f", value)
    return float(value) if isinstance(value, int | float) and 0 <= value <= 1e11 else None


STEPS = {2: partial(_rebuild, 2), 3: partial(_run, _step(3))}  # by the format that each leads to
