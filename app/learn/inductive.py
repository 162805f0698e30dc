"""Two-class classifiers that label new points without a new graph: f(x) = Σ α_i K(x, x_i) + b, with a Gaussian K.

Each minimises a loss, summed over points, plus ridge · ||f||²_K. The SVM problems need scikit-learn.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from app.learn import checks
from app.learn.arrays import Floats
from app.learn.graphs import distances_between, gaussian, laplacian, reachable, similarity_graph
from app.learn.harmonic import spread_labels
from app.learn.labels import Label, from_signs, two_signs

Expansion = tuple[Floats, float]  # α (n,) and b

GUESSING_ROUNDS = 30  # More lets the transductive SVM follow a cluster in smaller steps, for one more SVM each.


@dataclass(frozen=True)
class _Fitted:
    classes: list[Label]
    points: Floats  # (n, d)
    alpha: Floats  # (n,)
    bias: float


@dataclass(kw_only=True, eq=False)
class _KernelClassifier(ABC):
    sigma: float  # The width of K. Wider gives a straighter boundary.
    ridge: float = 0.01  # λ_1. More gives a smoother f, which fits the labels less closely.
    _fitted: _Fitted | None = field(default=None, init=False, repr=False)

    def __post_init__(self) -> None:
        checks.above("sigma", self.sigma)
        checks.above("ridge", self.ridge)

    def fit(self, points: ArrayLike, labels: Collection[Label]) -> Self:
        """Learn from (n, d) `points` and their n `labels`: two classes, and None for the unlabelled."""
        seen = checks.points("points", points)
        classes, signs = two_signs(labels, len(seen))
        kernel = gaussian(distances_between(seen, seen), self.sigma)
        linked = reachable(kernel > 0, signs != 0)  # Nothing can be learned about an island with no label.
        alpha, bias = self._solve(seen[linked], kernel[np.ix_(linked, linked)], signs[linked])
        self._fitted = _Fitted(classes, seen[linked], alpha, bias)
        return self

    def decision_function(self, points: ArrayLike) -> Floats:
        """(m,) f at (m, d) `points`: below 0 for the first class in sorted order, and 0 beyond the kernel's reach."""
        fitted = self._require_fit()
        asked = checks.points("points", points, fitted.points.shape[1])
        kernel = gaussian(distances_between(asked, fitted.points), self.sigma)
        return np.where(kernel.any(axis=1), kernel @ fitted.alpha + fitted.bias, 0.0)

    def predict(self, points: ArrayLike) -> list[Label | None]:
        """A class for each of (m, d) `points`, or None where f is 0."""
        return from_signs(self.decision_function(points), self._require_fit().classes)

    def _require_fit(self) -> _Fitted:
        if self._fitted is None:
            raise ValueError(f"this {type(self).__name__} has seen no labels: call fit first")
        return self._fitted

    @abstractmethod
    def _solve(self, points: Floats, kernel: Floats, signs: Floats) -> Expansion:
        """From (n, d) points, their (n, n) kernel and (n,) signs, which are 0 for the unlabelled."""


@dataclass(kw_only=True, eq=False)
class _GraphClassifier(_KernelClassifier):
    neighbours: int | None = None  # Sparsifies the graph, as in similarity_graph.

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.neighbours is not None:
            checks.whole("neighbours", self.neighbours, 1)

    def _graph(self, points: Floats) -> Floats:
        return similarity_graph(points, self.sigma, neighbours=self.neighbours)


@dataclass(kw_only=True, eq=False)
class _ManifoldClassifier(_GraphClassifier):
    graph_weight: float = 1.0  # λ_2. More holds f level along the graph; 0 ignores the unlabelled points.

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.between("graph_weight", self.graph_weight)

    def _solve(self, points: Floats, kernel: Floats, signs: Floats) -> Expansion:
        # The two penalties together are the norm of another kernel, K (I + λ_2/λ_1 L K)⁻¹, so what is left is a
        # supervised problem on the labelled points alone (Sindhwani, Niyogi and Belkin 2005).
        labelled = signs != 0
        identity = np.eye(len(points))
        penalty = self.graph_weight / self.ridge * laplacian(self._graph(points))
        warp = np.linalg.solve(identity + penalty @ kernel, identity[:, labelled])
        coefficients, bias = self._supervised(kernel[labelled] @ warp, signs[labelled])
        return warp @ coefficients, bias

    @abstractmethod
    def _supervised(self, kernel: Floats, signs: Floats) -> Expansion:
        """From the (l, l) kernel of the labelled points and their (l,) signs."""


