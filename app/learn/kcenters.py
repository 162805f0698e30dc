"""Incremental k-centers with a taboo list: room for each new point is made by merging the two closest centroids."""

from collections.abc import Iterable
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from app.learn import checks
from app.learn.arrays import Floats, Integers, Mask
from app.learn.graphs import pairwise_distances


def online_ssl_update_centroids(
    x: ArrayLike, centroids: ArrayLike, multiplicities: ArrayLike, taboo: Iterable[int], k: int
) -> tuple[Floats, Integers, int]:
    """Take in the point `x` (d,), and return new centroids (n, d), multiplicities (n,) and the index that x now has.

    `taboo` holds the indices of the labelled centroids, which count towards `k`. They are never moved, lost or merged
    with each other, and x is always a centroid of its own. The arguments are left as they are.
    """
    checks.whole("k", k, 2)
    point = checks.vector("x", x)
    points = checks.points("centroids", centroids, len(point))
    counts = checks.multiplicities(multiplicities, len(points))
    is_taboo = _taboo_mask(taboo, len(points))
    if len(points) > k:
        raise ValueError(f"k must be at least the number of centroids, {len(points)}, not {k}")
    if len(points) < k:
        return np.vstack([points, point]), np.append(counts, 1), len(points)
    if is_taboo.all():
        raise ValueError(f"all {k} centroids are taboo (labelled), so none can make room: raise k")

    stays, leaves = survivor_first(closest_pair(pairwise_distances(points), is_taboo), counts, is_taboo)
    counts[stays] += counts[leaves]
    points[leaves], counts[leaves] = point, 1
    return points, counts, leaves


def closest_pair(distances: Floats, taboo: Mask | None = None) -> tuple[int, int]:
    """The two closest nodes that are not both taboo, lower index first. There must be such a pair.

    `distances` (n, n) is symmetric with inf on the diagonal, and `taboo` is (n,).
    """
    free = np.arange(len(distances)) if taboo is None else np.flatnonzero(~taboo)
    partners = distances.argmin(axis=1)
    nearest = distances[free, partners[free]]
    pairs = ((node, int(partners[node])) for node in free[nearest == nearest.min()].tolist())
    return min((min(pair), max(pair)) for pair in pairs)


def survivor_first(
    pair: tuple[int, int], multiplicities: Integers | Floats, taboo: Mask | None = None
) -> tuple[int, int]:
    """(stays, leaves): the taboo one stays, else the one that stands for more points, else the lower index."""
    leaves, stays = sorted(pair, key=lambda node: (taboo is not None and taboo[node], multiplicities[node], -node))
    return stays, leaves


def _taboo_mask(taboo: Iterable[int], centroids: int) -> Mask:
    if not isinstance(taboo, Iterable):
        raise ValueError(f"taboo must be a set of indices, not {taboo!r}")
    mask = np.zeros(centroids, dtype=bool)
    for index in taboo:
        if isinstance(index, bool) or not (isinstance(index, Integral) and 0 <= index < centroids):
            raise ValueError(f"taboo must hold indices of the {centroids} centroids, not {index!r}")
        mask[index] = True
    return mask
