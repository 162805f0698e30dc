"""A whole store as one ZIP file. docs/store.md describes the format."""

import io
import json
import math
import os
import tempfile
import warnings
import zipfile
import zlib
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from filelock import Timeout

from app.errors import FamiliarError
from app.faces.view import DIMENSIONS
from app.learn.live.learner import MOST_CENTROIDS
from app.store.database import Database
from app.store.names import BadNameError, clean_name, name_key
from app.store.schema import LARGEST_COMPONENT
from app.store.store import Store

FORMAT = 1
MANIFEST = "familiar.json"
LARGEST_MANIFEST, LARGEST_CROP = 256 * 2**20, 2**20  # bytes
MOST_INFLATED = 40  # times the archive's size; a real one unpacks to under 10
WIDEST_CROP = 1024  # pixels

# Each table's columns, with their kinds. A table's name is a reference to one of its rows, and ? allows null.
_VIEW = {"vector": "vector", "turn": "share", "quality": "share", "track": "whole?", "date": "date", "crop": "crop"}
TABLES = {
    "people": {"id": "serial", "name": "name"},
    "corrections": {"id": "serial", "kind": "kind", "person": "people?", "date": "date"},
    "examples": {"id": "serial", "person": "people", "veto": "flag", "correction": "corrections?", **_VIEW},
    "strangers": {"id": "serial", "first_seen": "date", "last_seen": "date", "visits": "whole"}
    | {"suggestion": "people?", "settled": "corrections?"},
    "stranger_faces": {"id": "serial", "stranger": "strangers", **_VIEW},
    "visits": {"id": "text", "source": "text", "person": "people?", "stranger": "strangers?"}
    | {"named_by": "corrections?", "start": "date", "end": "date"},
    "nodes": {"id": "whole", "multiplicity": "count", "used": "whole", "rival": "people?"},
    "node_faces": {"id": "nodes", "source": "text", **_VIEW},
    "links": {"a": "nodes", "b": "nodes", "weight": "weight", "track": "whole"},
}
# The columns by which a row is known to be in the store already, so that importing twice adds nothing.
_SAME = {
    "people": ["key"],
    "corrections": ["kind", "person", "date"],
    "examples": ["person", "veto", "crop"],
    "strangers": ["first_seen"],
    "stranger_faces": ["stranger", "crop"],
    "links": ["a", "b"],
}
_SETTINGS = ("keep_strangers", "keep_history")
_WHOLE_NUMBERS = {"whole": (0, 2**53), "serial": (0, 2**53), "count": (1, 2**53), "flag": (0, 1)}
_NUMBERS = {"share": (0, 1), "date": (0, 10**11), "weight": (0, 10**6), "days": (0, 10**308)}


