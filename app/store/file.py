"""familiar.db: its layout, and noticing when it has become another store."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from app.errors import FamiliarError
from app.store.damage import fatal_damage
from app.store.database import FILE_NAME, PATIENCE, Database, Layout, uri_of
from app.store.migrations import STEPS, schema

LAYOUT = Layout(
    FILE_NAME,
    application_id=int.from_bytes(b"Faml"),
    format=max(STEPS),
    schema=schema(max(STEPS)),
    find_damage=fatal_damage,
    cure="Restore a backup, or move it away and import an export or enrol again.",
    is_small=True,
    steps=STEPS,
)
_IDENTITY = "SELECT id, stamp, (SELECT value FROM settings WHERE key = 'embedder') FROM revisions"


class StoreReplacedError(FamiliarError):
    """The ids and embeddings that this process holds mean nothing in the file that is there now."""


class StoreFile(Database):
    """Each use first makes sure that the file is still the store that was opened."""

    def __init__(self, folder: Path | None, new_embedder: Callable[[], str]) -> None:
        self._identity: tuple[int, int, str] | None = None  # the last revision seen, its stamp, and the network
        super().__init__(folder, new_embedder, LAYOUT)
        self._file = self._file_state()
        with self.transaction(write=False):
            pass

    def rows(self, statement: str, *parameters: object) -> list[Any]:
        if not self._connection.in_transaction:
            self._check_file()
        return super().rows(statement, *parameters)

    @contextmanager
    def change(self) -> Iterator[None]:
        with super().change():
            yield
            self.rows("INSERT INTO revisions DEFAULT VALUES")

    @contextmanager
    def _own_transaction(self, write: bool) -> Iterator[None]:
        with super()._own_transaction(write):
            if self._identity and self.rows(f"{_IDENTITY} WHERE id = ?", self._identity[0]) != [self._identity]:
                raise self._replaced()
            yield
            latest = self.rows(f"{_IDENTITY} ORDER BY id DESC LIMIT 1") if self.is_open else [None]
        (self._identity,) = latest

    def _check_file(self) -> None:
        """By a new connection, since this one may answer from pages that it read before the file was overwritten."""
        if not (self.path and self._identity) or self.is_a_copy or (now := self._file_state()) == self._file:
            return
        found = None
        if now[:1] == self._file[:1]:
            address = f"{uri_of(self.path)}?mode=rw"
            with self._explained(), closing(sqlite3.connect(address, timeout=PATIENCE, uri=True)) as fresh:
                try:
                    found = fresh.execute(f"{_IDENTITY} WHERE id = ?", self._identity[:1]).fetchone()
                except sqlite3.DatabaseError as error:
                    if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                        raise
        if found != self._identity:
            raise self._replaced()
        self._file = now

    def _file_state(self) -> tuple[int, ...]:
        with suppress(OSError):
            if self.path:
                status = self.path.stat()
                return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
        return ()

    def _replaced(self) -> StoreReplacedError:
        return StoreReplacedError(
            f"{self.path} was deleted, replaced or moved to another network while in use, so nothing more is written.",
            "Start Familiar again to use the store that is there now.",
            code="store-replaced",
        )
