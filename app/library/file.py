"""library.db: its layout, and the steps from its earlier formats."""

import sqlite3
from contextlib import closing
from pathlib import Path

from app.store.database import Layout
from app.store.store import Store

FORMATS = Path(__file__).with_name("formats")


def _script(name: str) -> str:
    return (FORMATS / f"{name}.sql").read_text(encoding="utf-8")


def _to_format_2(connection: sqlite3.Connection) -> None:
    """Adds the tables, columns and indexes that the file lacks, and fills them. It is too large to be rebuilt."""
    run, own = connection.execute, "SELECT name, sql FROM sqlite_master WHERE name NOT LIKE 'sqlite_%'"
    present = dict(run(own))
    with closing(sqlite3.connect(":memory:")) as model:
        model.executescript(_script("2"))
        for name, creation in model.execute(f"{own} ORDER BY type != 'table'"):
            if name not in present:
                run(creation)
            had = {column for (column,) in run("SELECT name FROM pragma_table_info(?)", [name])}
            for _, column, kind, required, default, _ in model.execute("SELECT * FROM pragma_table_info(?)", [name]):
                if column not in had:
                    run(f"ALTER TABLE {name} ADD {column} {kind} {'NOT NULL' * required} DEFAULT {default or 'NULL'}")
    for statement in _script("1-to-2").split(";\n"):
        run(statement)


LIBRARY = Layout(
    "library.db",
    application_id=int.from_bytes(b"FamL"),
    format=2,
    schema=_script("2"),
    find_damage=lambda _: None,  # It is too large to check at each opening. Tracks are checked as they are read.
    cure="Restore a backup, or move it away and add your files again.",
    steps={2: _to_format_2},
)


def has_library(store: Store) -> bool:
    return bool(store.folder and (store.folder / LIBRARY.file_name).exists())
