"""The library as one member of an export: a line of JSON for each recording and place. docs/library.md describes it."""

import json
import logging
import zipfile
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from app.errors import FamiliarError
from app.faces.networks import NETWORKS
from app.library.content import THUMBNAIL
from app.library.dates import FARTHEST_DATE, offset_here
from app.library.file import has_library
from app.library.folding import fold
from app.library.library import Library
from app.library.places import Places
from app.library.stored_tracks import unpack
from app.store.database import Database
from app.store.rows import is_whole_jpeg
from app.store.store import Store

log = logging.getLogger(__name__)

FORMAT = 2
MEMBER = "library.jsonl"
LARGEST_NUMBER = 2**63 - 1  # that SQLite holds

# Each table's columns with their types, but for those that only join it to another. Bytes are written in base64.
_Columns = dict[str, Any]
_RECORDING: _Columns = {"digest": str, "date": float, "duration": float | None, "parts": int, "network": str}
_RECORDING |= {"content": str, "sample": str, "orientation": int | None, "width": int, "height": int}
_RECORDING |= {"utc_offset": int, "dated_by": str}
_SHOT: _Columns = {"identity": str, "pixels": int, "thumbnail": bytes}
_DATE: _Columns = {"content": str, "date": float, "utc_offset": int}
_FILE: _Columns = {"path": bytes, "size": int, "modified": int}
_PART: _Columns = {"part": int}
_WHERE: _Columns = {"start": float, "end": float, "x": int, "y": int, "width": int, "height": int}
_TRACK: _Columns = _WHERE | {"mean": bytes, "doubtful": int, "mark": int}
_FACE: _Columns = {"clearest": bytes, "flaw": str | None, "landmarks": bytes | None, "crop": bytes, "path": bytes}
_FOLLOWER: _Columns = {"example_track": int, "example_date": float}
_PLACE: _Columns = {"content": str, "orientation": int | None, **_WHERE, "path": bytes, **_FOLLOWER}


def export_library(store: Store, archive: zipfile.ZipFile) -> None:
    member = zipfile.ZipInfo(MEMBER)
    member.compress_type = zipfile.ZIP_DEFLATED
    if not has_library(store):
        return
    with (
        Library(store) as library,
        library.database.transaction(write=False),
        archive.open(member, "w", force_zip64=True) as file,
    ):
        for line in _lines(library.database):
            file.write(json.dumps(line, default=lambda blob: b64encode(blob).decode()).encode() + b"\n")


def _lines(database: Database) -> Iterator[dict[str, Any]]:
    def read(table: str, columns: _Columns, where: str, key: object) -> list[dict[str, Any]]:
        rows = database.rows(f"SELECT {', '.join(columns)} FROM {table} WHERE {where} = ?", key)
        return [dict(zip(columns, row, strict=True)) for row in rows]

    yield {"format": FORMAT}
    for (recording,) in database.rows("SELECT id FROM recordings ORDER BY id"):
        tracks = read("tracks JOIN faces ON track = id", {"id": int} | _TRACK | _FACE, "recording", recording)
        yield read("recordings", _RECORDING, "id", recording)[0] | {
            "files": read("files", _FILE, "recording", recording),
            "shots": read("shots", _SHOT, "recording", recording),
            "scanned_parts": read("scanned_parts", _PART, "recording", recording),
            "tracks": [track | {"followers": read("followers", _FOLLOWER, "track", track["id"])} for track in tracks],
        }
    for (content,) in database.rows("SELECT DISTINCT content FROM places"):
        yield {"places": read("places", _PLACE, "content", content)}
    for (content,) in database.rows("SELECT content FROM dates"):
        yield {"dates": read("dates", _DATE, "content", content)}


def import_library(store: Store, archive: zipfile.ZipFile) -> None:
    """Call it within the store's transaction, of which it becomes part. A recording that is here keeps its tracks.

    For a store in memory it is only a trial, which holds one recording at a time.
    """
    if MEMBER not in archive.namelist():
        return
    with Library(store, create=True) as library, archive.open(MEMBER) as lines:
        if (format := _checked(json.loads(lines.readline()), {"format": int})["format"]) > FORMAT:
            raise FamiliarError("That export is from a newer Familiar. Upgrade Familiar to import it.")
        if path := library.database.path:
            store.database.join(path)
        adding = _Import(store.database if path else library.database, format)
        for line in lines:
            adding.each([line], adding.add_line)
            if not path:
                library.database.rows("DELETE FROM recordings")
        adding.finish()


