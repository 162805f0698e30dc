"""Who was seen where and when."""

import math
from dataclasses import dataclass

from app.store.database import Database


@dataclass(frozen=True)
class PastVisit:
    id: str
    source: str
    name: str | None
    stranger: int | None  # the group of unknown faces
    start: float  # seconds since 1970
    end: float


class History:
    def __init__(self, database: Database) -> None:
        self._database = database

    def visits(self, since: float = -math.inf, until: float = math.inf, limit: int = -1) -> list[PastVisit]:
        """Those that overlap the period, newest first."""
        rows = self._database.rows(
            "SELECT visits.id, source, name, stranger, start, end FROM visits LEFT JOIN people ON people.id = person "
            "WHERE end >= ? AND start <= ? ORDER BY start DESC LIMIT ?",
            *(since, until, limit),
        )
        return [PastVisit(*row) for row in rows]

    def put(self, visit: str, source: str, person: int | None, stranger: int | None, start: float, end: float) -> None:
        """A visit of somebody who has been forgotten meanwhile is left out."""
        self._database.rows(
            "INSERT OR REPLACE INTO visits (id, source, person, stranger, start, end) SELECT ?1, ?2, ?3, ?4, ?5, ?6 "
            "WHERE ?3 IS NULL OR ?3 IN (SELECT id FROM people)",
            *(visit, source, person, stranger, start, end),
        )

    def delete(self, visit: str) -> None:
        self._database.rows("DELETE FROM visits WHERE id = ?", visit)

    def name_group(self, stranger: int, person: int, correction: int) -> None:
        statement = "UPDATE visits SET person = ?, named_by = ? WHERE stranger = ? AND person IS NULL"
        self._database.rows(statement, person, correction, stranger)

    def groups_present(self, source: str, start: float, end: float) -> set[int]:
        query = "SELECT stranger FROM visits WHERE end > ? AND start < ? AND source = ? AND stranger IS NOT NULL"
        return {stranger for (stranger,) in self._database.rows(query, start, end, source)}

    def expire(self, before: float) -> None:
        self._database.rows("DELETE FROM visits WHERE end < ?", before)
