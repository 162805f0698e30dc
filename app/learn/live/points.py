"""Vectors with what is known about how far to trust them, and the distance between them."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from app.learn.arrays import Floats, Integers, Mask


@dataclass(frozen=True)
class Points:
    """Vectors, each with what is known about it."""

    vectors: Floats  # (n, d)
    scales: Floats  # (n,) up to 1, and lower where the space is crowded
    turns: Floats  # (n,) 0 to 1
    weights: Floats  # (n,) 1 for a clean point, down to 0
    penalties: Floats  # (n, 2) for two kinds of flaw. Two points that share one look alike because of it.

    @classmethod
    def euclidean(cls, vectors: Floats) -> Self:
        scales, turns, weights = np.repeat(np.array([[1], [0], [1]], np.float32), len(vectors), axis=1)
        return cls(vectors, scales, turns, weights, np.zeros((len(vectors), 2), np.float32))

    @property
    def flaws(self) -> Floats:
        """(n,) 0 for a clean point, up to 1 for one that is wholly turned or poor."""
        return np.maximum(self.turns, 1 - self.weights)

    def __len__(self) -> int:
        return len(self.vectors)

    def __add__(self, others: "Points") -> "Points":
        return Points(*(np.concatenate([getattr(self, f.name), getattr(others, f.name)]) for f in fields(self)))

    def __getitem__(self, which: Integers | Mask | list[int] | slice) -> "Points":
        return Points(*(values[which] for values in vars(self).values()))

    def __setitem__(self, which: Integers | list[int], points: "Points") -> None:
        for name, values in vars(points).items():
            getattr(self, name)[which] = values

    def distances(self, others: "Points") -> Floats:
        """(n, m): ||a - b|| / sqrt(scale_a scale_b), plus the lesser penalty of each kind."""
        own, theirs = (np.vecdot(points.vectors, points.vectors) for points in (self, others))
        squares = np.maximum(0, own[:, None] + theirs - 2 * (self.vectors @ others.vectors.T))
        return np.asarray(
            np.sqrt(squares / (self.scales[:, None] * others.scales))
            + np.minimum.outer(self.penalties[:, 0], others.penalties[:, 0])
            + np.minimum.outer(self.penalties[:, 1], others.penalties[:, 1])
        )

    def distances_in_pairs(self, others: "Points") -> Floats:
        """(n,) the diagonal of `distances`."""
        apart = np.linalg.norm(self.vectors - others.vectors, axis=1) / np.sqrt(self.scales * others.scales)
        return np.asarray(apart + np.minimum(self.penalties, others.penalties).sum(axis=1))
