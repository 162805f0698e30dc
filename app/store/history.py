"""Who was seen where and when."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from app.errors import NotFoundError
from app.store.database import Database


@dataclass(frozen=True)
class PastVisit:
    """One row of the history."""

    id: str
    source: str
    name: str | None
    group: int | None
    start: float  # seconds since 1970
    end: float
    person: int | None = None
    face: int | None = None  # its own if one is kept, or else for an unknown visit its group's newest
    waiting_group: int | None = None  # the same, while it awaits an answer
    own_face: bool = False  # `face` was seen on this very visit


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    def visits(
        self,
        since: float = -math.inf,
        until: float = math.inf,
        limit: int = -1,
        people: Collection[int | None] | None = None,
    ) -> list[PastVisit]:
        """Those that overlap the period, newest first. None among `people` stands for the unknown."""
        among = "" if people is None else f"AND coalesce(who, 0) IN ({', '.join(str(int(p or 0)) for p in people)})"
        rows = self._database.rows(
            "SELECT id, source, (SELECT name FROM people WHERE id = who), stranger, start, end, who, "
            "coalesce((SELECT min(id) FROM stranger_faces WHERE visit = this.id), "
            "  (SELECT max(id) FROM stranger_faces WHERE stranger = this.stranger AND who IS NULL)), "
            "CASE WHEN who IS NULL THEN (SELECT id FROM waiting_groups WHERE id = this.stranger) END, "
            "EXISTS (SELECT 1 FROM stranger_faces WHERE visit = this.id) "
            f"FROM (SELECT * FROM named_visits WHERE end >= ? AND start <= ? {among} ORDER BY start DESC LIMIT ?) "
            "AS this ORDER BY start DESC, id",
            *(since, until, limit),
        )
        return [PastVisit(*row) for row in rows]

    def last_seen(self) -> dict[int, float]:
        """By person."""
        return self._by_person("max(last)")

    def counts(self) -> dict[int, int]:
        """Each person's number of visits."""
        return self._by_person("sum(number)")

    def _by_person(self, total: str) -> dict[int, Any]:
        """Visits that have their name in the same way are named once for all."""
        rows = self._database.rows(
            f"SELECT who, {total} FROM (SELECT id, max(end) AS last, count(*) AS number FROM visits "
            "GROUP BY person, named_by, stranger, (SELECT visit FROM visit_answers WHERE visit = visits.id)) "
            "CROSS JOIN named_visits USING (id) GROUP BY who"
        )
        return {person: value for person, value in rows if person}

    def who(self, visit: str) -> int | None:
        if not (rows := self._database.rows("SELECT who FROM named_visits WHERE id = ?", visit)):
            raise NotFoundError("That visit is no longer kept.")
        return rows[0][0] and int(rows[0][0])

    def put(self, visit: str, source: str, named_by: int | None, group: int | None, start: float, end: float) -> None:
        """`named_by` is the reference that earned its name."""
        self._database.rows(
            "INSERT OR REPLACE INTO visits (id, source, named_by, stranger, start, end) VALUES (?, ?, ?, ?, ?, ?)",
            *(visit, source, named_by, group, float(start), float(end)),
        )

    def delete(self, visit: str) -> None:
        self._database.rows("DELETE FROM visits WHERE id = ?", visit)

    def seen_with(self, group: int) -> tuple[set[int], set[int]]:
        """The people and the other groups that were in view together with a group."""
        rows = self._database.rows(
            "SELECT DISTINCT other.who, other.stranger FROM visits AS own JOIN named_visits AS other "
            "ON other.end BETWEEN own.start AND own.end + 86400 AND other.start <= own.end "
            "WHERE other.source = own.source AND own.stranger = ?1 AND other.stranger IS NOT ?1",
            group,
        )
        return {person for person, _ in rows if person}, {other for _, other in rows if other}

    def expire(self, before: float) -> None:
        """Also where the learned views of that time were seen."""
        self._database.rows("DELETE FROM visits WHERE end < ?", before)
        self._database.rows("UPDATE node_faces SET source = '' WHERE date < ? AND source != ''", before)
