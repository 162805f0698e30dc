"""Harmonic solutions (Zhu, Ghahramani and Lafferty 2003): labels spread along the edges of a graph.

A node's score for a class is the chance that a random walk from it ends at a label of that class. Each solution takes
(n, n) weights and n labels, None where there is none, and gives (n, c) scores with the classes in sorted order. A part
of the graph with no label scores zero. With `multiplicities`, node i stands for v_i coinciding points, and the weights
become V W V (Valko, Kveton, Huang and Ting 2010). The cost is cubic in n.
"""

from collections.abc import Collection
from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike

from app.learn import checks
from app.learn.arrays import Floats, Integers
from app.learn.graphs import gaussian, pairwise_distances
from app.learn.labels import Label, one_hot

# The error that a direct solution may have. Less sends more graphs the slower way, by halves.
TOLERANCE = 1e-9


def hard_harmonic(weights: ArrayLike, labels: Collection[Label], *, multiplicities: ArrayLike | None = None) -> Floats:
    """f_u = L_uu⁻¹ W_ul f_l. Every walk goes on until it meets a label, so even an outlier gets one."""
    return regularized_harmonic(weights, labels, 0.0, multiplicities=multiplicities)


def regularized_harmonic(
    weights: ArrayLike, labels: Collection[Label], gamma: float, *, multiplicities: ArrayLike | None = None
) -> Floats:
    """f_u = (L_uu + γV)⁻¹ W_ul f_l. A walk may die at every node, so the scores of outliers fall to zero.

    Raising `gamma` rejects outliers more firmly, and carries labels less far.
    """
    checks.between("gamma", gamma)
    graph = checks.graph(weights)
    _, targets = one_hot(labels, len(graph))
    return spread_labels(graph, checks.multiplicities(multiplicities, len(graph)), targets, gamma)


def soft_harmonic(
    weights: ArrayLike,
    labels: Collection[Label],
    gamma: float = 0.0,
    *,
    labelled_cost: float = 1.0,
    unlabelled_cost: float = 0.0,
    multiplicities: ArrayLike | None = None,
) -> Floats:
    """(CV + L + γV) f = CVy, which minimises (f - y)' CV (f - y) + f' (L + γV) f. Labels may be outvoted.

    C holds the two costs. Raising `labelled_cost` trusts labels more, wrong ones too; raising `unlabelled_cost` draws
    the other nodes towards zero.
    """
    checks.between("gamma", gamma)
    checks.above("labelled_cost", labelled_cost)
    checks.between("unlabelled_cost", unlabelled_cost)
    graph = checks.graph(weights)
    _, targets = one_hot(labels, len(graph))
    counts = checks.multiplicities(multiplicities, len(graph))
    costs = np.where(targets.any(axis=1), labelled_cost, unlabelled_cost) * counts
    return solve_grounded(graph * counts * counts[:, None], costs + gamma * counts, costs[:, None] * targets)


def online_ssl_compute_solution(
    centroids: ArrayLike, multiplicities: ArrayLike, labels: Collection[Label], sigma: float, gamma: float = 0.0
) -> Floats:
    """The (n, c) harmonic solution on (n, d) `centroids`, with weights V W V and W = exp(-d² / 2σ²).

    It equals the solution on the full graph in which every point has been moved onto its centroid.
    """
    checks.above("sigma", sigma)
    checks.between("gamma", gamma)
    points = checks.points("centroids", centroids)
    counts = checks.multiplicities(multiplicities, len(points))
    if len(points) == 0 == len(labels):
        return np.empty((0, 0))
    _, targets = one_hot(labels, len(points))
    return spread_labels(gaussian(pairwise_distances(points), sigma), counts, targets, gamma)


def spread_labels(weights: Floats, multiplicities: Integers, targets: Floats, gamma: float) -> Floats:
    """The regularized solution, (n, c). Rows of `targets` that are not all zero are labels, and stay as they are."""
    labelled = targets.any(axis=1)
    free = ~labelled
    from_free = weights[free] * multiplicities * multiplicities[free, None]
    to_labels = from_free[:, labelled]
    leak = to_labels.sum(axis=1) + gamma * multiplicities[free]
    scores = targets.copy()
    scores[free] = solve_grounded(from_free[:, free], leak, to_labels @ targets[labelled])
    return scores


def solve_grounded(weights: Floats, leak: Floats, pull: Floats) -> Floats:
    """Solve (diag(weights.sum(1) + leak) - weights) f = pull, in float64. Nodes with no path to a leak score zero.

    `weights` (u, u) is symmetric and its diagonal is ignored. `leak` (u,) is the weight that leaves each node for the
    labels and the sink, and `pull` (u, c) the part of it that goes to each class.
    """
    if len(leak) <= 1:
        return np.divide(pull, leak[:, None], out=np.zeros(pull.shape), where=leak[:, None] > 0)
    matrix = np.negative(weights, dtype=np.float64)
    np.fill_diagonal(matrix, 0)
    np.fill_diagonal(matrix, leak - matrix.sum(axis=1))
    with suppress(np.linalg.LinAlgError):
        solution = np.linalg.solve(matrix, np.column_stack([pull, leak]))
        # Every walk ends somewhere, so the extra column must be ones. It is not if a leak was lost to rounding.
        if np.abs(solution[:, -1] - 1).max() < TOLERANCE:
            return np.asarray(solution[:, :-1])
    return _solve_by_halves(weights, leak, pull)


def _solve_by_halves(weights: Floats, leak: Floats, pull: Floats) -> Floats:
    """The same system where it is singular, or singular to rounding, as with γ = 0 and a narrow kernel.

    Walks through the first half of the nodes become direct edges of the second half (a Schur complement). That takes
    only sums and products of weights, never a difference, so a leak of 1e-100 beside an edge of 1 is not lost.
    """
    half = len(leak) // 2
    across = weights[:half, half:]
    exits = solve_grounded(
        weights[:half, :half],
        leak[:half] + across.sum(axis=1, dtype=np.float64),
        np.column_stack([across, leak[:half], pull[:half]]),
    )
    rest = across.shape[1]
    to_second, to_leak, to_classes = exits[:, :rest], exits[:, rest], exits[:, rest + 1 :]
    second = solve_grounded(
        weights[half:, half:] + across.T @ to_second,
        leak[half:] + across.T @ to_leak,
        pull[half:] + across.T @ to_classes,
    )
    return np.vstack([to_classes + to_second @ second, second])
