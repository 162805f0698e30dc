"""The files that the library lists, and how far each has been scanned."""

import math
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal, TypeAlias, get_args

import numpy as np

from app.errors import NotFoundError
from app.learn.arrays import Floats, Integers
from app.library.content import SAMPLED_WHOLE, Content
from app.library.dates import DatedBy, local_date, offset_here, offset_of
from app.library.places import FORGOTTEN
from app.store.database import Database

PART = 30  # seconds scanned in one go. Shorter parts lose less to a kill, but each begins with a seek and cuts tracks.
# Each recording's date, with its offset and where it comes from. The user's goes first.
_DATED = (
    "(SELECT id, network, parts, problem, duration, coalesce(dates.date, recordings.date) AS date, "
    "coalesce(dates.utc_offset, recordings.utc_offset) AS utc_offset, iif(dates.date IS NULL, dated_by, 'user') "
    "AS dated_by FROM recordings LEFT JOIN dates USING (content)) AS recordings"
)

State: TypeAlias = Literal["scanned", "unfinished", "outdated", "changed", "missing", "unreadable"]


@dataclass(frozen=True)
class Stamp:
    """While it stays the same, a file is taken to be unchanged."""

    size: int
    modified: int  # nanoseconds since 1970

    @classmethod
    def of(cls, path: Path) -> "Stamp | None":
        try:
            status = path.stat()
        except OSError:
            return None
        return cls(status.st_size, min(status.st_mtime_ns, 2**63 - 1))


@dataclass(frozen=True)
class Probe:
    """What is known of a video or photo before it is scanned."""

    content: Content
    date: float | None  # when its own tags say that it was shot, in seconds since 1970
    duration: float | None  # 0 for a photo; None if the video does not say
    sample: str = ""


@dataclass(frozen=True)
class Recording:
    """The content of a video or photo, at the best of the paths that hold it."""

    id: int
    path: Path
    date: float  # when it was shot, in seconds since 1970
    duration: float | None  # 0 for a photo
    missing: bool
    utc_offset: int  # seconds, where it was shot
    dated_by: DatedBy

    @property
    def local_date(self) -> datetime:
        return local_date(self.date, self.utc_offset)


@dataclass(frozen=True)
class Entry:
    """One file, as the user sees it listed."""

    path: Path
    state: State  # outdated: scanned by another network than the store's
    problem: str | None
    date: float | None
    duration: float | None
    tracks: int
    utc_offset: int | None
    dated_by: DatedBy | None

    @property
    def local_date(self) -> datetime | None:
        return None if self.date is None else local_date(self.date, self.utc_offset or 0)


@dataclass(frozen=True)
class Part:
    """A stretch of a video, or a photo, that waits to be scanned."""

    recording: int
    number: int
    count: int  # of the recording's parts
    duration: float | None  # of the recording
    path: Path
    stamp: Stamp

    @property
    def start(self) -> float:
        return self.number * (self.duration or 0) / self.count

    @property
    def end(self) -> float | None:
        """The last part goes on to the end, whatever the header says."""
        return None if self.number + 1 == self.count else (self.number + 1) * (self.duration or 0) / self.count


