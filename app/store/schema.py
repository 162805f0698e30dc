"""The tables of a store, and how to tell that they are still sound."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from app.faces.view import DIMENSIONS

SCHEMA = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
LARGEST_COMPONENT = 10  # of a vector; the embedder's are under 1

_COLUMNS = "SELECT each.name, field.name FROM sqlite_master AS each, pragma_table_info(each.name) AS field"


def find_damage(rows: Callable[[str], list[Any]]) -> str | None:
    """SQLite has no checksums, and one garbled reference would spoil every score."""
    if rows("PRAGMA integrity_check(1)") != [("ok",)]:
        return "its pages do not add up"
    with closing(sqlite3.connect(":memory:")) as sound:
        sound.executescript(SCHEMA)
        if not set(sound.execute(_COLUMNS)) <= set(rows(_COLUMNS)):
            return "part of a table is missing"
    if not all(isinstance(name, str) for (name,) in rows("SELECT name FROM people")):
        return "a name is garbled"
    for table in "examples", "stranger_faces", "node_faces":
        if not all(_is_sound(*face) for face in rows(f"SELECT vector, turn, quality FROM {table}")):
            return "a face is garbled"
    return None


def _is_sound(vector: object, *shares: object) -> bool:
    return (
        isinstance(vector, bytes)
        and len(vector) == 4 * DIMENSIONS
        and bool((np.abs(np.frombuffer(vector, "<f4")) <= LARGEST_COMPONENT).all())
        and all(isinstance(share, float) and 0 <= share <= 1 for share in shares)
    )
