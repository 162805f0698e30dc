"""A graph as a list of edges, for showing it and for tracing where a name came from."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from app.learn.arrays import Floats, Integers


@dataclass(frozen=True)
class Edges:
    """Each edge once."""

    ends: Integers  # (m, 2) nodes, the lower first
    weights: Floats  # (m,) above 0

    @classmethod
    def of(cls, weights: Floats) -> Self:
        """From a symmetric (n, n) matrix."""
        ends = np.argwhere(np.triu(weights, 1))
        return cls(ends, weights[ends[:, 0], ends[:, 1]])

    def strongest_path(self, starts: Integers, end: int, labelled: int) -> list[int] | None:
        """The nodes from one of `starts` to `end`, the last node, along which the resistance is least.

        The first `labelled` nodes pass nothing on, so no path leads through one.
        """
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import dijkstra

        lower, higher = self.ends.T
        usable = (higher >= labelled) & ((lower >= labelled) | np.isin(lower, starts))
        resistances = 1 / self.weights[usable].astype(float)
        graph = csr_array((resistances, (lower[usable], higher[usable])), shape=(end + 1, end + 1))
        (totals,), (towards_end,) = dijkstra(graph, directed=False, indices=[end], return_predecessors=True)
        if not np.isfinite(totals[starts]).any():
            return None
        path = [int(starts[totals[starts].argmin()])]
        while path[-1] != end:
            path.append(int(towards_end[path[-1]]))
        return path
