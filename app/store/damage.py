"""Finding damage that SQLite does not notice, as it has no checksums."""

import sqlite3
from contextlib import closing

from app.faces.networks import NETWORKS
from app.store.database import Database
from app.store.migrations import STEPS, schema
from app.store.rows import BARE_VIEW, VIEW, is_whole_jpeg, sound_rows

_COLUMNS = (
    "SELECT each.name, field.name FROM sqlite_master AS each, pragma_table_info(each.name) AS field "
    "WHERE each.type = 'table'"
)


def fatal_damage(database: Database) -> str | None:
    """To the tables, or to what the user said. Damage to anything else costs only that item."""
    with closing(sqlite3.connect(":memory:")) as sound:
        sound.executescript(schema(max(STEPS)))
        if not set(sound.execute(_COLUMNS)) <= set(database.rows(_COLUMNS)):
            return "part of a table is missing"
    if not all(isinstance(name, str) for (name,) in database.rows("SELECT name FROM people")):
        return "a name is garbled"
    if database.setting("embedder", None) not in NETWORKS:
        return None  # The store refuses it for that.
    if len(sound_rows(database, f"SELECT {BARE_VIEW} FROM examples")) < database.value("SELECT count(*) FROM examples"):
        return "a face is garbled"
    return None


def damaged_faces(database: Database, table: str, *, decode: bool = False) -> list[int]:
    """Their ids. `decode` is slower, and also finds a picture that was bad when it was stored."""
    rows = sound_rows(database, f"SELECT id, crop, {VIEW} FROM {table}")
    sound = {face for face, crop, *_ in rows if not (decode and crop) or is_whole_jpeg(crop)}
    return [face for (face,) in database.rows(f"SELECT id FROM {table}") if face not in sound]


def drop_damaged(database: Database) -> int:
    """Deletes the damaged learned views and unknown faces, and returns their number."""
    centroids, faces = damaged_faces(database, "node_faces"), damaged_faces(database, "stranger_faces")
    database.run_for_each("DELETE FROM nodes WHERE id = ?", zip(centroids))
    database.run_for_each("DELETE FROM stranger_faces WHERE id = ?", zip(faces))
    return len(centroids) + len(faces)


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
