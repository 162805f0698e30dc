"""Adding an export to a store. Nothing in it is trusted."""

import json
import logging
import math
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from filelock import Timeout

from app.errors import FamiliarError
from app.faces.landmarks import Landmarks
from app.faces.view import View
from app.store.archive.tables import DERIVED, FORMAT, MANIFEST, SETTINGS, TABLES, UPGRADES, is_valid, rows_of
from app.store.graph import MOST_CENTROIDS
from app.store.names import BadNameError, clean_name, name_key
from app.store.rows import VIEW, is_whole_jpeg, to_row
from app.store.store import Store

log = logging.getLogger(__name__)

Convert: TypeAlias = Callable[[View], View | None]  # to the store's network; None if the crop shows no face
More: TypeAlias = Callable[[Store, zipfile.ZipFile], None]  # writes or reads the members that are not the store's own

LARGEST_MANIFEST, LARGEST_CROP = 256 * 2**20, 2**20  # bytes
MOST_INFLATED = 40  # times the archive's size; a real one unpacks to under 10

# The columns by which a row is known to be in the store already, so that importing twice adds nothing.
_SAME = {
    "people": ["key"],
    "corrections": ["kind", "person", "date"],
    "examples": ["person", "veto", "crop"],
    "unlearned": ["person", "vector"],
    "strangers": ["first_seen"],
    "answers": ["correction"],
    "visit_answers": ["correction", "visit"],
    "stranger_faces": ["stranger", "crop"],
}
_BAD = ValueError, TypeError, BadNameError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error


def import_store(store: Store, path: Path, convert: Convert | None = None, read_more: More | None = None) -> int:
    """Adds all of it or none. People of the same name become one. Returns the number of people in the archive."""
    try:
        with (
            zipfile.ZipFile(path) as archive,
            store.lease() if store.folder else nullcontext(),
            store.database.change(),
        ):
            if sum(member.file_size for member in archive.infolist()) > MOST_INFLATED * path.stat().st_size:
                raise ValueError("it unpacks to far more than a real one does")
            people = _Import(store, archive, convert).run()
            store.graph.trim(MOST_CENTROIDS)
            if read_more:
                read_more(store, archive)
            return people
    except Timeout:
        raise FamiliarError("Familiar is running on this store. Stop it, and import again.") from None
    except OSError as error:
        raise FamiliarError(f"Cannot import {path}: {error.strerror or error}. Nothing was changed.") from error
    except _BAD as error:
        raise FamiliarError(
            f"{path} is damaged or is no export of Familiar ({error}). Nothing was changed. Export it again."
        ) from error


