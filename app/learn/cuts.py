"""MinCut (Blum and Chawla 2001): label a graph by the cheapest cut between two classes."""

from collections.abc import Collection

import numpy as np
from numpy.typing import ArrayLike

from app.learn import checks
from app.learn.arrays import Floats, Mask
from app.learn.graphs import reachable
from app.learn.labels import Label, from_signs, two_signs

UNITS = 2**28  # SciPy's flows are 32-bit integers, and an edge may have to hold four times this.
TOLERANCE = 1e-12  # By how much, as a share of its cost, a cut may be dearer than the cheapest.


def mincut(weights: ArrayLike, labels: Collection[Label]) -> list[Label | None]:
    """A label for each node of the (n, n) graph, such that the edges between the two classes weigh least.

    A part of the graph with no label gives None. Of equally cheap cuts, the one nearest the first class is taken.
    """
    graph = checks.graph(weights)
    classes, signs = two_signs(labels, len(graph))
    free = signs == 0
    # The labelled nodes of the first class become one node, the source, and those of the second the sink.
    merged = np.vstack([signs < 0, signs > 0, np.eye(len(graph))[free]])
    with_source = _source_side(merged @ graph @ merged.T)
    sides = np.where(with_source, -1.0, 1.0) @ merged
    return from_signs(sides * reachable(graph > 0, ~free), classes)


def _source_side(capacities: Floats) -> Mask:
    """(m,) the nodes on node 0's side of the cheapest cut between nodes 0 and 1.

    The solver takes whole numbers, and rounding once would erase the very weights that a cheap cut is made of. So each
    round sends what flow it can, and the next one looks at what is left in finer units.
    """
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_flow

    source = np.arange(len(capacities)) == 0
    residual = capacities.copy()
    side: Mask = source
    while (unsent := residual[side][:, ~side].sum()) > TOLERANCE * capacities[side][:, ~side].sum():
        # No more than `unsent` can still flow, so an edge that is capped at twice that is never in the cut.
        rounded = (residual.clip(0, 2 * unsent) / unsent * UNITS).astype(np.int32)
        flow = maximum_flow(csr_array(rounded), 0, 1).flow.toarray()
        side = reachable(rounded > flow, source)
        residual -= flow / UNITS * unsent
    return side
