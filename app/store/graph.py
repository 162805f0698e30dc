"""The learned graph as it was last saved, and the deletions that every running app must repeat."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from app.faces.view import View
from app.store.database import Database
from app.store.rows import VIEW, VIEW_MARKS, sound_rows, to_row, to_view

log = logging.getLogger(__name__)

MOST_CENTROIDS = 2000  # Memory grows with the square of their number.
MOST_UNLEARNED = 400  # the newest stay

PurgeKind: TypeAlias = Literal["person", "node", "picture", "all"]


@dataclass(eq=False)
class Centroid:
    """A learned view, which stands for `multiplicity` views that were like it."""

    id: int
    multiplicity: int
    used: int  # the learner's step at which it last was of use
    rival: int | None  # a person whom it was seen beside, and so is not
    source: str
    view: View
    owner: int | None = None  # the person whom it is taken for; worked out again, and not saved


@dataclass(frozen=True)
class Purge:
    """A deletion that every running app must also make in its own graph."""

    id: int
    kind: PurgeKind
    target: int  # a person's or a centroid's id


class SavedGraph:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._warned = False

    def ids(self) -> set[int]:
        return {centroid for (centroid,) in self._database.rows("SELECT id FROM nodes")}

    def centroids(self) -> list[Centroid]:
        with self._database.transaction(write=False):
            stored = self._database.value("SELECT count(*) FROM node_faces")
            sound = sound_rows(
                self._database,
                f"SELECT id, multiplicity, used, rival, source, {VIEW} FROM nodes JOIN node_faces USING (id) "
                "WHERE typeof(multiplicity) = 'integer' AND multiplicity > 0 ORDER BY id",
            )
        if len(sound) < stored and not self._warned:
            log.warning("Damaged learned views are left out: %d of %d.", stored - len(sound), stored)
            self._warned = True
        return [Centroid(key, v, used, rival, source, to_view(view)) for key, v, used, rival, source, *view in sound]

    def save(self, centroids: Sequence[Centroid]) -> None:
        """Replaces the graph. Hold the lease."""
        database, wanted = self._database, {each.id for each in centroids}
        with database.transaction():
            stored = self.ids()
            self.delete(stored - wanted)
            database.run_for_each(
                "INSERT INTO nodes VALUES (?, ?, ?, (SELECT id FROM people WHERE id = ?)) ON CONFLICT (id) DO UPDATE "
                "SET multiplicity = excluded.multiplicity, used = excluded.used, rival = excluded.rival",
                ((each.id, each.multiplicity, each.used, each.rival) for each in centroids),
            )
            database.run_for_each(
                f"INSERT INTO node_faces (id, source, {VIEW}) VALUES (?, ?, {VIEW_MARKS})",
                ((each.id, each.source, *to_row(each.view)) for each in centroids if each.id not in stored),
            )

    def delete(self, centroids: Iterable[int]) -> None:
        self._database.run_for_each("DELETE FROM nodes WHERE id = ?", zip(centroids))

    def unlearned(self) -> list[View]:
        """The learned views that the user removed. They have no crop."""
        query = "SELECT vector, turn, quality, x'', 0.0, NULL, NULL, 0 FROM unlearned"
        return list(map(to_view, sound_rows(self._database, query)))

    def unlearn(self, person: int, view: View) -> None:
        database = self._database
        database.rows(
            "INSERT INTO unlearned (person, vector, turn, quality) VALUES (?, ?, ?, ?)", person, *to_row(view)[:3]
        )
        database.rows(
            "DELETE FROM unlearned WHERE id IN (SELECT id FROM unlearned ORDER BY id DESC LIMIT -1 OFFSET ?)",
            MOST_UNLEARNED,
        )

    def allow_again(self, person: int | None) -> None:
        """Forgets which views were removed, of one person or of everybody."""
        self._database.rows("DELETE FROM unlearned WHERE person = coalesce(?, person)", person)

    def erase_picture(self, centroid: int) -> None:
        """Its embedding stays. Running apps do likewise."""
        self._database.rows(
            "UPDATE node_faces SET crop = x'', checksum = 0, landmarks = NULL, source = '' WHERE id = ?", centroid
        )
        self.purge("picture", centroid, [])

    def trim(self, most: int) -> None:
        """Those that were used last stay."""
        self._database.rows(
            "DELETE FROM nodes WHERE id IN (SELECT id FROM nodes ORDER BY used DESC LIMIT -1 OFFSET ?)", most
        )

    def purge(self, kind: PurgeKind, target: int, centroids: Iterable[int]) -> None:
        """Deletes these centroids, and tells running apps to do likewise with what they have not saved."""
        with self._database.change():
            self.delete(centroids)
            self._database.rows("INSERT INTO purges (kind, target) VALUES (?, ?)", kind, target)

    def purges(self, after: int) -> list[Purge]:
        return [Purge(*row) for row in self._database.rows("SELECT * FROM purges WHERE id > ? ORDER BY id", after)]
