"""The SQLite file: opening it, transactions, and turning its failures into messages."""

import os
import re
import sqlite3
import uuid
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from app.errors import FamiliarError

FILE_NAME = "familiar.db"
PATIENCE = 30  # seconds to wait for another process's transaction

_CANNOT_WRITE = {
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_BUSY,
}


class CannotWriteError(FamiliarError):
    """The disk is full or read-only. What was stored before is whole."""


@dataclass(frozen=True)
class Layout:
    """One kind of SQLite file in the store's folder."""

    file_name: str
    application_id: int
    format: int
    schema: str
    find_damage: Callable[["Database"], str | None]  # at each opening
    cure: str  # for a damaged file
    is_small: bool = False  # so each opening checks all its pages, and an upgrade is tried on a copy first
    steps: Mapping[int, Callable[[sqlite3.Connection], None]] = field(default_factory=dict)  # to each later format


class Database:
    """One SQLite file, checked and brought up to its current format."""

    def __init__(self, folder: Path | None, new_embedder: Callable[[], str], layout: Layout) -> None:
        """Opens the file in `folder`, making it if need be. With None it is in memory."""
        self.path, self._layout = folder / layout.file_name if folder else None, layout
        self.is_open = False  # until it has been checked
        self.is_a_copy = False  # in memory and read-only, of a file in an earlier format that cannot be written
        self._is_joined = False
        if self.path:
            refuse_network_share(self.path.absolute())
            _make_private(self.path)
        with self._explained():
            self._connection = sqlite3.connect(self.path or ":memory:", timeout=PATIENCE, isolation_level=None)
        try:
            self._prepare(new_embedder)
        except BaseException:
            self.close()
            raise
        self.is_open = True

    def close(self) -> None:
        self._connection.close()

    def rows(self, statement: str, *parameters: object) -> list[Any]:
        with self._explained():
            return self._connection.execute(statement, parameters).fetchall()

    def value(self, statement: str, *parameters: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(statement, *parameters)
        return rows[0][0] if rows else None

    def insert(self, statement: str, *parameters: object) -> int:
        """Returns the new row's id."""
        self.rows(statement, *parameters)
        return int(self.value("SELECT last_insert_rowid()"))

    def run_for_each(self, statement: str, rows: Iterable[Sequence[object]]) -> None:
        with self._explained():
            self._connection.executemany(statement, rows)

    def setting(self, key: str, default: Any) -> Any:
        return self.value("SELECT coalesce((SELECT value FROM settings WHERE key = ?), ?)", key, default)

    def set(self, key: str, value: object) -> None:
        with self.transaction():
            self.rows("INSERT OR REPLACE INTO settings VALUES (?, ?)", key, value)

    def transaction(self, *, write: bool = True) -> AbstractContextManager[None]:
        """All or nothing, and no other process writes meanwhile. One inside another is part of it."""
        return nullcontext() if self._connection.in_transaction else self._own_transaction(write)

    @contextmanager
    def _own_transaction(self, write: bool) -> Iterator[None]:
        self.rows("BEGIN IMMEDIATE" if write else "BEGIN")
        try:
            yield
            self.rows("COMMIT")
        finally:
            self._connection.rollback()
            if self._is_joined:
                self._is_joined = False
                self._connection.execute("DETACH joined")

    def join(self, other: Path) -> None:
        """Takes another file's tables into the transaction under way, so that both files change or neither does."""
        self.rows("ATTACH ? AS joined", os.fsencode(other))
        self._is_joined = True
        self.rows(
            "INSERT INTO joined.settings VALUES ('revision', 1) ON CONFLICT (key) DO UPDATE SET value = value + 1"
        )

    @contextmanager
    def change(self) -> Iterator[None]:
        """A transaction on the user's data, which running apps will notice."""
        with self.transaction():
            yield
            self.set("revision", self.revision + 1)

    @property
    def revision(self) -> int:
        return int(self.setting("revision", 0))

    def compact(self) -> None:
        """Writes the file anew, so that no scrap of a deleted row is left in it."""
        with suppress(CannotWriteError):  # It needs room for a second copy. Deleted rows are zeroed in any case.
            self.rows("VACUUM")

    def _prepare(self, new_embedder: Callable[[], str]) -> None:
        # Deleted faces are overwritten with zeros, and the default journal keeps no copy after a commit.
        for pragma in "secure_delete = ON", "temp_store = MEMORY":
            self.rows(f"PRAGMA {pragma}")
        if not self.value("PRAGMA page_count"):
            self._create(new_embedder())
        if self.value("PRAGMA application_id") != self._layout.application_id:
            raise self.damaged("it is not a Familiar store")
        if (found := self.value("PRAGMA user_version")) > self._layout.format:
            raise FamiliarError(
                f"{self.path} was written by a newer Familiar (format {found}; this one reads {self._layout.format}). "
                "Upgrade Familiar to open it."
            )
        if self._layout.is_small:
            self.check_pages()
        elif found < self._layout.format:
            with suppress(CannotWriteError):
                self._take_steps()
                found = self._layout.format
        if found < self._layout.format and self.path:
            self._upgrade(self.path)
        with self.transaction(write=False):
            self._refuse_damage()
        with suppress(OSError):  # It is left only if the upgrade was killed just after it had succeeded.
            if self.path and not self.is_a_copy:
                _spare_copy(self.path).unlink(missing_ok=True)
        self.rows("PRAGMA foreign_keys = ON")

    def check_pages(self) -> None:
        """It reads the whole file."""
        self.rows("PRAGMA ignore_check_constraints = ON")  # A garbled value need not cost more than its row.
        if self.rows("PRAGMA integrity_check(1)") != [("ok",)]:
            raise self.damaged("its pages do not add up")
        self.rows("PRAGMA ignore_check_constraints = OFF")

    def _refuse_damage(self) -> None:
        if damage := self._layout.find_damage(self):
            raise self.damaged(damage)

    def _upgrade(self, path: Path) -> None:
        """First a copy in memory, which shows damage before anything is written, and serves if nothing can be."""
        with self._explained():
            file, self._connection = self._connection, _copy_in_memory(path)
        try:
            self._take_steps()
        except FamiliarError:
            file.close()
            raise
        trial, self._connection = self._connection, file
        try:
            self._take_steps(keep_copy_of=path)
        except CannotWriteError:
            self._connection, self.is_a_copy = trial, True
            self.rows("PRAGMA query_only = ON")
            with suppress(OSError):
                _spare_copy(path).unlink()
        finally:
            (file if self.is_a_copy else trial).close()
        self.compact()

    def _take_steps(self, keep_copy_of: Path | None = None) -> None:
        """All in one transaction. Another process may have been quicker."""
        try:
            with self.transaction(), self._explained():
                formats = range(self.value("PRAGMA user_version") + 1, self._layout.format + 1)
                if formats and keep_copy_of:
                    _make_private(spare := _spare_copy(keep_copy_of))
                    with closing(sqlite3.connect(keep_copy_of)) as old, closing(sqlite3.connect(spare)) as copy:
                        old.backup(copy)
                for format in formats:
                    self._layout.steps[format](self._connection)
                    self.rows(f"PRAGMA user_version = {format}")
                self._refuse_damage()
        except (sqlite3.DatabaseError, KeyError) as error:
            raise self.damaged(f"it is not in the format that it states: {error}") from error

    def _create(self, embedder: str) -> None:
        with self.transaction():
            if self.value("PRAGMA user_version"):
                return  # Another process was quicker.
            for statement in self._layout.schema.split(";\n"):
                self.rows(statement)
            self.rows(f"PRAGMA application_id = {self._layout.application_id}")
            self.rows(f"PRAGMA user_version = {self._layout.format}")
            self.set("embedder", embedder)

    def damaged(self, cause: object) -> FamiliarError:
        return FamiliarError(f"{self.path} is damaged ({cause}) and was left as it is.", self._layout.cure)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except UnicodeDecodeError as error:  # SQLite's own message quotes the garbled bytes.
            raise self.damaged("its tables are garbled") from error
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in _CANNOT_WRITE:
                raise _cannot_write(self.path, error) from error
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise self.damaged(error) from error
            if isinstance(error, sqlite3.OperationalError) and not code:  # Python could not decode a column.
                raise self.damaged("some text is garbled") from error
            raise


def uri_of(path: Path) -> str:
    """With no slashes, so that SQLite takes no part of any path for a host."""
    return f"file:{quote(os.fsencode(path), safe='')}"


def refuse_network_share(path: PurePath) -> None:
    """Only a Windows path can show that it is on one."""
    if re.match(r"\\\\(?![?.]\\(?!UNC\b))", path.drive, re.IGNORECASE):
        raise FamiliarError(
            f"{path.parent} is on a network share, whose unreliable locks could ruin the store. "
            "Keep it on a disk of this computer, and export it to the share as a backup."
        )


def _copy_in_memory(path: Path) -> sqlite3.Connection:
    address = f"file:{uuid.uuid4().hex}?mode=memory&cache=shared"
    copy = sqlite3.connect(address, isolation_level=None, uri=True)
    with closing(sqlite3.connect(uri_of(path), timeout=PATIENCE, uri=True)) as file:
        file.execute("VACUUM INTO ?", (address,))
    return copy


def _spare_copy(path: Path) -> Path:
    return path.with_name(f"{path.name}.before-upgrade")


def _make_private(path: Path) -> None:
    try:
        if not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(mode=0o600)
    except (FileExistsError, NotADirectoryError) as error:
        raise FamiliarError(f"{path.parent} is a file.", "Choose a folder.", code="store-is-a-file") from error
    except OSError as error:
        raise _cannot_write(path, error.strerror) from error


def _cannot_write(path: Path | None, cause: object) -> CannotWriteError:
    return CannotWriteError(f"Cannot write to {path}: {cause}.", "Free some space.", code="cannot-write")