class Catalogue:
    """Paths lead to recordings by their content, so that moving or copying a file costs no second scan."""

    def __init__(self, database: Database, network: str) -> None:
        self._database, self._network = database, network

    def stamps(self) -> dict[Path, Stamp]:
        """Of the files that could be read, as they were then."""
        rows = self._database.rows("SELECT path, size, modified FROM files WHERE recording IS NOT NULL")
        return {_path(path): Stamp(size, modified) for path, size, modified in rows}

    def paths(self) -> list[Path]:
        return [_path(path) for (path,) in self._database.rows("SELECT path FROM files ORDER BY path")]

    def put_known(self, path: Path, stamp: Stamp, sample: str) -> bool:
        """Lists a file by its sample alone, if that is enough to tell its recording. Returns whether it was."""
        database = self._database
        with database.transaction():
            known = database.value(
                "SELECT id FROM recordings JOIN files ON recording = id WHERE sample = ? AND (? OR modified = ? "
                "OR orientation IS NULL AND NOT ?)",  # Format 1 kept no other digest by which to know a copy.
                *(sample, stamp.size <= SAMPLED_WHOLE, stamp.modified, self.recording_at(path) is not None),
            )
            if known:
                self._list(path, stamp, known, None)
        return known is not None

    def put(self, path: Path, stamp: Stamp, probe: Probe) -> None:
        database, content = self._database, probe.content
        parts = min(math.ceil((probe.duration or 1) / PART), content.frames or math.inf)
        date = stamp.modified / 1e9 if probe.date is None else probe.date
        digest, dated_by = f"{content.digest}/{content.orientation}", "file" if probe.date is None else "tags"
        with database.transaction():
            recording = database.value("SELECT id FROM recordings WHERE digest = ?", digest) or database.insert(
                "INSERT INTO recordings (digest, date, utc_offset, dated_by, duration, parts, network, content, "
                "orientation, width, height) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                *(digest, date, offset_here(date), dated_by, probe.duration, parts, self._network),
                *(content.digest, content.orientation, *content.size),
            )
            self._inherit_places(path, recording, probe)
            self._inherit_date(path, content)
            database.rows("UPDATE recordings SET sample = ? WHERE id = ?", probe.sample, recording)
            self._list(path, stamp, recording, None)
            self.put_shot(path, content)

    def put_shot(self, path: Path, content: Content) -> None:
        self._database.rows(
            "INSERT OR IGNORE INTO shots SELECT recording, ?, ?, NULL, ? FROM files WHERE path = ? AND recording",
            *(content.digest, math.prod(content.size), content.thumbnail, bytes(path)),
        )

    def has_shot(self, path: Path) -> bool:
        """Format 1 kept none."""
        return bool(
            self._database.value("SELECT 1 FROM shots JOIN files USING (recording) WHERE path = ?", bytes(path))
        )

    def originals(self) -> dict[int, int]:
        """By each copy, the scanned recording that stands for it. A copy stands in for an original that is missing."""
        rows = self._database.rows(
            "SELECT recording, id FROM shots JOIN recordings ON id = original WHERE network = ? "
            "AND parts = (SELECT count(*) FROM scanned_parts WHERE scanned_parts.recording = id) ORDER BY pixels",
            self._network,
        )
        away = {each.id for each in self.recordings(of for _, of in rows).values() if each.missing}
        copies = self.recordings(copy for copy, of in rows if of in away)
        stand_ins = {of: copy for copy, of in rows if copy in copies and not copies[copy].missing}
        return {copy: stand_ins.get(of, of) for copy, of in rows if copy != stand_ins.get(of)} | stand_ins

    def sidecars(self) -> dict[Path, str | None]:
        """What `put_tags` was last told of each file's."""
        return {_path(path): stamps for path, stamps in self._database.rows("SELECT path, sidecars FROM files")}

    def put_tags(
        self, path: Path, sidecars: str, date: tuple[datetime, DatedBy] | None, live_photo: str | None
    ) -> None:
        """A copy that has lost its tags or its name takes no date from the recording."""
        database, recording, ranks = self._database, self.recording_at(path), get_args(DatedBy)
        with database.transaction():
            database.rows("UPDATE files SET sidecars = ? WHERE path = ?", sidecars, bytes(path))
            database.rows(
                "UPDATE shots SET identity = coalesce(?, identity) WHERE recording = ?", live_photo, recording
            )
            before = database.value("SELECT dated_by FROM recordings WHERE id = ?", recording)
            if date and before in ranks[: ranks.index(date[1]) + 1]:
                statement = "UPDATE recordings SET date = ?, utc_offset = ?, dated_by = ? WHERE id = ?"
                database.rows(statement, date[0].timestamp(), offset_of(date[0]), date[1], recording)

    def set_date(self, paths: Iterable[Path], date: datetime | None) -> int:
        """The user's word, or with None its end. Returns for how many of the files it holds."""
        database, query = self._database, "SELECT content FROM recordings JOIN files ON recording = id WHERE path = ?"
        with database.transaction():
            contents = [row for path in paths for row in database.rows(query, bytes(path))]
            database.run_for_each("DELETE FROM dates WHERE content = ?", contents)
            if date:
                rows = [(*content, date.timestamp(), offset_of(date)) for content in set(contents)]
                database.run_for_each("INSERT INTO dates VALUES (?, ?, ?)", rows)
        return len(contents)

    def _inherit_date(self, path: Path, content: Content) -> None:
        """Format 1's content was a sample, which an edit of the file's tags changes."""
        self._database.rows(
            "INSERT OR IGNORE INTO dates SELECT ?1, dates.date, dates.utc_offset FROM dates JOIN recordings "
            "USING (content) JOIN shots ON recording = id WHERE id = ?2 AND (identity = ?1 OR thumbnail = ?3)",
            *(content.digest, self.recording_at(path), content.thumbnail or None),
        )

    def _inherit_places(self, path: Path, recording: int, probe: Probe) -> None:
        """Places from format 1 go by a sample, which an edit of the tags changes.

        It may be another picture that now has the path, so an answer passes on only if the date is still the same.
        """
        columns = "start, end, x, y, {0}width, {0}height, path, example_track, example_date"
        self._database.rows(
            f"INSERT OR IGNORE INTO places (content, {columns.format('')}) SELECT ?1, {columns.format('places.')} "
            "FROM recordings JOIN places ON places.content = sample "
            "WHERE id = ?2 OR id = ?3 AND (example_track = ?4 OR date = ?5)",
            *(probe.content.digest, recording, self.recording_at(path), FORGOTTEN, probe.date),
        )

    def put_unreadable(self, path: Path, stamp: Stamp, problem: str) -> None:
        """What was scanned at that path stays: the fault may be a disk's or a permission's, and pass."""
        if not self.recording_at(path):
            self._list(path, stamp, None, storable(problem))

    def remove(self, paths: Iterable[Path]) -> None:
        """A recording goes, with its tracks, when no path leads to it any more."""
        unlisted = "FROM recordings WHERE NOT EXISTS (SELECT 1 FROM files WHERE recording = id)"
        with self._database.transaction():
            self._unlist(paths)
            if self._database.value(f"SELECT 1 {unlisted}"):
                with self._database.change():
                    self._database.rows(f"DELETE {unlisted}")

    def waiting(self, paths: set[Path]) -> list[Part]:
        """The parts of these files that the store's network has yet to scan."""
        rows = self._database.rows(
            "SELECT id, parts, duration, path, size, modified, (SELECT group_concat(part) FROM scanned_parts "
            "WHERE recording = id AND network = ?) FROM recordings JOIN files ON recording = id ORDER BY path",
            self._network,
        )
        parts: dict[tuple[int, int], Part] = {}
        for recording, count, duration, path, size, modified, scanned in rows:
            left = set(range(count)) - set(map(int, scanned.split(",") if scanned else ()))
            for number in sorted(left) if left and _path(path) in paths else ():
                parts[recording, number] = Part(recording, number, count, duration, _path(path), Stamp(size, modified))
        return list(parts.values())

    def tick_off(self, part: Part, reached: float) -> bool:
        """Call it in the transaction that adds the part's tracks. False if another process has seen to the part."""
        database, recording = self._database, part.recording
        if (network := database.value("SELECT network FROM recordings WHERE id = ?", recording)) is None:
            return False
        if network != self._network:
            self.clear([recording])
        if database.value("SELECT 1 FROM scanned_parts WHERE recording = ? AND part = ?", recording, part.number):
            return False
        database.rows("INSERT INTO scanned_parts VALUES (?, ?)", recording, part.number)
        database.rows(
            "UPDATE recordings SET duration = coalesce(duration, ?), problem = NULL WHERE id = ? AND parts = 1",
            *(reached, recording),
        )
        return True

    def note(self, recording: int, problem: str) -> None:
        self._database.rows("UPDATE recordings SET problem = ? WHERE id = ?", storable(problem), recording)

    def clear(self, recordings: Iterable[int]) -> None:
        """Drops what was scanned of them."""
        for recording in recordings:
            self._database.rows("DELETE FROM tracks WHERE recording = ?", recording)
            self._database.rows("DELETE FROM scanned_parts WHERE recording = ?", recording)
            self._database.rows("UPDATE recordings SET network = ? WHERE id = ?", self._network, recording)

    def outdated(self) -> dict[int, str]:
        """The recordings that another network scanned, each with that network's version."""
        return dict(self._database.rows("SELECT id, network FROM recordings WHERE network != ?", self._network))

    def unfinished(self) -> int:
        """The number of recordings that no network has scanned to the end, though nothing stands in the way."""
        scanned = "SELECT count(*) FROM scanned_parts WHERE recording = id"
        return int(
            self._database.value(f"SELECT count(*) FROM recordings WHERE problem IS NULL AND parts > ({scanned})")
        )

    def recording_at(self, path: Path) -> int | None:
        recording: int | None = self._database.value("SELECT recording FROM files WHERE path = ?", bytes(path))
        return recording

    def entries(self) -> list[Entry]:
        rows = self._database.rows(
            "SELECT path, size, modified, network, parts > (SELECT count(*) FROM scanned_parts WHERE recording = "
            "recordings.id), coalesce(files.problem, recordings.problem), date, duration, (SELECT count(*) FROM tracks "
            "WHERE recording = recordings.id), utc_offset, dated_by "
            f"FROM files LEFT JOIN {_DATED} ON recording = id ORDER BY path"
        )
        return [
            Entry(_path(path), self._state(_path(path), Stamp(size, modified), network, left, problem), problem, *rest)
            for path, size, modified, network, left, problem, *rest in rows
        ]

    def recordings(self, ids: Iterable[int]) -> dict[int, Recording]:
        """A file that has changed may show other people now, and counts as missing."""
        rows = self._database.rows(
            "SELECT id, path, size, modified, date, duration, utc_offset, dated_by "
            f"FROM {_DATED} JOIN files ON recording = id "
            f"WHERE id IN ({', '.join(map(str, map(int, ids)))}) ORDER BY path"
        )
        found: dict[int, Recording] = {}
        for recording, stored, size, modified, date, duration, *dating in rows:
            if recording not in found or found[recording].missing:
                missing = Stamp.of(path := _path(stored)) != Stamp(size, modified)
                found[recording] = Recording(recording, path, date, duration, missing, *dating)
        return found

    def ranks_and_dates(self, recordings: Integers) -> tuple[Integers, Floats]:
        """Each one's place among all by date, or -1 if it is no longer listed, and its date by its own clock."""
        rows = self._database.rows(
            f"SELECT id, date + utc_offset FROM {_DATED} JOIN files ON recording = id GROUP BY id ORDER BY 2, min(path)"
        )
        places = {recording: (rank, date) for rank, (recording, date) in enumerate(rows)}
        distinct, which = np.unique(recordings, return_inverse=True)
        found = np.array([places.get(recording, (-1, 0)) for recording in distinct.tolist()]).reshape(-1, 2)[which]
        return found[:, 0].astype(int), found[:, 1]

    def recording(self, recording: int) -> Recording:
        if found := self.recordings([recording]):
            return found[recording]
        raise NotFoundError("That file is not in the library, or no longer is.")

    def _state(self, path: Path, stamp: Stamp, network: str | None, unfinished: bool, problem: str | None) -> State:
        if (now := Stamp.of(path)) != stamp:
            return "changed" if now else "missing"
        if network != self._network:
            return "outdated" if network else "unreadable"
        if unfinished:
            return "unreadable" if problem else "unfinished"
        return "scanned"

    def _list(self, path: Path, stamp: Stamp, recording: int | None, problem: str | None) -> None:
        """If the file was moved here, its old path goes. That of an original on an unplugged disk stays."""
        database, inode = self._database, _inode(path)
        earlier = database.rows("SELECT path FROM files WHERE recording = ? AND inode = ?", recording, inode)
        self._unlist(old for (stored,) in earlier if _was_moved(old := _path(stored), path))
        database.rows(
            "INSERT OR REPLACE INTO files (path, size, modified, recording, problem, inode) VALUES (?, ?, ?, ?, ?, ?)",
            *(bytes(path), stamp.size, stamp.modified, recording, problem, inode),
        )

    def _unlist(self, paths: Iterable[Path]) -> None:
        self._database.run_for_each("DELETE FROM files WHERE path = ?", [(bytes(path),) for path in paths])


def storable(text: str) -> str:
    """A file's name need not be valid Unicode, which SQLite and JSON insist on."""
    return text.encode(errors="replace").decode()


def _inode(path: Path) -> str | None:
    with suppress(OSError):
        return str(path.stat().st_ino)
    return None


def _was_moved(old: Path, new: Path) -> bool:
    """For two paths with one inode, which two disks may each have. An unplugged disk leaves no folder on it behind."""
    with suppress(OSError, StopIteration):
        return not old.exists() and next(filter(Path.exists, old.parents)).stat().st_dev == new.stat().st_dev
    return False


def _path(stored: bytes) -> Path:
    return Path(os.fsdecode(stored))
