"""Which tracks are most alike. That owes nothing to who is enrolled, so it is worked out once for each track."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from app.faces.distances import Hindsight
from app.learn.arrays import Floats, Integers
from app.library.footage import Footage

NEIGHBOURS = 8  # More join up a person's odd views, and give a stranger more chances of a lucky match.
NONE = -1
_CELLS, _PAIRS = 2**22, 2**11  # compared in one go


def find_neighbours(vectors: Floats, rows: Integers) -> Integers:
    """(rows, 8) for each of these rows, the nearest that come before it, or NONE. The vectors lie on a sphere.

    Looking only backwards means that adding tracks changes no earlier answer. It also keeps the graph connected: of
    many near copies, which would be each other's only neighbours, the first has to look further.
    """
    found = np.full((len(rows), NEIGHBOURS), NONE)
    step = max(64, _CELLS // max(1, len(vectors)))
    for first in range(0, len(rows), step):
        some = rows[first : first + step]
        likeness = vectors[some] @ vectors[: some.max() + 1].T
        for index, row in enumerate(some.tolist()):
            nearest = _largest(likeness[index, :row])
            found[first + index, : len(nearest)] = nearest
    return found


def _largest(values: Floats) -> Integers:
    return np.arange(len(values)) if len(values) <= NEIGHBOURS else values.argpartition(-NEIGHBOURS)[-NEIGHBOURS:]


@dataclass(frozen=True)
class Graph:
    """Tracks as nodes, with an edge between each two that may be one person."""

    footage: Footage
    a: Integers  # (edges,) rows of the footage
    b: Integers
    distances: Floats  # (edges,) with their margins

    @classmethod
    def of(cls, reaches: Hindsight, footage: Footage, neighbours: Integers) -> Self:
        """Tracks that were seen together are two people, however alike."""
        points, together = footage.points, footage.seen_together
        a, ranks = np.nonzero(neighbours != NONE)
        b = neighbours[a, ranks]
        apart = ~np.isin(a * len(points) + b, together.max(axis=1) * len(points) + together.min(axis=1))
        a, b = a[apart], b[apart]
        chunks = (slice(first, first + _PAIRS) for first in range(0, len(a) + 1, _PAIRS))
        distances = np.concatenate([points[a[some]].distances_in_pairs(points[b[some]]) for some in chunks])
        at_each_end = margins(reaches, np.r_[a, b], np.tile(distances, 2)).reshape(2, -1)
        return cls(footage, a, b, distances + at_each_end.max(axis=0))

    def both_ways(self) -> tuple[Integers, Integers, Floats]:
        """Each edge twice: from, to and distance."""
        return np.r_[self.a, self.b], np.r_[self.b, self.a], np.tile(self.distances, 2)


def margins(reaches: Hindsight, whose: Integers, distances: Floats) -> Floats:
    """What to add to each distance, given how close the closest of the same track or person is."""
    closest = np.full(whose.max(initial=0) + 2, np.inf)  # NOBODY falls on the spare last place.
    np.minimum.at(closest, whose, distances.astype(float))
    return np.asarray((reaches.close - closest[whose]).clip(0, reaches.shrink))
