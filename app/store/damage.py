"""Finding damage that SQLite does not notice, as it has no checksums."""

import sqlite3
from collections.abc import Callable
from contextlib import closing
from typing import Any

from app.store.database import Database
from app.store.migrations import STEPS, schema
from app.store.rows import BARE_VIEW, VIEW, is_sound, is_whole_jpeg

_COLUMNS = (
    "SELECT each.name, field.name FROM sqlite_master AS each, pragma_table_info(each.name) AS field "
    "WHERE each.type = 'table'"
)


def fatal_damage(rows: Callable[[str], list[Any]]) -> str | None:
    """To the tables, or to what the user said. Damage to anything else costs only that item."""
    with closing(sqlite3.connect(":memory:")) as sound:
        sound.executescript(schema(max(STEPS)))
        if not set(sound.execute(_COLUMNS)) <= set(rows(_COLUMNS)):
            return "part of a table is missing"
    if not all(isinstance(name, str) for (name,) in rows("SELECT name FROM people")):
        return "a name is garbled"
    if not all(map(is_sound, rows(f"SELECT {BARE_VIEW} FROM examples"))):
        return "a face is garbled"
    return None


def damaged_faces(database: Database, table: str, *, decode: bool = False) -> list[int]:
    """Their ids. `decode` is slower, and also finds a picture that was bad when it was stored."""
    rows = database.rows(f"SELECT id, {VIEW} FROM {table}")
    return [face for face, *row in rows if not is_sound(row) or (decode and row[3] and not is_whole_jpeg(row[3]))]


def drop_damaged(database: Database) -> int:
    """Deletes the damaged learned views and unknown faces, and returns their number."""
    nodes, faces = damaged_faces(database, "node_faces"), damaged_faces(database, "stranger_faces")
    database.run_for_each("DELETE FROM nodes WHERE id = ?", zip(nodes))
    database.run_for_each("DELETE FROM stranger_faces WHERE id = ?", zip(faces))
    return len(nodes) + len(faces)


def report_damage(database: Database) -> list[str]:
    """A sentence for each kind of damaged item, with what it costs."""
    report = []
    with database.transaction(write=False):
        for table, kind in ("node_faces", "learned views"), ("stranger_faces", "unknown faces"):
            if faces := damaged_faces(database, table, decode=True):
                report.append(
                    f"Damaged {kind}: {len(faces)}. They are left out, and the next run that saves drops them."
                )
        for face in damaged_faces(database, "examples", decode=True):
            name = database.value("SELECT name FROM people WHERE id = (SELECT person FROM examples WHERE id = ?)", face)
            report.append(f"A picture kept for {name} is damaged. It still counts, but cannot be shown: enrol another.")
    return report
