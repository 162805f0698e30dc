"""The user's own data: people, and the examples of who is and is not each of them."""

from dataclasses import dataclass

from app.errors import FamiliarError, NotFoundError
from app.faces.view import View
from app.store.database import Database
from app.store.names import clean_name, name_key
from app.store.rows import BARE_VIEW, VIEW, VIEW_MARKS, to_row, to_view


class NameTakenError(FamiliarError):
    """Somebody else has that name."""


@dataclass(frozen=True)
class Person:
    id: int
    name: str
    references: int


@dataclass(frozen=True)
class Example:
    id: int
    person: int
    veto: bool  # "this is not the person"; otherwise it is a reference
    view: View  # without its crop


class People:
    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Person]:
        rows = self._database.rows(
            "SELECT id, name, (SELECT count(*) FROM standing_examples WHERE person = people.id AND NOT veto) "
            "FROM people ORDER BY key"
        )
        return [Person(*row) for row in rows]

    def names(self) -> dict[int, str]:
        return dict(self._database.rows("SELECT id, name FROM people"))

    def name(self, person: int) -> str:
        if (name := self._database.value("SELECT name FROM people WHERE id = ?", person)) is None:
            raise NotFoundError("That person is not enrolled, or no longer is.")
        return str(name)

    def find(self, name: str) -> int | None:
        person: int | None = self._database.value("SELECT id FROM people WHERE key = ?", name_key(clean_name(name)))
        return person

    def named(self, name: str) -> int:
        if (person := self.find(name)) is None:
            raise NotFoundError(f"Nobody called {name} is enrolled.", "Check the spelling.", code="not-enrolled")
        return person

    def find_or_add(self, name: str) -> int:
        name = clean_name(name)
        with self._database.change():
            statement = "INSERT INTO people (name, key) VALUES (?, ?)"
            return self.find(name) or self._database.insert(statement, name, name_key(name))

    def rename(self, person: int, name: str) -> None:
        name = clean_name(name)
        with self._database.change():
            self.name(person)
            if self.find(name) not in (None, person):
                raise NameTakenError(f"Somebody is already called {name}. If they are one person, merge them.")
            self._database.rows("UPDATE people SET name = ?, key = ? WHERE id = ?", name, name_key(name), person)

    def merge(self, person: int, into: int) -> None:
        """What said that the two were different people goes."""
        with self._database.change():
            if self.name(person) == self.name(into):
                raise FamiliarError("Those are one person already. Give two different people.")
            self._database.rows(
                "DELETE FROM examples WHERE veto AND person IN (?1, ?2) "
                "AND track IN (SELECT track FROM examples WHERE NOT veto AND person IN (?1, ?2))",
                person,
                into,
            )
            for table in "examples", "corrections", "visits":
                self._database.rows(f"UPDATE {table} SET person = ? WHERE person = ?", into, person)
            self._database.rows("UPDATE strangers SET suggestion = ? WHERE suggestion = ?", into, person)
            self.delete(person)

    def delete(self, person: int) -> None:
        """With their examples, corrections and visits."""
        with self._database.change():
            self._database.rows("DELETE FROM people WHERE id = ?", person)

    def examples(self, *, overruled: bool = False) -> list[Example]:
        """Oldest first. `overruled` adds those that a later correction of the same track contradicts."""
        table = "examples" if overruled else "standing_examples"
        rows = self._database.rows(f"SELECT id, person, veto, {BARE_VIEW} FROM {table} ORDER BY id")
        return [Example(row[0], row[1], bool(row[2]), to_view(row[3:])) for row in rows]

    def crop(self, example: int) -> bytes | None:
        crop: bytes | None = self._database.value("SELECT crop FROM examples WHERE id = ?", example)
        return crop

    def has(self, person: int, view: View, *, veto: bool = False) -> bool:
        """Whether the very same pixels are an example already."""
        query = "SELECT 1 FROM examples WHERE person = ? AND veto = ? AND crop = ?"
        return bool(self._database.value(query, person, veto, view.crop))

    def add_example(self, person: int, view: View, *, veto: bool = False, correction: int | None = None) -> None:
        with self._database.change():
            self._database.rows(
                f"INSERT INTO examples (person, veto, correction, {VIEW}) VALUES (?, ?, ?, {VIEW_MARKS})",
                *(person, veto, correction, *to_row(view)),
            )

    def delete_examples(self, examples: list[int]) -> None:
        with self._database.change():
            self._database.run_for_each("DELETE FROM examples WHERE id = ?", zip(examples))