class _Import:
    """A damaged item costs only itself."""

    def __init__(self, database: Database, format: int) -> None:
        self._database, self._format, self._damaged = database, format, 0
        self._known: set[int] = set()  # the recordings that were here already

    def each(self, items: list[Any], add: Callable[[Any], object]) -> None:
        for item in items:
            try:
                add(item)
            except ValueError:
                self._damaged += 1

    def add_line(self, line: bytes) -> None:
        if isinstance(given := json.loads(line), dict) and "places" in given:
            self.each(_checked(given, {"places": list})["places"], self._add_place)
        elif isinstance(given, dict) and "dates" in given:
            self.each(_checked(given, {"dates": list})["dates"], self._add_date)
        else:
            self._add_recording(_from_format_1(given) if self._format == 1 else given)

    def finish(self) -> None:
        for recording in self._known:
            Places(self._database).apply(recording, erase=False)
        self._database.rows("DELETE FROM recordings WHERE NOT EXISTS (SELECT 1 FROM files WHERE recording = id)")
        fold(self._database)
        if self._damaged:
            log.warning("Damaged items of the library are left out: %d.", self._damaged)

    def _add_recording(self, given: Any) -> None:
        row, lists = (
            _checked(given, _RECORDING),
            _checked(given, dict.fromkeys(("files", "shots", "scanned_parts", "tracks"), list)),
        )
        if not (0 < row["parts"] <= 1 + (row["duration"] or 0) < 10**7 and row["dated_by"] in ("file", "name", "tags")):
            raise ValueError("a recording has a bad date or length")
        _check_date(row)
        known = self._database.value(
            "SELECT id FROM recordings WHERE digest = ? OR sample = ? AND (orientation IS NULL OR ? IS NULL)",
            *(row["digest"], row["sample"], row["orientation"]),
        )
        recording = known or self._insert("recordings", row)
        self.each(lists["files"], lambda file: self._add_file(recording, _checked(file, _FILE)))
        self.each(lists["shots"], lambda shot: self._add_shot(recording, _checked(shot, _SHOT)))
        if known:
            self._known.add(known)
        else:
            parts = lists["scanned_parts"]
            self.each(parts, lambda part: self._insert("scanned_parts", _checked(part, _PART), recording=recording))
            self.each(lists["tracks"], lambda track: self._add_track(recording, row["network"], track))
        self.each(given.get("places", []) if self._format == 1 else [], self._add_place)

    def _add_file(self, recording: int, file: dict[str, Any]) -> None:
        if not file["path"] or b"\0" in file["path"]:
            raise ValueError("a file has a bad path")
        self._insert("files", file, recording=recording)

    def _add_shot(self, recording: int, shot: dict[str, Any]) -> None:
        if len(shot["thumbnail"]) % THUMBNAIL**2:
            raise ValueError("a recording has a bad thumbnail")
        self._insert("shots", shot, recording=recording)

    def _add_date(self, given: Any) -> None:
        _check_date(date := _checked(given, _DATE))
        self._insert("dates", date)

    def _add_track(self, recording: int, network: str, given: Any) -> None:
        track, face = _checked(given, _TRACK), _checked(given, _FACE)
        followers = _checked(given, {"followers": list})["followers"]
        _check_whereabouts(track | face)
        if network in NETWORKS:  # No other network's embeddings are ever read.
            unpack([track["mean"]], NETWORKS[network]), unpack([face["clearest"]], NETWORKS[network])
        if not (0 < track["mark"] < 2**53 and is_whole_jpeg(face["crop"])):
            raise ValueError("a track has a bad mark or picture")
        added = self._insert("tracks", track, recording=recording)
        self._insert("faces", face, track=added)
        self.each(followers, lambda follower: self._insert("followers", _checked(follower, _FOLLOWER), track=added))

    def _add_place(self, given: Any) -> None:
        _check_whereabouts(place := _checked(given, _PLACE))
        self._insert("places", place)

    def _insert(self, table: str, row: dict[str, Any], **joins: int) -> int:
        columns = row | joins
        statement = f"INSERT OR IGNORE INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        return self._database.insert(statement, *columns.values())


def _from_format_1(given: Any) -> dict[str, Any]:
    """Does to one recording what formats/1-to-2.sql does to the file."""
    old = _checked(given, {"digest": str, "date": float, "files": list, "tracks": list})
    tracks = [track | {"path": ""} if isinstance(track, dict) else {} for track in old["tracks"]]
    places = [
        track | follower | {"content": old["digest"]}
        for track in tracks
        if isinstance(followers := track.get("followers"), list)
        for follower in followers
        if isinstance(follower, dict)
    ]
    added = {"content": old["digest"], "sample": old["digest"], "width": 0, "height": 0, "places": places}
    changes = [_checked(file, _FILE)["modified"] / 1e9 for file in old["files"]]
    date = old["date"] if abs(old["date"]) < FARTHEST_DATE else min(changes, default=0.0)
    dating = {"date": date, "utc_offset": offset_here(date), "dated_by": "file" if date in changes else "tags"}
    return {**given, **added, **dating, "tracks": tracks, "shots": []}


def _check_date(row: dict[str, Any]) -> None:
    if not (abs(row["date"]) < FARTHEST_DATE and abs(row["utc_offset"]) < 86400):
        raise ValueError("a date is bad")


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


def _check_whereabouts(row: dict[str, Any]) -> None:
    box, path = [row[side] for side in ("x", "y", "width", "height")], np.frombuffer(row["path"], "<f4").reshape(-1, 5)
    if not (0 <= row["start"] <= row["end"] < 10**7 and max(map(abs, box)) < 2**31 and np.isfinite(path).all()):
        raise ValueError("a face has a bad time or box")