def export_store(store: Store, path: Path) -> None:
    """The file appears whole or not at all, and only its owner may read it."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            draft = Path(scratch, "draft")
            draft.touch(mode=0o600)
            with draft.open("wb") as file:
                with zipfile.ZipFile(file, "w") as archive, store.database.transaction(write=False):
                    _write(store.database, archive)
                file.flush()
                os.fsync(file.fileno())  # It may be about to replace the only backup.
            draft.replace(path)
    except OSError as error:
        raise FamiliarError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error


def _write(database: Database, archive: zipfile.ZipFile) -> None:
    manifest: dict[str, Any] = {"format": FORMAT, "embedder": database.setting("embedder", None)}
    manifest["settings"] = {key: database.setting(key, None) for key in _SETTINGS}
    for table, columns in TABLES.items():
        rows = database.rows(f"SELECT {', '.join(columns)} FROM {table} ORDER BY rowid")
        manifest[table] = [_packed(archive, table, dict(zip(columns, row, strict=True))) for row in rows]
    archive.writestr(MANIFEST, json.dumps(manifest, ensure_ascii=False), zipfile.ZIP_DEFLATED)


def _packed(archive: zipfile.ZipFile, table: str, row: dict[str, Any]) -> dict[str, Any]:
    if "crop" not in row:
        return row
    archive.writestr(member := f"{table}/{row['id']}.jpg", row["crop"])
    return row | {"crop": member, "vector": np.frombuffer(row["vector"], "<f4").tolist()}


def import_store(store: Store, path: Path) -> int:
    """Adds all of it or none. People of the same name become one. Returns the number of people in the archive."""
    try:
        with zipfile.ZipFile(path) as archive, store.lease(), store.database.change():
            if sum(member.file_size for member in archive.infolist()) > MOST_INFLATED * path.stat().st_size:
                raise ValueError("it unpacks to far more than a real one does")
            people = _Import(store, archive).run()
            store.graph.trim(MOST_CENTROIDS)
            return people
    except Timeout:
        raise FamiliarError("Familiar is running on this store. Stop it, and import again.") from None
    except OSError as error:
        raise FamiliarError(f"Cannot import {path}: {error.strerror or error}. Nothing was changed.") from error
    except (ValueError, BadNameError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise FamiliarError(
            f"{path} is damaged or is no export of Familiar ({error}). Nothing was changed. Export it again."
        ) from error


class _Import:
    """Members are read into memory by name, and never written to a path."""

    def __init__(self, store: Store, archive: zipfile.ZipFile) -> None:
        self._database, self._embedder, self._archive = store.database, store.network.version, archive
        self._unread = {member.filename: member for member in archive.infolist()}
        self._ids: dict[str, dict[object, object]] = defaultdict(dict)  # table -> id in the archive -> id here

    def run(self) -> int:
        manifest = json.loads(self._read(MANIFEST, LARGEST_MANIFEST).decode("utf-8-sig"))
        if not isinstance(manifest, dict) or not {"format", "embedder"} <= manifest.keys():
            raise ValueError("it states no format")
        if self._checked("format", "count", manifest["format"]) > FORMAT or manifest["embedder"] != self._embedder:
            raise FamiliarError("That export is from a newer Familiar. Upgrade Familiar to import it.")
        # Another household's shorter periods must not erase this one's history.
        is_new = not any(self._database.value(f"SELECT 1 FROM {table} LIMIT 1") for table in TABLES)
        for table in TABLES:
            if not isinstance(rows := manifest.get(table), list) or not all(isinstance(row, dict) for row in rows):
                raise ValueError(f"it has no list of {table}")
            self._add(table, rows)
        for key in _SETTINGS:
            days = manifest["settings"].get(key) if isinstance(manifest.get("settings"), dict) else None
            if is_new and days is not None and self._database.setting(key, None) is None:
                self._database.set(key, float(self._checked(key, "days", days)))
        return len(manifest["people"])

    def _add(self, table: str, rows: list[dict[str, Any]]) -> None:
        database, columns, same = self._database, TABLES[table], _SAME.get(table, ["id"])
        identity = "id" if "id" in columns else "rowid"
        # Two rows of one archive may rightly agree in those columns, unless they are its key.
        newest = database.value(f"SELECT max(rowid) FROM {table}") or 0 if table == "strangers" else math.inf
        query = f"SELECT {identity} FROM {table} WHERE rowid <= ? AND " + " AND ".join(f"{c} IS ?" for c in same)
        for given in rows:
            row = {name: self._checked(f"{table}.{name}", kind, given.get(name)) for name, kind in columns.items()}
            if columns.get("id") == "serial":
                del row["id"]
            if table == "people":
                row["key"] = name_key(row["name"])
            here = database.value(query, newest, *(row[column] for column in same))
            if here is None:
                statement = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})"
                added = database.insert(statement, *row.values())
                here = row.get("id", added)
            self._ids[table][given.get("id") if "id" in columns else None] = here

    def _checked(self, where: str, kind: str, value: Any) -> Any:
        if value is None and kind.endswith("?"):
            return None
        kind = kind.rstrip("?")
        if kind in TABLES and isinstance(value, int) and value in self._ids[kind]:
            return self._ids[kind][value]
        if limits := _NUMBERS.get(kind) or _WHOLE_NUMBERS.get(kind):
            if isinstance(value, int | float if kind in _NUMBERS else int) and limits[0] <= value <= limits[1]:
                return value
        elif kind == "vector" and isinstance(value, list) and len(value) == DIMENSIONS:
            if all(isinstance(number, int | float) and abs(number) <= LARGEST_COMPONENT for number in value):
                return np.array(value, "<f4").tobytes()
        elif isinstance(value, str) and len(value.encode()) <= 4096:
            if kind == "text" or (kind == "kind" and value in ("confirm", "reject", "ignore")):
                return value
            if kind in ("name", "crop"):
                return clean_name(value) if kind == "name" else self._crop(value)
        raise ValueError(f"it has a bad value for {where}")

    def _crop(self, name: str) -> bytes:
        from PIL import Image

        content = self._read(name, LARGEST_CROP)
        with suppress(OSError, Image.DecompressionBombError), warnings.catch_warnings(action="ignore"):
            if max((image := Image.open(io.BytesIO(content), formats=["JPEG"])).size) <= WIDEST_CROP:
                image.load()
                return content
        raise ValueError(f"{name!r} is not a small, whole JPEG")

    def _read(self, name: str, limit: int) -> bytes:
        """Each member once, so that no small archive can fill the disk."""
        member = self._unread.pop(name, None)
        if member is None or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError(f"it lacks {name!r}")
        if member.file_size > limit:
            raise ValueError(f"{name!r} is too large")
        with self._archive.open(member) as file:
            return file.read(member.file_size)
