"""The user's own data: people, and the examples of who is and is not each of them."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from app.errors import FamiliarError, NotFoundError
from app.faces.view import View
from app.store.database import Database
from app.store.names import clean_name, name_key
from app.store.rows import BARE_VIEW, VIEW, VIEW_MARKS, intact_crop, to_row, to_view

Staying: TypeAlias = Literal["all", "faceless", "none"]

_FORGETTING = (
    "DELETE FROM visits WHERE id IN (SELECT id FROM named_visits WHERE who = ?)",
    # A reference that was moved from them is somebody else's, and must outlive the answer that made it.
    "UPDATE examples SET correction = NULL WHERE NOT veto AND person != ?1 "
    "AND correction IN (SELECT id FROM standing_corrections WHERE person = ?1)",
    "DELETE FROM people WHERE id IN (SELECT other FROM standing_corrections WHERE kind = 'merge' AND person = ?)",
    "DELETE FROM people WHERE key = (SELECT key FROM people WHERE id = ?)",
)


class NameTakenError(FamiliarError):
    """Somebody else has that name."""


@dataclass(frozen=True)
class Person:
    """Somebody who is enrolled."""

    id: int
    name: str
    references: int


@dataclass(frozen=True)
class Example:
    """A face that the user said is, or is not, a person."""

    id: int
    person: int
    veto: bool  # "this is not the person"; otherwise it is a reference
    view: View  # without its crop
    action: int | None = None  # None for an enrolment
    denies_photos: bool = False  # a veto from before store format 3, when one could put a photo out of use


class People:
    """A person is listed while a reference of theirs stands, so taking back the answer that made them unlists them."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Person]:
        rows = self._database.rows(
            "SELECT id, name, (SELECT count(*) FROM standing_examples WHERE person = listed_people.id AND NOT veto) "
            "FROM listed_people ORDER BY key"
        )
        return [Person(*row) for row in rows]

    def names(self) -> dict[int, str]:
        return dict(self._database.rows("SELECT id, name FROM listed_people"))

    def name(self, person: int) -> str:
        if (name := self._database.value("SELECT name FROM listed_people WHERE id = ?", person)) is None:
            raise NotFoundError("That person is not enrolled, or no longer is.")
        return str(name)

    def find(self, name: str) -> int | None:
        query = "SELECT id FROM listed_people WHERE key = ?"
        person: int | None = self._database.value(query, name_key(clean_name(name)))
        return person

    def named(self, name: str) -> int:
        if (person := self.find(name)) is None:
            raise NotFoundError(f"Nobody called {name} is enrolled.", "Check the spelling.", code="not-enrolled")
        return person

    def find_or_add(self, name: str) -> int:
        """Give a new person a reference within the same transaction."""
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

    def namesake(self, person: int) -> int | None:
        """Somebody else who is listed under their name, and so stands in the way of their coming back."""
        query = "SELECT id FROM listed_people WHERE key = (SELECT key FROM people WHERE id = ?1) AND id != ?1"
        other: int | None = self._database.value(query, person)
        return other

    def refuse_namesakes(self) -> None:
        """For when somebody may have come back whose name was given away meanwhile."""
        if name := self._database.value("SELECT name FROM listed_people GROUP BY key HAVING count(*) > 1"):
            raise NameTakenError(f"Somebody else is now called {name}. Rename them first.")

    def delete(self, person: int) -> None:
        """With their examples, actions and visits, and with the unlisted people who had their name."""
        database = self._database
        with database.change():
            for statement in _FORGETTING:
                database.rows(statement, person)
            self.drop_unused()

    def drop_unused(self) -> None:
        """Deletes the unlisted people whom nothing could bring back."""
        self._database.rows(
            "DELETE FROM people WHERE NOT kept AND id NOT IN (SELECT person FROM examples) "
            "AND id NOT IN (SELECT other FROM corrections WHERE other IS NOT NULL) "
            "AND id NOT IN (SELECT person FROM corrections WHERE other IS NOT NULL AND person IS NOT NULL)"
        )

    def examples(self, *, overruled: bool = False) -> list[Example]:
        """Oldest first. `overruled` adds those that were undone, or that a later word on the same track contradicts."""
        return self._examples("examples" if overruled else "standing_examples")

    def owners(self, *, veto: bool = False) -> dict[int, int]:
        """The person of each reference, or of each veto."""
        return dict(self._database.rows("SELECT id, person FROM standing_examples WHERE veto = ?", veto))

    def is_kept(self, person: int) -> bool:
        """Whether they stay listed with no reference."""
        return bool(self._database.value("SELECT kept FROM people WHERE id = ?", person))

    def references(self, person: int, undone_after: float | None = None) -> list[Example]:
        """Oldest first. With a date, also those that stood until then."""
        return self._examples(
            "examples WHERE person = ? AND NOT veto AND (EXISTS (SELECT 1 FROM standing_examples AS standing "
            "WHERE standing.id = examples.id) OR correction IN (SELECT id FROM corrections WHERE undone > ?))",
            *(person, undone_after),
        )

    def _examples(self, where: str, *parameters: object) -> list[Example]:
        query = f"SELECT id, person, veto, correction, denies_photos, {BARE_VIEW} FROM {where} ORDER BY id"
        rows = self._database.rows(query, *parameters)
        return [Example(row[0], row[1], bool(row[2]), to_view(row[5:]), row[3], bool(row[4])) for row in rows]

    def crop(self, example: int) -> bytes | None:
        return intact_crop(self._database.rows("SELECT crop, checksum FROM examples WHERE id = ?", example))

    def has(self, person: int, view: View) -> bool:
        """Whether the very same pixels are a reference already."""
        query = "SELECT 1 FROM standing_examples WHERE person = ? AND NOT veto AND crop = ?"
        return bool(self._database.value(query, person, view.crop))

    def add_example(self, person: int, view: View, *, veto: bool = False, action: int | None = None) -> int:
        with self._database.change():
            return self._database.insert(
                f"INSERT INTO examples (person, veto, correction, {VIEW}) VALUES (?, ?, ?, {VIEW_MARKS})",
                *(person, veto, action, *to_row(view)),
            )

    def remove_reference(self, person: int, reference: int, stay: Staying = "all", heir: int | None = None) -> None:
        """`stay` says which names that it gave stay, and `heir` the reference that they are owed to from now on.

        The person stays, even if what made their other references is undone.
        """
        database = self._database
        with database.change():
            copies = (
                "SELECT id FROM examples WHERE person = ?1 AND NOT veto AND (id = ?2 OR retired_by IS NOT NULL "
                "AND crop = (SELECT crop FROM examples WHERE id = ?2))"
            )
            for table, group in ("visits", "coalesce(stranger, 0)"), ("strangers", "id"):
                which = {"all": "1", "faceless": f"{group} NOT IN (SELECT stranger FROM stranger_faces)", "none": "0"}
                change = f"person = CASE WHEN {which[stay]} THEN ?1 END, named_by = ?3"
                database.rows(f"UPDATE {table} SET {change} WHERE named_by IN ({copies})", person, reference, heir)
            database.rows(f"DELETE FROM examples WHERE id IN ({copies})", person, reference)
            database.rows("UPDATE people SET kept = 1 WHERE id = ?", person)

    def delete_examples(self, examples: list[int]) -> None:
        with self._database.change():
            self._database.run_for_each("DELETE FROM examples WHERE id = ?", zip(examples))
