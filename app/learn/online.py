"""Online harmonic learners (Valko, Kveton, Huang and Ting 2010): place a point in the graph, then solve.

The three learners differ only in how they place a point.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from app.learn import checks
from app.learn.arrays import Floats, Integers, Mask
from app.learn.graphs import distances_between, gaussian, pairwise_distances
from app.learn.harmonic import spread_labels
from app.learn.kcenters import online_ssl_update_centroids
from app.learn.labels import Label, classes_of, one_hot


@dataclass(frozen=True)
class _Nodes:
    """All that a learner remembers. It is replaced and never changed, so a prediction can try a point out."""

    centroids: Floats = field(default_factory=lambda: np.empty((0, 0)))  # (n, d)
    multiplicities: Integers = field(default_factory=lambda: np.empty(0, dtype=np.int64))  # (n,)
    labels: tuple[Label, ...] = ()
    radius: float = 0.0  # The spacing that doubling keeps.

    @property
    def taboo(self) -> Mask:
        return np.array([label is not None for label in self.labels], dtype=bool)

    def appended(self, point: Floats, label: Label) -> "_Nodes":
        centroids = np.vstack([self.centroids.reshape(-1, len(point)), point])
        return _Nodes(centroids, np.append(self.multiplicities, 1), (*self.labels, label), self.radius)

    def joined(self, node: int) -> "_Nodes":
        """With one more point at this node."""
        return replace(self, multiplicities=self.multiplicities + (np.arange(len(self.labels)) == node))


class _OnlineLearner(ABC):
    def __init__(self, *, sigma: float, gamma: float = 0.0, epsilon: float = 0.0) -> None:
        checks.above("sigma", sigma)
        checks.between("gamma", gamma)
        checks.between("epsilon", epsilon, 0, 1)
        self._sigma, self._gamma, self._epsilon = sigma, gamma, epsilon
        self._nodes = _Nodes()

    @property
    def centroids(self) -> Floats:
        """(n, d) where the nodes of the graph are."""
        return self._nodes.centroids.copy()

    @property
    def multiplicities(self) -> Integers:
        """(n,) how many points each node stands for."""
        return self._nodes.multiplicities.copy()

    @property
    def labels(self) -> list[Label | None]:
        """The label that each node was given, or None."""
        return list(self._nodes.labels)

    def learn_one(self, x: ArrayLike, label: Label | None = None) -> None:
        """Take in the point `x` (d,). A labelled point stays in the graph for good."""
        if label is not None:
            classes_of([*self._nodes.labels, label])  # Refuses a label that would break every later prediction.
        self._nodes, _ = self._place(self._point(x), label)

    def score_one(self, x: ArrayLike) -> dict[Label, float]:
        """The score for each class that `x` would have if it were learned now. Nothing is changed."""
        point = self._point(x)
        if not self._nodes.taboo.any():
            return {}
        nodes, index = self._place(point, None)
        classes, targets = one_hot(nodes.labels, len(nodes.labels))
        weights = gaussian(pairwise_distances(nodes.centroids), self._sigma, self._epsilon)
        scores = spread_labels(weights, nodes.multiplicities, targets, self._gamma)
        return dict(zip(classes, scores[index].tolist(), strict=True))

    def predict_one(self, x: ArrayLike) -> Label | None:
        """The class with the best score, or None if no path leads from `x` to a label. Nothing is changed."""
        scores = self.score_one(x)
        return max(scores, key=scores.__getitem__) if any(scores.values()) else None

    def _point(self, x: ArrayLike) -> Floats:
        return checks.vector("x", x, self._nodes.centroids.shape[1] or None)

    @abstractmethod
    def _place(self, point: Floats, label: Label) -> tuple[_Nodes, int]:
        """The nodes with this point taken in, and the index of the one that stands for it."""


class NaiveOnline(_OnlineLearner):
    """Every point is a node, so the cost of a prediction grows with the cube of the stream's length."""

    def _place(self, point: Floats, label: Label) -> tuple[_Nodes, int]:
        return self._nodes.appended(point, label), len(self._nodes.labels)


class IncrementalKCenters(_OnlineLearner):
    """At most `k` nodes, labelled ones included: the closest two merge to make room for each new point.

    Raising `k` follows the naive learner more closely, at a cost that grows with its cube.
    """

    def __init__(self, k: int, *, sigma: float, gamma: float = 0.0, epsilon: float = 0.0) -> None:
        super().__init__(sigma=sigma, gamma=gamma, epsilon=epsilon)
        checks.whole("k", k, 2)
        self._k = k

    def _place(self, point: Floats, label: Label) -> tuple[_Nodes, int]:
        old = self._nodes
        centroids, multiplicities, index = online_ssl_update_centroids(
            point, old.centroids, old.multiplicities, np.flatnonzero(old.taboo), self._k
        )
        return _Nodes(centroids, multiplicities, (*old.labels[:index], label, *old.labels[index + 1 :])), index


class DoublingKCenters(_OnlineLearner):
    """At most `k` unlabelled nodes, each at least `radius` from every other node (Charikar et al. 1997).

    When there are too many, the radius is multiplied by `growth`. Lowering that towards 1 keeps nearer to k nodes, and
    loosens the bound on how far a point may be from its node: radius · growth / (growth - 1).
    """

    def __init__(self, k: int, *, sigma: float, gamma: float = 0.0, epsilon: float = 0.0, growth: float = 2.0) -> None:
        super().__init__(sigma=sigma, gamma=gamma, epsilon=epsilon)
        checks.whole("k", k, 1)
        checks.above("growth", growth, 1)
        self._k, self._growth = k, growth
        self._nodes = _Nodes(radius=sigma / 1000)  # The kernel cannot tell points this close apart.

    @property
    def radius(self) -> float:
        return self._nodes.radius

    def _place(self, point: Floats, label: Label) -> tuple[_Nodes, int]:
        nodes, index = self._nodes.appended(point, label), len(self._nodes.labels)
        if label is not None:  # It takes over the unlabelled nodes within the radius.
            nodes, homes = _thinned(nodes)
            index = homes[index]
        elif index and (distances := distances_between(point[None], self._nodes.centroids)).min() < nodes.radius:
            nearest = int(distances.argmin())
            return self._nodes.joined(nearest), nearest
        while np.count_nonzero(~nodes.taboo) > self._k:
            nodes, homes = _thinned(replace(nodes, radius=nodes.radius * self._growth))
            index = homes[index]
        return nodes, int(index)


def _thinned(nodes: _Nodes) -> tuple[_Nodes, Integers]:
    """Merge greedily until the spacing holds. Also gives (n,) the new index of each node, or of the one it joined."""
    distances = distances_between(nodes.centroids, nodes.centroids)
    too_close = distances < nodes.radius
    kept = nodes.taboo
    for node in np.argsort(-nodes.multiplicities, kind="stable"):  # Heavy nodes first, so that fewer points move.
        if not too_close[node, kept].any():
            kept[node] = True
    homes = distances[:, kept].argmin(axis=1)
    homes[kept] = np.arange(kept.sum())  # Two labelled nodes may coincide.
    multiplicities = np.bincount(homes, nodes.multiplicities).astype(np.int64)
    labels = tuple(nodes.labels[node] for node in np.flatnonzero(kept))
    return _Nodes(nodes.centroids[kept], multiplicities, labels, nodes.radius), homes