class _Import:
    """Members are read into memory by name, and never written to a path."""

    def __init__(self, store: Store, archive: zipfile.ZipFile, convert: Convert | None) -> None:
        self._store, self._database, self._archive, self._convert = store, store.database, archive, convert
        self._unread = {member.filename: member for member in archive.infolist()}
        self._ids: dict[str, dict[object, object]] = defaultdict(dict)  # table -> id in the archive -> id here
        self._damaged = 0

    def run(self) -> int:
        manifest, database = self._manifest(), self._database
        # Another household's shorter periods must not erase this one's history.
        is_new = not any(database.value(f"SELECT 1 FROM {table} LIMIT 1") for table in TABLES)
        for table in TABLES:
            # Two groups of one archive may rightly have begun at the same moment.
            newest = database.value(f"SELECT max(rowid) FROM {table}") or 0 if table == "strangers" else math.inf
            for given in rows_of(manifest, table):
                if row := self._row(table, given):
                    self._ids[table][given.get("id") if "id" in TABLES[table] else None] = self._add(table, row, newest)
        database.rows("DELETE FROM nodes WHERE id NOT IN (SELECT id FROM node_faces)")
        if is_new and (newest_visit := database.value("SELECT max(end) FROM visits")):
            database.set("clock", newest_visit)  # Expiry carries on from where the exported store had got to.
        for key in SETTINGS:
            days = manifest["settings"].get(key) if isinstance(manifest.get("settings"), dict) else None
            if is_new and days is not None and database.setting(key, None) is None:
                database.set(key, float(self._checked(key, "days", days)))
        if self._damaged:
            log.warning("Damaged learned views and unknown faces were left out of the import: %d.", self._damaged)
        return len(self._store.people.names().keys() & set(self._ids["people"].values()))

    def _manifest(self) -> dict[str, Any]:
        manifest = json.loads(self._read(MANIFEST, LARGEST_MANIFEST).decode("utf-8-sig"))
        if not isinstance(manifest, dict) or not {"format", "embedder"} <= manifest.keys():
            raise ValueError("it states no format")
        if manifest["embedder"] == self._store.network.version:
            self._convert = None
        elif self._convert is None:
            raise FamiliarError("That export is from another network than this store. Import it with the command.")
        if self._checked("format", "count", manifest["format"]) > FORMAT:
            raise FamiliarError("That export is from a newer Familiar. Upgrade Familiar to import it.")
        for later in range(manifest["format"] + 1, FORMAT + 1):
            UPGRADES[later](manifest)
        return manifest

    def _row(self, table: str, given: dict[str, Any]) -> dict[str, Any] | None:
        """As the store holds it, or None if it is left out."""
        try:
            row = {
                name: self._checked(f"{table}.{name}", kind, given.get(name)) for name, kind in TABLES[table].items()
            }
        except _BAD:
            if table not in DERIVED:
                raise
            self._damaged += 1
            return None
        if "crop" not in row:
            return None if "vector" in row and self._convert else row
        landmarks = Landmarks.from_bytes(_unhexed(row["landmarks"]))
        embedding, crop = np.frombuffer(row["vector"], "<f4"), row["crop"] or b""
        view = View(embedding, row["turn"], row["quality"], crop, row["date"], row["track"], landmarks=landmarks)
        if here := self._convert(view) if self._convert else view:
            return row | dict(zip(VIEW.split(", "), to_row(here), strict=True))
        if table == "examples":
            self._ids[table][given["id"]] = None
            self._database.rows("UPDATE people SET kept = 1 WHERE id = ?", row["person"])
            name = self._store.people.name(row["person"])
            log.warning("A picture kept for %s cannot be read by this store's network. Enrol another.", name)
        return None

    def _add(self, table: str, row: dict[str, Any], newest: float) -> object:
        """Returns its id here."""
        database, same = self._database, _SAME.get(table, ["id"])
        identity = "id" if "id" in row else "rowid"
        if TABLES[table].get("id") == "serial":
            del row["id"]
        if row.get("crop") == b"":
            same = [*same, "vector"]
        query = f"SELECT {identity} FROM {table} WHERE rowid <= ? AND " + " AND ".join(f"{c} IS ?" for c in same)
        if table == "people":
            row["key"] = name_key(row["name"])
            query += " AND id NOT IN (SELECT other FROM standing_corrections WHERE kind = 'merge') ORDER BY"
            query += " EXISTS (SELECT 1 FROM listed_people WHERE listed_people.id = people.id) DESC"
        elif table == "strangers":
            query = query.replace("SELECT id", "SELECT coalesce(joined, id)")
        if (here := database.value(query, newest, *(row[column] for column in same))) is not None:
            return here
        statement = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
        added = database.insert(statement, *row.values())
        return row.get("id", added)

    def _checked(self, where: str, kind: str, value: Any) -> Any:
        if value is None and kind.endswith("?"):
            return None
        kind = kind.rstrip("?")
        if kind in TABLES and isinstance(value, int) and value in self._ids[kind]:
            return self._ids[kind][value]
        if kind in TABLES or not is_valid(kind, value, None if self._convert else self._store.network.dimensions):
            raise ValueError(f"it has a bad value for {where}")
        if kind == "vector":
            return np.array(value, "<f4").tobytes()
        if kind == "crop" and not is_whole_jpeg(value := self._read(value, LARGEST_CROP)):
            raise ValueError(f"a picture among its {where.split('.')[0]} is not a small, whole JPEG")
        return clean_name(value) if kind == "name" else value

    def _read(self, name: str, limit: int) -> bytes:
        """Each member once, so that no small archive can fill the disk."""
        member = self._unread.pop(name, None)
        if member is None or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError(f"it lacks {name!r}")
        if member.file_size > limit:
            raise ValueError(f"{name!r} is too large")
        with self._archive.open(member) as file:
            return file.read(member.file_size)


def _unhexed(text: str | None) -> bytes:
    try:
        return bytes.fromhex(text or "")
    except ValueError:
        return b""
