"""Which tracks are most alike. That owes nothing to who is enrolled, so it is worked out once for each track."""

import numpy as np

from app.learn.arrays import Floats, Integers
from app.naming.joining import NEIGHBOURS

NONE = -1
_CELLS = 2**22  # compared in one go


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
