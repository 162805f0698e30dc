"""Similarity graphs, as dense symmetric matrices of edge weights."""

import numpy as np
from numpy.typing import ArrayLike

from app.learn import checks
from app.learn.arrays import Floats, Mask

# A smaller weight is no edge: products of such weights underflow. It parts points more than 26 sigma apart.
NEGLIGIBLE = 1e-150


def similarity_graph(points: ArrayLike, sigma: float, *, epsilon: float = 0.0, neighbours: int | None = None) -> Floats:
    """The (n, n) weights exp(-d² / 2σ²) between (n, d) `points`, with zeros on the diagonal.

    Weights below `epsilon` are dropped. With `neighbours`, an edge is kept only if one of its ends is among that many
    nearest to the other. Either cuts false bridges between classes, and too much of either leaves unlabelled islands.
    """
    checks.above("sigma", sigma)
    checks.between("epsilon", epsilon, 0, 1)
    distances = pairwise_distances(checks.points("points", points))
    weights = gaussian(distances, sigma, epsilon)
    if neighbours is not None:
        checks.whole("neighbours", neighbours, 1)
        near = np.zeros(distances.shape, dtype=bool)
        np.put_along_axis(near, distances.argsort(axis=1, kind="stable")[:, :neighbours], True, axis=1)
        weights *= near | near.T
    return weights


def distances_between(these: Floats, those: Floats) -> Floats:
    """(m, n) Euclidean distances from (m, d) points to (n, d) points."""
    from scipy.spatial.distance import cdist

    return cdist(these, those)


def pairwise_distances(points: Floats) -> Floats:
    """(n, n) Euclidean distances, with inf on the diagonal: no point is its own neighbour."""
    distances = distances_between(points, points)
    np.fill_diagonal(distances, np.inf)
    return distances


def gaussian(distances: Floats, sigma: float, epsilon: float = 0.0) -> Floats:
    """exp(-d² / 2σ²) for each distance, or 0 where that is negligible or below `epsilon`."""
    weights: Floats = np.exp(-0.5 * np.square(distances / sigma))
    weights[weights < max(epsilon, NEGLIGIBLE)] = 0
    return weights


def laplacian(weights: Floats) -> Floats:
    """L = D - W, so that f'Lf sums w (f_i - f_j)² over the edges."""
    degrees: Floats = weights.sum(axis=1)
    return np.diag(degrees) - weights


def reachable(edges: Mask, starts: Mask) -> Mask:
    """(n,) which nodes can be reached from `starts`, where edges[i, j] leads from i to j."""
    reached, frontier = starts.copy(), starts
    while frontier.any():
        frontier = edges[frontier].any(axis=0) & ~reached
        reached |= frontier
    return reached