class LapRLS(_ManifoldClassifier):
    """Squared loss + ridge · ||f||² + graph_weight · f'Lf, with b = 0 (Belkin, Niyogi and Sindhwani 2006)."""

    def _supervised(self, kernel: Floats, signs: Floats) -> Expansion:
        return np.linalg.solve(kernel + self.ridge * np.eye(len(signs)), signs), 0.0


class LapSVM(_ManifoldClassifier):
    """Hinge loss + ridge · ||f||² + graph_weight · f'Lf (Belkin, Niyogi and Sindhwani 2006)."""

    def _supervised(self, kernel: Floats, signs: Floats) -> Expansion:
        return _svm(kernel, signs, np.ones(len(signs)), self.ridge)


@dataclass(kw_only=True, eq=False)
class MaxMarginGraphCuts(_GraphClassifier):
    """An SVM on the signs of the regularized harmonic solution (Kveton, Valko, Rahimi and Huang 2010)."""

    gamma: float = 1e-3  # The sink. More trusts only points near the labels, and in the end gives the plain SVM.
    min_score: float = 1e-6  # ε: a point with a smaller |f| is left out. More keeps fewer and surer points.

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.between("gamma", self.gamma)
        checks.between("min_score", self.min_score, 0, 1)

    def _solve(self, points: Floats, kernel: Floats, signs: Floats) -> Expansion:
        targets = np.column_stack([signs < 0, signs > 0]).astype(np.float64)
        first, second = spread_labels(self._graph(points), np.ones(len(points), dtype=int), targets, self.gamma).T
        harmonic = second - first
        trusted = (np.abs(harmonic) >= self.min_score) & (harmonic != 0)
        return _svm(kernel, np.sign(harmonic), trusted.astype(np.float64), self.ridge)


@dataclass(kw_only=True, eq=False)
class TransductiveSVM(_KernelClassifier):
    """Hinge loss + ridge · ||f||² + unlabelled_weight · hat loss, max(0, 1 - |f|), on the unlabelled points.

    This is not convex, and the result is a local minimum. The hat loss is the hinge loss of a point's better label, so
    guessing labels alternates with training an SVM on them.
    """

    unlabelled_weight: float = 1.0  # λ_2. More drives the boundary harder into a gap; 0 gives the plain SVM.

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.between("unlabelled_weight", self.unlabelled_weight)

    def _solve(self, points: Floats, kernel: Floats, signs: Floats) -> Expansion:
        free = signs == 0
        guesses = signs.copy()
        alpha, bias = _svm(kernel, signs, np.where(free, 0.0, 1.0), self.ridge)
        if self.unlabelled_weight == 0 or not free.any():
            return alpha, bias

        # The surest points are guessed first, in the labels' ratio of classes, or one class could take every point.
        negative_share = np.mean(signs[~free] < 0)
        weights = np.where(free, self.unlabelled_weight, 1.0)
        for guessed in np.arange(1, GUESSING_ROUNDS + 1) / GUESSING_ROUNDS:
            values = kernel[free] @ alpha + bias
            low, high = np.quantile(values, [guessed * negative_share, 1 - guessed * (1 - negative_share)])
            guesses[free] = np.sign(values) * ((values <= low) | (values >= high))
            alpha, bias = _svm(kernel, guesses, weights * (guesses != 0), self.ridge)

        # Then the ratio is let go. Each change of a guess lowers the objective, so this settles long before the limit.
        for _ in range(len(signs)):
            better = np.where(free, np.copysign(1, kernel @ alpha + bias), signs)
            if np.array_equal(better, guesses):
                break
            guesses = better
            alpha, bias = _svm(kernel, guesses, weights, self.ridge)
        return alpha, bias


def _svm(kernel: Floats, signs: Floats, weights: Floats, ridge: float) -> Expansion:
    """Minimise Σ weights_i · max(0, 1 - signs_i f(x_i)) + ridge · ||f||². Points of weight 0 are left out."""
    try:
        from sklearn.svm import SVC
    except ImportError as error:
        raise ImportError("The SVM methods need scikit-learn: pip install scikit-learn") from error

    used = np.flatnonzero(weights)
    machine = SVC(kernel="precomputed", C=1 / (2 * ridge))
    machine.fit(kernel[np.ix_(used, used)], signs[used], sample_weight=weights[used])
    alpha = np.zeros(len(signs))
    alpha[used[machine.support_]] = machine.dual_coef_[0]
    return alpha, float(machine.intercept_[0])
