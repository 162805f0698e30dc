"""Which tracks are most alike. That owes nothing to who is enrolled, so it is worked out once for each track."""

from collections.abc import Iterator

import numpy as np

from app.faces.likeness import sums, unit
from app.learn.arrays import Floats, Integers
from app.naming.joining import NEIGHBOURS

NONE = -1
REACH = 100_000  # tracks among which each one's neighbours are sought. More miss fewer, and cost more.
_CELL = 1024  # tracks that are compared in one go
_FULLNESS = 0.8  # of an average cell, over that of the nearest ones, where tracks crowd


def find_neighbours(vectors: Floats, rows: Integers, reach: int = REACH) -> Integers:
    """(rows, 8) for each of these ascending rows, the nearest that come before it, or NONE. Vectors have length 1.

    Looking only backwards means that adding tracks changes no earlier answer. It also keeps the graph connected: of
    many near copies, which would be each other's only neighbours, the first has to look further.

    The search is exact unless that would cost more than it does for a whole library of `reach` tracks.
    """
    found = np.full((len(rows), NEIGHBOURS), NONE, np.int32)
    cosines = np.full(found.shape, -np.inf, np.float32)
    is_small = len(rows) * len(vectors) <= reach**2
    for cell, seekers in _everywhere(vectors, rows) if is_small else _nearby(vectors, rows, reach):
        theirs = vectors[cell]
        for first in range(0, len(seekers), _CELL // 4):
            some = seekers[first : first + _CELL // 4]
            before_all, before_any = cell.searchsorted(rows[some[[0, -1]]])
            offers = vectors[rows[some]] @ theirs[:before_any].T
            np.putmask(offers[:, before_all:], cell[before_all:before_any] >= rows[some, None], -np.inf)
            while offers.size:  # Each swaps its worst neighbour for its best offer, for as long as that is better.
                each, best, worst = np.arange(len(some)), offers.argmax(axis=1), cosines[some].argmin(axis=1)
                each = each[offers[each, best] > cosines[some, worst]]
                some, best, worst = some[each], best[each], worst[each]
                found[some, worst], cosines[some, worst] = cell[best], offers[each, best]
                offers[each, best] = -np.inf
                offers = offers[each]
    return found


def _everywhere(vectors: Floats, rows: Integers) -> Iterator[tuple[Integers, Integers]]:
    """Cells of tracks, each with the places in `rows` of those that look there."""
    for cell in np.array_split(np.arange(len(vectors)), len(vectors) // _CELL + 1):
        yield cell, np.flatnonzero(rows > cell.min(initial=len(vectors)))


def _nearby(vectors: Floats, rows: Integers, reach: int) -> Iterator[tuple[Integers, Integers]]:
    """The same, with cells of like tracks from k-means. Each row looks in those whose centres are nearest."""
    centres, sample = vectors[::_CELL], vectors[:: _CELL // 32]
    for _ in range(5):
        centres = unit(sums(_nearest(sample, centres), sample))
    homes = _nearest(vectors, centres)
    cells = np.split(np.argsort(homes, kind="stable"), np.bincount(homes, minlength=len(centres)).cumsum()[:-1])
    visits = min(len(cells), int(_FULLNESS * reach / _CELL) + 1)
    for some in np.array_split(np.arange(len(rows)), len(rows) // (16 * _CELL) + 1):
        cosines = centres @ vectors[rows[some]].T
        looks = cosines >= np.partition(cosines.T.copy(), -visits)[:, -visits]
        yield from ((cell, some[look]) for cell, look in zip(cells, looks, strict=True))


def _nearest(vectors: Floats, centres: Floats) -> Integers:
    parts = np.array_split(vectors, len(vectors) // _CELL + 1)
    return np.concatenate([(part @ centres.T).argmax(axis=1) for part in parts])
