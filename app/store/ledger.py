"""The user's actions, so that each can be undone and redone."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from app.errors import NotFoundError
from app.store.database import Database
from app.store.rows import intact_crop

# What can be said of the library's tracks without a name. The library knows which they are by the action's date.
Sorting: TypeAlias = Literal["hide", "no-face", "restore", "join"]
Kind: TypeAlias = Literal["confirm", "reject", "ignore", "move", "merge", Sorting]
SORTINGS = get_args(Sorting)

_EXAMPLES = (
    "FROM examples WHERE (correction = {0} OR retired_by = {0} "
    "OR id IN (SELECT id FROM moved WHERE correction = {0} AND place = 'examples.person'))"
)
_GROUP_FACES = "FROM stranger_faces WHERE stranger = (SELECT stranger FROM answers WHERE correction = {0})"


@dataclass(frozen=True)
class LedgerEntry:
    """One row of the ledger."""

    id: int
    kind: Kind
    date: float
    undone: float | None  # when
    person: int | None  # None too for an answer about several people
    name: str | None
    other: int | None  # from whom a move or a merge took
    other_name: str | None
    group: int | None
    examples: int  # that it made or moved, and that are still stored
    last_example: int  # the highest id among them, or 0
    group_faces: int  # that are still stored
    visits: int  # that it was about one by one, and that are still stored


class Ledger:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, kind: Kind, person: int | None, date: float, other: int | None = None) -> int:
        statement = "INSERT INTO corrections (kind, person, date, other) VALUES (?, ?, ?, ?)"
        with self._database.change():
            return self._database.insert(statement, kind, person, date, other)

    def get(self, action: int) -> LedgerEntry:
        if 0 <= action < 2**63 and (found := self._select("id = ?", 1, action)):
            return found[0]
        raise NotFoundError("That action is no longer kept, so it can be neither undone nor redone.")

    def last(self) -> LedgerEntry:
        """The last answer about a face that stands."""
        if found := self._select("undone IS NULL AND kind != 'merge'", 1):
            return found[0]
        raise NotFoundError("There is no answer to undo.")

    def recent(self, limit: int, before: int | None, kind: Kind | None) -> list[LedgerEntry]:
        return self._select("id < coalesce(?, id + 1) AND kind = coalesce(?, kind)", limit, before, kind)

    def sortings(self) -> list[tuple[Kind, float]]:
        """The kind and date of each that stands, the oldest first."""
        return self._database.rows(f"SELECT kind, date FROM standing_corrections WHERE kind IN {SORTINGS} ORDER BY id")

    def _select(self, which: str, limit: int, *parameters: object) -> list[LedgerEntry]:
        rows = self._database.rows(
            "SELECT id, kind, date, undone, person, (SELECT name FROM people WHERE id = this.person), "
            "other, (SELECT name FROM people WHERE id = this.other), "
            "(SELECT stranger FROM answers WHERE correction = this.id), "
            f"(SELECT count(*) {_EXAMPLES.format('this.id')}), "
            f"(SELECT coalesce(max(id), 0) {_EXAMPLES.format('this.id')}), "
            f"(SELECT count(*) {_GROUP_FACES.format('this.id')}), "
            "(SELECT count(*) FROM visit_answers JOIN visits ON visits.id = visit WHERE correction = this.id) "
            f"FROM corrections AS this WHERE {which} ORDER BY id DESC LIMIT ?",
            *(*parameters, limit),
        )
        return [LedgerEntry(*row) for row in rows]

    def visits_named(self, action: int, *, without_faces: bool = False) -> int:
        """The number of visits that have their name from it."""
        references = "SELECT id FROM examples WHERE correction = ?1"
        count: int = self._database.value(
            f"SELECT count(*) FROM visits WHERE (named_by IN ({references}) OR named_by IS NULL AND person IS NULL "
            f"AND stranger IN (SELECT id FROM strangers WHERE named_by IN ({references}))) "
            "AND NOT (?2 AND EXISTS (SELECT 1 FROM stranger_faces WHERE stranger = visits.stranger))",
            *(action, without_faces),
        )
        return count

    def crop(self, action: int) -> bytes | None:
        """A face that it was about."""
        query = f"SELECT crop, checksum {_EXAMPLES} UNION ALL SELECT crop, checksum {_GROUP_FACES} LIMIT 4"
        return intact_crop(self._database.rows(query.format("?1"), action))

    def set_person(self, action: int, person: int) -> None:
        self._database.rows("UPDATE corrections SET person = ? WHERE id = ?", person, action)

    def set_undone(self, action: int, date: float | None) -> None:
        with self._database.change():
            self._database.rows("UPDATE corrections SET undone = ? WHERE id = ?", date, action)

    def delete(self, action: int) -> None:
        with self._database.change():
            self._database.rows("DELETE FROM corrections WHERE id = ?", action)

    def is_contradicted(self, action: int) -> bool:
        """Whether a later answer about the same track goes against each of the faces of a "yes" or a "no"."""
        return not self._database.value(
            "SELECT 1 FROM examples AS this WHERE correction = ?1 "
            "AND veto = (SELECT kind = 'reject' FROM corrections WHERE id = ?1) AND NOT EXISTS ("
            "  SELECT 1 FROM said_examples AS later WHERE later.track = this.track AND later.id > this.id AND CASE "
            "  WHEN later.person = this.person THEN later.veto != this.veto ELSE NOT (later.veto OR this.veto) END)",
            action,
        )

    def overruled_people(self, action: int) -> list[int]:
        """Those who had been named on the tracks that it is about."""
        rows = self._database.rows(
            "SELECT earlier.person FROM examples AS this JOIN said_examples AS earlier USING (track) "
            "WHERE this.correction = ? AND earlier.id < this.id AND NOT earlier.veto",
            action,
        )
        return [person for (person,) in rows]

    def expire(self, before: float, faces_before: float) -> bool:
        """Deletes what was undone, or moved to nobody, before that date. Returns whether there was any.

        The faces of an undone answer are strangers' again, so it goes as soon as theirs do.
        """
        database = self._database
        removals = "SELECT id FROM standing_corrections WHERE kind = 'move' AND person IS NULL AND date < ?1"
        undone = "undone < ?1 OR undone < ?2 AND kind IN ('confirm', 'reject')"
        old = f"SELECT id FROM corrections WHERE {undone} UNION {removals}"
        if found := bool(database.value(old, before, faces_before)):
            database.rows(f"DELETE FROM examples WHERE retired_by IN ({removals})", before)
            database.rows(f"DELETE FROM corrections WHERE id IN ({old})", before, faces_before)
        return found
