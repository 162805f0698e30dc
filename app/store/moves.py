"""Giving references, or all that a person has, to somebody else, in a way that can be taken back."""

from app.store.database import Database

# Each place that holds a person's id, with the rows in which a merge changes it.
_PLACES = {
    "examples.person": "1",
    "unlearned.person": "1",
    "visits.person": "1",
    "strangers.person": "1",
    "strangers.hint": "1",
    "strangers.dismissed": "1",
    "corrections.person": "1",
    "corrections.other": "kind = 'move'",
}


class Moves:
    """Each method takes a correction whose `other` gives and whose `person` receives. Call within a change."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def move(self, action: int, references: list[int]) -> None:
        """A move to nobody retires them."""
        if self._people(action)[1] is None:
            statement = "UPDATE examples SET retired_by = ? WHERE id = ?"
        else:
            statement = "INSERT INTO moved VALUES (?, 'examples.person', ?)"
        self._database.run_for_each(statement, ((action, reference) for reference in references))
        self.carry(action)

    def merge(self, action: int) -> None:
        """Also to redo it. What said that the two were different people is retired, and so is a photo that both had."""
        database, (person, into) = self._database, self._people(action)
        database.rows("DELETE FROM moved WHERE correction = ?", action)
        database.rows("UPDATE examples SET retired_by = NULL WHERE retired_by = ?", action)
        needless = database.rows(
            "SELECT id FROM said_examples WHERE veto AND person IN (?1, ?2) "
            "  AND track IN (SELECT track FROM standing_examples WHERE NOT veto AND person IN (?1, ?2)) "
            "UNION SELECT id FROM standing_examples WHERE NOT veto AND person = ?1 AND length(crop) "
            "  AND crop IN (SELECT crop FROM standing_examples WHERE NOT veto AND person = ?2)",
            *(person, into),
        )
        database.run_for_each("UPDATE examples SET retired_by = ? WHERE id = ?", ((action, *row) for row in needless))
        for place, rows in _PLACES.items():
            table, column = place.split(".")
            statement = f"INSERT INTO moved SELECT ?, ?, id FROM {table} WHERE {column} = ? AND {rows}"
            database.rows(statement, action, place, person)
        self.carry(action)

    def carry(self, action: int, *, back: bool = False) -> None:
        """Changes the values that it noted, unless something else has changed them since."""
        old, new = self._people(action)[:: -1 if back else 1]
        for place in _PLACES:
            table, column = place.split(".")
            self._database.rows(
                f"UPDATE {table} SET {column} = ? WHERE {column} = ? "
                "AND id IN (SELECT id FROM moved WHERE correction = ? AND place = ?)",
                *(new, old, action, place),
            )

    def _people(self, action: int) -> tuple[int | None, ...]:
        return tuple(self._database.rows("SELECT other, person FROM corrections WHERE id = ?", action)[0])
