"""The learned graph as it was last saved, and the deletions that every running app must repeat."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from typing import Literal, TypeAlias

from app.faces.view import View
from app.learn.live.centroids import Link
from app.store.database import Database
from app.store.rows import VIEW, VIEW_MARKS, to_row, to_view

PurgeKind: TypeAlias = Literal["person", "node", "all"]


@dataclass(frozen=True)
class Node:
    id: int
    multiplicity: int
    used: int  # the learner's step
    rival: int | None
    source: str
    view: View


@dataclass(frozen=True)
class Purge:
    id: int
    kind: PurgeKind
    target: int  # a person's or a node's id


class SavedGraph:
    def __init__(self, database: Database) -> None:
        self._database = database

    def ids(self) -> set[int]:
        return {node for (node,) in self._database.rows("SELECT id FROM nodes")}

    def nodes(self) -> list[Node]:
        rows = self._database.rows(
            f"SELECT id, multiplicity, used, rival, source, {VIEW} FROM nodes JOIN node_faces USING (id) ORDER BY id"
        )
        return [
            Node(node, count, used, rival, source, to_view(view)) for node, count, used, rival, source, *view in rows
        ]

    def links(self) -> list[Link]:
        return [Link(*row) for row in self._database.rows("SELECT a, b, weight, track FROM links")]

    def save(self, nodes: Sequence[Node], links: Iterable[Link]) -> None:
        """Replaces the graph. Hold the lease."""
        database, wanted = self._database, {node.id for node in nodes}
        with database.transaction():
            stored = self.ids()
            database.rows("DELETE FROM links")
            self.delete(stored - wanted)
            database.run_for_each(
                "INSERT INTO nodes VALUES (?, ?, ?, (SELECT id FROM people WHERE id = ?)) ON CONFLICT (id) DO UPDATE "
                "SET multiplicity = excluded.multiplicity, used = excluded.used, rival = excluded.rival",
                ((node.id, node.multiplicity, node.used, node.rival) for node in nodes),
            )
            database.run_for_each(
                f"INSERT INTO node_faces (id, source, {VIEW}) VALUES (?, ?, {VIEW_MARKS})",
                ((node.id, node.source, *to_row(node.view)) for node in nodes if node.id not in stored),
            )
            database.run_for_each(
                "INSERT INTO links VALUES (?, ?, ?, ?)",
                (astuple(link) for link in links if link.a in wanted and link.b in wanted),
            )

    def delete(self, nodes: Iterable[int]) -> None:
        self._database.run_for_each("DELETE FROM nodes WHERE id = ?", zip(nodes))

    def trim(self, most: int) -> None:
        """Those that were used last stay."""
        self._database.rows(
            "DELETE FROM nodes WHERE id IN (SELECT id FROM nodes ORDER BY used DESC LIMIT -1 OFFSET ?)", most
        )

    def purge(self, kind: PurgeKind, target: int, nodes: Iterable[int]) -> None:
        """Deletes these nodes, and tells running apps to do likewise with what they have not saved."""
        with self._database.change():
            self.delete(nodes)
            self._database.rows("INSERT INTO purges (kind, target) VALUES (?, ?)", kind, target)

    def purges(self, after: int) -> list[Purge]:
        return [Purge(*row) for row in self._database.rows("SELECT * FROM purges WHERE id > ? ORDER BY id", after)]
