"""The library as one member of an export: a line of JSON for each recording. docs/library.md describes it."""

import json
import os
import zipfile
from base64 import b64decode, b64encode
from collections.abc import Iterator
from typing import Any

from app.errors import FamiliarError
from app.faces.networks import NETWORKS
from app.library.library import Library
from app.library.stored_tracks import unpack
from app.store.database import Database
from app.store.rows import is_whole_jpeg
from app.store.store import Store

FORMAT = 1
MEMBER = "library.jsonl"
LARGEST_NUMBER = 2**63 - 1  # that SQLite holds

# Each table's columns with their types, but for those that only join it to another. Bytes are written in base64.
_Columns = dict[str, Any]
_RECORDING: _Columns = {"digest": str, "date": float, "duration": float | None, "parts": int, "network": str}
_FILE: _Columns = {"path": bytes, "size": int, "modified": int}
_PART: _Columns = {"part": int}
_TRACK: _Columns = {"start": float, "end": float, "mean": bytes}
_TRACK |= dict.fromkeys(("x", "y", "width", "height", "doubtful", "mark"), int)
_FACE: _Columns = {"clearest": bytes, "flaw": str | None, "landmarks": bytes | None, "crop": bytes}
_FOLLOWER: _Columns = {"example_track": int, "example_date": float}


def export_library(store: Store, archive: zipfile.ZipFile) -> None:
    member = zipfile.ZipInfo(MEMBER)
    member.compress_type = zipfile.ZIP_DEFLATED
    with Library(store) as library, library.database.transaction(write=False):
        if not library.catalogue.paths():
            return
        with archive.open(member, "w", force_zip64=True) as file:
            for line in _lines(library.database):
                file.write(json.dumps(line, default=lambda blob: b64encode(blob).decode()).encode() + b"\n")


def _lines(database: Database) -> Iterator[dict[str, Any]]:
    def read(table: str, columns: _Columns, where: str, key: int) -> list[dict[str, Any]]:
        rows = database.rows(f"SELECT {', '.join(columns)} FROM {table} WHERE {where} = ?", key)
        return [dict(zip(columns, row, strict=True)) for row in rows]

    yield {"format": FORMAT}
    for (recording,) in database.rows("SELECT id FROM recordings ORDER BY id"):
        tracks = read("tracks JOIN faces ON track = id", {"id": int} | _TRACK | _FACE, "recording", recording)
        yield read("recordings", _RECORDING, "id", recording)[0] | {
            "files": read("files", _FILE, "recording", recording),
            "scanned_parts": read("scanned_parts", _PART, "recording", recording),
            "tracks": [track | {"followers": read("followers", _FOLLOWER, "track", track["id"])} for track in tracks],
        }


def import_library(store: Store, archive: zipfile.ZipFile) -> None:
    """Adds all of it or none. A recording that is here already keeps its tracks. Raises ValueError for damage."""
    if MEMBER not in archive.namelist():
        return
    with Library(store, create=True) as library, archive.open(MEMBER) as lines, library.database.change():
        if _checked(json.loads(lines.readline()), {"format": int})["format"] > FORMAT:
            raise FamiliarError("That export is from a newer Familiar. Upgrade Familiar to import it.")
        for line in lines:
            _import_recording(library.database, json.loads(line))
        library.catalogue.remove([])


def _import_recording(database: Database, given: Any) -> None:
    def insert(table: str, row: dict[str, Any], **joins: int) -> int:
        columns = row | joins
        statement = f"INSERT OR IGNORE INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        return database.insert(statement, *columns.values())

    row = _checked(given, _RECORDING | dict.fromkeys(("files", "scanned_parts", "tracks"), list))
    if not (0 < row["parts"] <= 1 + (row["duration"] or 0) < 10**7 and abs(row["date"]) < 10**11):
        raise ValueError("a recording has a bad date or length")
    known = database.value("SELECT id FROM recordings WHERE digest = ?", row["digest"])
    recording = known or insert("recordings", _checked(given, _RECORDING))
    for file in row["files"]:
        if b"\0" in (file := _checked(file, _FILE))["path"] or not os.fsdecode(file["path"]):
            raise ValueError("a file has a bad path")
        insert("files", file, recording=recording)
    for part in [] if known else row["scanned_parts"]:
        insert("scanned_parts", _checked(part, _PART), recording=recording)
    marks = dict(database.rows("SELECT mark, id FROM tracks WHERE recording = ?", recording))
    for each in row["tracks"]:
        track, face = _checked(each, _TRACK), _checked(each, _FACE)
        if not known:
            _check_track(track, face, row["network"])
            marks[track["mark"]] = insert("tracks", track, recording=recording)
            insert("faces", face, track=marks[track["mark"]])
        for follower in _checked(each, {"followers": list})["followers"] if track["mark"] in marks else []:
            insert("followers", _checked(follower, _FOLLOWER), track=marks[track["mark"]])


def _checked(given: Any, columns: _Columns) -> dict[str, Any]:
    row = {}
    for column, kind in columns.items():
        value = given.get(column) if isinstance(given, dict) else None
        if isinstance(value, str) and isinstance(b"", kind):
            value = b64decode(value, validate=True)
        if not isinstance(value, kind) or (isinstance(value, int | float) and not abs(value) <= LARGEST_NUMBER):
            raise ValueError(f"its library has a bad value for {column}")
        row[column] = value
    return row


def _check_track(track: dict[str, Any], face: dict[str, Any], network: str) -> None:
    if network in NETWORKS:  # No other network's embeddings are ever read.
        unpack([track["mean"]], NETWORKS[network]), unpack([face["clearest"]], NETWORKS[network])
    box = (track[side] for side in ("x", "y", "width", "height"))
    if not (0 <= track["start"] <= track["end"] < 10**7 and 0 < track["mark"] < 2**53 and max(map(abs, box)) < 2**31):
        raise ValueError("a track has a bad time or box")
    if not is_whole_jpeg(face["crop"]):
        raise ValueError("a track's face is not a small JPEG")
