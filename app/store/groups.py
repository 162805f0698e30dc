"""Groups of faces, each probably one person. Those with no name await an answer."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from app.errors import NotFoundError
from app.faces.view import View
from app.store.database import Database
from app.store.rows import BARE_VIEW, VIEW, VIEW_MARKS, intact_crop, sound_rows, to_row, to_view

MOST_GROUPS = 500  # More remembers rarer callers on a busy street, and slows the filing of each visit.
MOST_FACES = 8  # in a group; the newest stay

_STANDINGS = "SELECT id, who, ignored, id IN (SELECT stranger FROM answers), hint FROM named_groups"
_NO_NAME_OF_ITS_OWN = (
    "coalesce((SELECT veto FROM standing_visit_answers AS said WHERE said.visit = visit.id), "
    "visit.person IS NULL AND NOT EXISTS (SELECT 1 FROM name_givers WHERE id = visit.named_by))"
)


@dataclass(frozen=True)
class Group:
    """The unknown visits of one face."""

    id: int
    first_seen: float | None  # seconds since 1970; None where history keeps no visit of it
    last_seen: float | None
    visits: int
    suggestion: str | None  # the enrolled person whom it may be
    suggested: int | None  # their id
    reference: int | None  # their first
    faces: tuple[int, ...]  # ids, newest first
    pictured: float  # the newest face's date


@dataclass(frozen=True)
class Standing:
    """What is settled about a group."""

    person: int | None
    ignored: bool
    answered: bool  # in any way
    hint: int | None


class Groups:
    """A group whose faces have expired stays for as long as visits have their name from it."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def waiting(self, only: int | None = None) -> list[Group]:
        """Those that await an answer, most useful first: suggestions, then by visits."""
        rows = self._database.rows(
            "SELECT this.id, min(start), max(end), count(visit.id), name, listed_people.id, "
            "(SELECT min(id) FROM standing_examples WHERE person = listed_people.id AND NOT veto), "
            "(SELECT group_concat(id) FROM stranger_faces WHERE stranger = this.id), "
            "(SELECT max(date) FROM stranger_faces WHERE stranger = this.id) AS pictured "
            "FROM waiting_groups AS this LEFT JOIN listed_people ON listed_people.id = suggestion "
            "LEFT JOIN visits AS visit ON stranger = this.id "
            f"AND {_NO_NAME_OF_ITS_OWN} "
            "WHERE this.id = coalesce(?, this.id) GROUP BY this.id "
            "ORDER BY name IS NULL, count(visit.id) DESC, pictured DESC",
            only,
        )
        return [
            Group(group, first, last, visits, name, person, portrait, _newest_first(faces), pictured)
            for group, first, last, visits, name, person, portrait, faces, pictured in rows
        ]

    def group(self, group: int) -> Group:
        """The id of a group that was joined to another gives that one."""
        query = "SELECT coalesce(joined, id) FROM strangers WHERE id = ?"
        if 0 <= group < 2**63 and (found := self.waiting(self._database.value(query, group) or -1)):
            return found[0]
        raise NotFoundError(f"There is no unknown group {group}.", "It may have been answered.", code="no-such-group")

    def standings(self) -> dict[int, Standing]:
        return {group: Standing(*row) for group, *row in self._database.rows(f"{_STANDINGS} WHERE joined IS NULL")}

    def standing(self, group: int) -> Standing:
        return Standing(*self._database.rows(f"{_STANDINGS} WHERE id = ?", group)[0][1:])

    def suggested_to_be(self, person: int) -> dict[int, tuple[tuple[int, ...], int]]:
        """The unnamed groups with that suggestion, ignored or not: each one's faces, and its number of visits."""
        rows = self._database.rows(
            "SELECT named_groups.id, group_concat(stranger_faces.id), (SELECT count(*) FROM visits AS visit "
            f"  WHERE visit.stranger = named_groups.id AND {_NO_NAME_OF_ITS_OWN}) FROM named_groups "
            "JOIN stranger_faces ON stranger = named_groups.id WHERE who IS NULL AND suggestion = ? GROUP BY 1",
            person,
        )
        return {group: (_newest_first(faces), visits) for group, faces, visits in rows}

    def tracks(self, groups: Iterable[int]) -> set[int]:
        """On which their faces were seen."""
        query = "SELECT track FROM stranger_faces WHERE stranger = ? AND track IS NOT NULL"
        return {track for group in groups for (track,) in self._database.rows(query, group)}

    def unname_vetoed(self, vetoes: Iterable[int]) -> None:
        """Takes the name from each group that holds a veto's track, and was only judged to be that person."""
        self._database.run_for_each(
            "UPDATE strangers SET person = NULL, named_by = NULL WHERE id IN (SELECT named_groups.id FROM named_groups "
            "  JOIN stranger_faces ON stranger = named_groups.id "
            "  JOIN examples ON examples.track = stranger_faces.track AND examples.person = who WHERE examples.id = ?) "
            "AND id NOT IN (SELECT stranger FROM answers "
            "  JOIN standing_corrections ON standing_corrections.id = correction WHERE kind = 'confirm')",
            zip(vetoes),
        )

    def adopt(self, references: Mapping[int, View]) -> None:
        """Makes one group of these references' faces, for those of the visits that they named which have kept none."""
        database, named = self._database, f"named_by IN ({', '.join(map(str, references))})"
        faceless = "NOT IN (SELECT stranger FROM stranger_faces)"
        rows = database.rows(f"SELECT id FROM strangers WHERE {named} AND joined IS NULL AND id {faceless}")
        expired = [group for (group,) in rows]
        stranded = f"{named} AND coalesce(stranger, 0) {faceless}"
        if not (expired or database.value(f"SELECT 1 FROM visits WHERE {stranded}")):
            return
        reference, view = next(iter(references.items()))
        group = min(expired) if expired else self.add(view.date, reference)
        for other in set(expired) - {group}:
            self.join(other, group)
        database.rows(f"UPDATE visits SET stranger = ? WHERE {stranded}", group)
        self.put_faces(group, f"group {group}", list(references.values()))

    def of_visit(self, visit: str) -> int | None:
        group: int | None = self._database.value(
            "SELECT stranger FROM stranger_faces WHERE visit = ?1 "
            "UNION ALL SELECT stranger FROM visits WHERE id = ?1 AND stranger IS NOT NULL",
            visit,
        )
        return group

    def views(self, group: int) -> list[View]:
        query = f"SELECT {VIEW} FROM stranger_faces WHERE stranger = ? ORDER BY id DESC"
        return list(map(to_view, sound_rows(self._database, query, group)))

    def visits_of_faces(self, group: int) -> dict[int, str]:
        return dict(self._database.rows("SELECT id, visit FROM stranger_faces WHERE stranger = ?", group))

    def views_of_visit(self, visit: str) -> list[View]:
        query = f"SELECT {VIEW} FROM stranger_faces WHERE visit = ?"
        return list(map(to_view, sound_rows(self._database, query, visit)))

    def answer_visits(self, action: int, visits: Iterable[str], *, veto: bool) -> None:
        """Says that they are, or are not, the action's person."""
        statement = "INSERT INTO visit_answers VALUES (?, ?, ?, ?)"
        self._database.run_for_each(statement, [(action, visit, veto, self.of_visit(visit)) for visit in visits])
        self.regroup(action)

    def regroup(self, action: int, *, back: bool = False) -> None:
        """Gives each visit that it was about a group of its own, if it has faces, or puts it back into its old one."""
        rows = self._database.rows("SELECT visit, stranger FROM visit_answers WHERE correction = ?", action)
        for visit, group in rows:
            if not back:
                group = (views := self.views_of_visit(visit)) and self.add(views[0].date)
            if group:
                self._database.rows("UPDATE stranger_faces SET stranger = ? WHERE visit = ?", group, visit)
                self._database.rows("UPDATE visits SET stranger = ? WHERE id = ?", group, visit)

    def crop(self, face: int) -> bytes | None:
        return intact_crop(self._database.rows("SELECT crop, checksum FROM stranger_faces WHERE id = ?", face))

    def all_views(self) -> list[tuple[int, View]]:
        """Each face with its group, and without its crop."""
        rows = sound_rows(self._database, f"SELECT stranger, {BARE_VIEW} FROM stranger_faces")
        return [(row[0], to_view(row[1:])) for row in rows]

    def add(self, first_seen: float, named_by: int | None = None) -> int:
        """Named groups make room first, and then callers who never came back."""
        self._database.rows(
            "DELETE FROM stranger_faces WHERE stranger IN (SELECT stranger FROM stranger_faces "
            "JOIN named_groups ON named_groups.id = stranger GROUP BY stranger "
            "ORDER BY who IS NULL DESC, count(DISTINCT visit) != 1 DESC, max(date) DESC LIMIT -1 OFFSET ?)",
            MOST_GROUPS - 1,
        )
        return self._database.insert("INSERT INTO strangers (first_seen, named_by) VALUES (?, ?)", first_seen, named_by)

    def put_faces(self, group: int, visit: str, views: Sequence[View]) -> None:
        """In place of those that the visit gave before."""
        database, wanted = self._database, {view.crop: view for view in views}
        stored = dict(database.rows("SELECT crop, id FROM stranger_faces WHERE visit = ?", visit))
        database.run_for_each("DELETE FROM stranger_faces WHERE id = ?", ([stored[c]] for c in stored - wanted.keys()))
        database.run_for_each(
            f"INSERT INTO stranger_faces (stranger, visit, {VIEW}) VALUES (?, ?, {VIEW_MARKS})",
            ((group, visit, *to_row(view)) for crop, view in wanted.items() if crop not in stored),
        )
        self._trim(group)

    def withdraw(self, visit: str) -> None:
        """Takes a visit out of its group."""
        self._database.rows("DELETE FROM stranger_faces WHERE visit = ?", visit)
        self._database.rows("UPDATE visits SET stranger = NULL WHERE id = ?", visit)

    def withdraw_visits_of(self, person: int) -> None:
        """Deletes the faces of a person's visits, in whatever group they lie."""
        statement = "DELETE FROM stranger_faces WHERE visit IN (SELECT id FROM named_visits WHERE who = ?)"
        self._database.rows(statement, person)

    def join(self, group: int, into: int) -> None:
        for table in "stranger_faces", "visits", "answers", "visit_answers":
            self._database.rows(f"UPDATE {table} SET stranger = ? WHERE stranger = ?", into, group)
        statement = "UPDATE strangers SET hint = coalesce(hint, (SELECT hint FROM strangers WHERE id = ?)) WHERE id = ?"
        self._database.rows(statement, group, into)
        self._database.rows("UPDATE strangers SET joined = ?1 WHERE ?2 IN (id, joined)", into, group)
        self._trim(into)

    def _trim(self, group: int) -> None:
        self._database.rows(
            "DELETE FROM stranger_faces WHERE id IN "
            "(SELECT id FROM stranger_faces WHERE stranger = ? ORDER BY id DESC LIMIT -1 OFFSET ?)",
            *(group, MOST_FACES),
        )

    def hint(self, group: int, person: int | None) -> None:
        """Notes whom a new visit resembled, if anybody."""
        self._database.rows(
            "UPDATE strangers SET hint = coalesce((SELECT id FROM people WHERE id = ?), hint), dismissed = NULL "
            "WHERE id = ?",
            *(person, group),
        )

    def suggest(self, group: int, person: int | None) -> None:
        self._database.rows(
            "UPDATE strangers SET suggestion = ?2 WHERE id = ?1 AND suggestion IS NOT ?2", group, person
        )

    def name(self, group: int, reference: int | None) -> None:
        self._database.rows("UPDATE strangers SET named_by = ?, person = NULL WHERE id = ?", reference, group)

    def answer(self, group: int, action: int) -> None:
        self._database.rows("INSERT INTO answers VALUES (?, ?)", action, group)

    def dismiss_suggestion(self, group: int) -> None:
        self._database.rows("UPDATE strangers SET dismissed = suggestion WHERE id = ?", group)

    def delete(self, groups: set[int]) -> None:
        """With the visits that have no name but from them."""
        self._database.run_for_each(
            f"DELETE FROM visits AS visit WHERE stranger = ? AND {_NO_NAME_OF_ITS_OWN}",
            zip(groups),
        )
        self._database.run_for_each("DELETE FROM strangers WHERE id = ?", zip(groups))

    def expire(self, before: float) -> bool:
        """Returns whether any face went."""
        if gone := self._database.value("SELECT 1 FROM stranger_faces WHERE date < ? LIMIT 1", before):
            self._database.rows("DELETE FROM stranger_faces WHERE date < ?", before)
        self._database.rows(
            "DELETE FROM strangers AS this WHERE joined IS NULL AND id NOT IN (SELECT stranger FROM stranger_faces) "
            "AND NOT EXISTS (SELECT 1 FROM visit_answers JOIN visits ON visits.id = visit "
            "  WHERE visit_answers.stranger = this.id) "
            "AND (coalesce(person, named_by) IS NULL OR NOT EXISTS (SELECT 1 FROM visits WHERE stranger = this.id))"
        )
        return bool(gone)


def _newest_first(faces: str) -> tuple[int, ...]:
    return tuple(sorted(map(int, faces.split(",")), reverse=True))
