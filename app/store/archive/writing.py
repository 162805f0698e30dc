"""Writing an export."""

import json
import logging
import os
import zipfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from app.errors import FamiliarError
from app.store.archive.reading import More, import_store
from app.store.archive.tables import FORMAT, MANIFEST, SETTINGS, TABLES, is_valid
from app.store.rows import is_intact, is_whole_jpeg
from app.store.store import Store

log = logging.getLogger(__name__)

# What was undone stays behind, and a move or a merge goes as its result.
_SOURCES = {
    "people": "(SELECT * FROM people WHERE id IN (SELECT person FROM said_examples) UNION SELECT * FROM listed_people)",
    "corrections": "(SELECT * FROM standing_corrections WHERE other IS NULL)",
    "examples": "said_examples",
    "strangers": "(SELECT id, first_seen, hint, suggestion, dismissed, {named} FROM strangers WHERE joined IS NULL)",
    "visits": "(SELECT id, source, stranger, start, end, {named} FROM visits)",
}
_NAMED = (  # A photo that a merge found twice stays behind, so the name that it gave is written out.
    "named_by, coalesce(person, "
    "(SELECT person FROM name_givers WHERE id = named_by AND id NOT IN (SELECT id FROM said_examples))) AS person"
)
_CALLED = {"node_faces": "learned views", "stranger_faces": "unknown faces", "examples": "pictures of references"}


def export_store(store: Store, path: Path, write_more: More | None = None, read_more: More | None = None) -> None:
    """Only its owner may read the file. `write_more` may add members, which `read_more` imports in the trial."""
    try:
        path.touch(mode=0o600)
        with path.open("wb") as file:
            with zipfile.ZipFile(file, "w") as archive, store.database.transaction(write=False):
                _Export(store, archive).run()
                if write_more:
                    write_more(store, archive)
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise FamiliarError(f"Cannot write {path.name}: {error.strerror}. Choose another place.") from error
    _try_importing(store, path, read_more)  # It may be about to replace the only backup.


def _try_importing(store: Store, path: Path, read_more: More | None) -> None:
    with Store(None, lambda: store.network) as trial:
        try:
            import_store(trial, path, read_more=read_more)
        except FamiliarError as error:
            raise FamiliarError(
                f"The export would not import again ({error.__cause__ or error}), so it was not written.",
                "Copy the store's folder as a backup instead.",
            ) from error


class _Export:
    def __init__(self, store: Store, archive: zipfile.ZipFile) -> None:
        self._database, self._dimensions, self._archive = store.database, store.network.dimensions, archive
        self._written: dict[str, set[object]] = defaultdict(set)  # ids, by table
        self._damaged: Counter[str] = Counter()

    def run(self) -> None:
        database = self._database
        manifest: dict[str, Any] = {"format": FORMAT, "embedder": database.setting("embedder", None)}
        manifest["settings"] = {key: database.setting(key, None) for key in SETTINGS}
        for table, columns in TABLES.items():
            names = [*columns, "checksum"] if "crop" in columns else list(columns)
            source = _SOURCES.get(table, table).format(named=_NAMED)
            rows = database.rows(f"SELECT {', '.join(names)} FROM {source} ORDER BY 1")
            packed = (self._packed(table, dict(zip(names, row, strict=True))) for row in rows)
            manifest[table] = [row for row in packed if row]
        self._archive.writestr(MANIFEST, json.dumps(manifest, ensure_ascii=False), zipfile.ZIP_DEFLATED)
        for table, count in self._damaged.items():
            log.warning("Damaged %s are left out of the export: %d.", _CALLED.get(table, table), count)

    def _packed(self, table: str, row: dict[str, Any]) -> dict[str, Any] | None:
        """None for a row that is damaged, or is part of one that stays behind."""
        crop, checksum = row.get("crop"), row.pop("checksum", None)
        if isinstance(vector := row.get("vector"), bytes) and len(vector) % 4 == 0:
            row["vector"] = np.frombuffer(vector, "<f4").tolist()
        if "crop" in row:
            row["crop"] = f"{table}/{row['id']}.jpg" if crop else None
            row["landmarks"] = row["landmarks"].hex() if isinstance(row["landmarks"], bytes) else None
        if crop and not (is_intact(crop, checksum) and is_whole_jpeg(crop)):
            self._damaged[table] += 1
            if table != "examples":  # whose vector is the user's word, and still names the person
                return None
            row["crop"] = None
        for column, kind in TABLES[table].items():
            optional, kind = kind.endswith("?"), kind.rstrip("?")
            if kind in TABLES and row[column] not in self._written[kind]:
                if not optional:
                    return None
                row[column] = None
            elif not (
                kind in TABLES or (optional and row[column] is None) or is_valid(kind, row[column], self._dimensions)
            ):
                self._damaged[table] += 1
                return None
        if crop and row["crop"]:
            self._archive.writestr(row["crop"], crop)
        self._written[table].add(row.get("id"))
        return row
