"""Groups of unknown faces, each probably one person."""

from collections.abc import Iterable
from dataclasses import dataclass

from app.errors import NotFoundError
from app.faces.view import View
from app.store.database import Database
from app.store.rows import BARE_VIEW, VIEW, VIEW_MARKS, to_row, to_view

MOST_GROUPS = 500  # More remembers rarer callers on a busy street, and slows the filing of each visit.
MOST_FACES = 8  # in a group; the newest stay


@dataclass(frozen=True)
class Group:
    id: int
    first_seen: float  # seconds since 1970
    last_seen: float
    visits: int
    suggestion: str | None  # the enrolled person whom it may be
    faces: tuple[int, ...]  # ids, newest first
    reference: int | None  # the first of the suggested person's


class UnknownGroups:
    def __init__(self, database: Database) -> None:
        self._database = database

    def waiting(self) -> list[Group]:
        """Those that await an answer, most useful first: suggestions, then by visits."""
        rows = self._database.rows(
            "SELECT strangers.id, first_seen, last_seen, visits, name, group_concat(stranger_faces.id), "
            "(SELECT min(id) FROM standing_examples WHERE person = people.id AND NOT veto) FROM strangers "
            "JOIN stranger_faces ON stranger = strangers.id LEFT JOIN people ON people.id = suggestion "
            "AND NOT EXISTS (SELECT 1 FROM standing_examples WHERE person = suggestion AND veto "
            "  AND track IN (SELECT track FROM stranger_faces WHERE stranger = strangers.id)) "
            "WHERE settled IS NULL GROUP BY strangers.id ORDER BY name IS NULL, visits DESC, last_seen DESC"
        )
        return [
            Group(group, first, last, visits, name, tuple(sorted(map(int, faces.split(",")), reverse=True)), portrait)
            for group, first, last, visits, name, faces, portrait in rows
        ]

    def group(self, group: int) -> Group:
        if found := [each for each in self.waiting() if each.id == group]:
            return found[0]
        raise NotFoundError(f"There is no unknown group {group}.", "It may have been answered.", code="no-such-group")

    def views(self, group: int) -> list[View]:
        rows = self._database.rows(f"SELECT {VIEW} FROM stranger_faces WHERE stranger = ? ORDER BY id DESC", group)
        return [to_view(row) for row in rows]

    def crop(self, face: int) -> bytes | None:
        crop: bytes | None = self._database.value("SELECT crop FROM stranger_faces WHERE id = ?", face)
        return crop

    def all_views(self) -> list[tuple[int, View]]:
        """Each face with its group, and without its crop. Groups that were given a name are left out."""
        rows = self._database.rows(
            f"SELECT stranger, {BARE_VIEW} FROM stranger_faces WHERE stranger NOT IN "
            "(SELECT strangers.id FROM strangers JOIN corrections ON corrections.id = settled WHERE kind = 'confirm')"
        )
        return [(row[0], to_view(row[1:])) for row in rows]

    def belonging_to(self, person: int) -> set[int]:
        """The groups that were given this person's name."""
        query = "SELECT id FROM strangers WHERE settled IN (SELECT id FROM corrections WHERE person = ?)"
        return {group for (group,) in self._database.rows(query, person)}

    def add(self, first_seen: float, last_seen: float, visits: int = 0) -> int:
        """Callers who never came back make room first."""
        self._database.rows(
            "DELETE FROM strangers WHERE id IN "
            "(SELECT id FROM strangers ORDER BY min(visits, 2) DESC, last_seen DESC LIMIT -1 OFFSET ?)",
            MOST_GROUPS - 1,
        )
        statement = "INSERT INTO strangers (first_seen, last_seen, visits) VALUES (?, ?, ?)"
        return self._database.insert(statement, first_seen, last_seen, visits)

    def count_visit(self, group: int, end: float, views: Iterable[View], suggestion: int | None) -> None:
        database = self._database
        database.rows(
            "UPDATE strangers SET visits = visits + 1, last_seen = max(last_seen, ?), "
            "suggestion = coalesce((SELECT id FROM people WHERE id = ?), suggestion) WHERE id = ?",
            *(end, suggestion, group),
        )
        statement = f"INSERT INTO stranger_faces (stranger, {VIEW}) VALUES (?, {VIEW_MARKS})"
        database.run_for_each(statement, ((group, *to_row(view)) for view in views))
        database.rows(
            "DELETE FROM stranger_faces WHERE id IN "
            "(SELECT id FROM stranger_faces WHERE stranger = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
            *(group, MOST_FACES),
        )

    def settle(self, group: int, correction: int) -> None:
        self._database.rows("UPDATE strangers SET settled = ? WHERE id = ?", correction, group)

    def delete(self, groups: set[int]) -> None:
        """With their visits."""
        self._database.run_for_each("DELETE FROM visits WHERE stranger = ? AND person IS NULL", zip(groups))
        self._database.run_for_each("DELETE FROM strangers WHERE id = ?", zip(groups))

    def expire(self, before: float) -> bool:
        """Returns whether any face went."""
        if gone := self._database.value("SELECT 1 FROM stranger_faces WHERE date < ? LIMIT 1", before):
            self._database.rows("DELETE FROM stranger_faces WHERE date < ?", before)
            self._database.rows("DELETE FROM strangers WHERE id NOT IN (SELECT stranger FROM stranger_faces)")
        return bool(gone)
