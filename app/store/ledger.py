"""The corrections that were made, so that each can be undone."""

from typing import Literal, TypeAlias

from app.errors import NotFoundError
from app.store.database import Database

Kind: TypeAlias = Literal["confirm", "reject", "ignore"]


class Ledger:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, kind: Kind, person: int | None, date: float) -> int:
        statement = "INSERT INTO corrections (kind, person, date) VALUES (?, ?, ?)"
        with self._database.change():
            return self._database.insert(statement, kind, person, date)

    def undo_last(self) -> tuple[Kind, str | None]:
        """Returns its kind, and the name that it was about."""
        database = self._database
        with database.change():
            last = database.rows(
                "SELECT corrections.id, kind, person, name FROM corrections LEFT JOIN people ON people.id = person "
                "ORDER BY corrections.id DESC LIMIT 1"
            )
            if not last:
                raise NotFoundError("There is no correction to undo.")
            correction, kind, person, name = last[0]
            database.rows("UPDATE visits SET person = NULL WHERE named_by = ?", correction)
            database.rows("DELETE FROM corrections WHERE id = ?", correction)
            if not database.value("SELECT 1 FROM examples WHERE person = ?", person):  # The correction made them.
                database.rows("UPDATE visits SET person = NULL WHERE person = ?", person)
                database.rows("DELETE FROM people WHERE id = ?", person)
        return kind, name
