"""Vectors with what is known about how far to trust them, and the distance between them."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from app.learn.arrays import Floats, Integers, Mask

# Two points that share a flaw look alike because of it. Higher penalties link fewer of them, rightly or wrongly.
BOTH_TURNED = 0.035
BOTH_POOR = 0.3


@dataclass(frozen=True)
class Points:
    vectors: Floats  # (n, d)
    scales: Floats  # (n,) up to 1, and lower where the space is crowded
    turns: Floats  # (n,) 0 to 1
    weights: Floats  # (n,) 1 for a clean point, down to 0

    @classmethod
    def euclidean(cls, vectors: Floats) -> Self:
        return cls(vectors, *np.repeat(np.array([[1], [0], [1]], np.float32), len(vectors), axis=1))

    def __len__(self) -> int:
        return len(self.vectors)

    def __add__(self, others: "Points") -> "Points":
        return Points(*(np.concatenate([getattr(self, f.name), getattr(others, f.name)]) for f in fields(self)))

    def __getitem__(self, which: Integers | Mask | list[int] | slice) -> "Points":
        return Points(self.vectors[which], self.scales[which], self.turns[which], self.weights[which])

    def __setitem__(self, which: Integers | list[int], points: "Points") -> None:
        for name, values in vars(points).items():
            getattr(self, name)[which] = values

    def distances(self, others: "Points") -> Floats:
        """(n, m): ||a - b|| / sqrt(scale_a scale_b), plus the penalties."""
        own, theirs = (np.vecdot(points.vectors, points.vectors) for points in (self, others))
        squares = np.maximum(0, own[:, None] + theirs - 2 * (self.vectors @ others.vectors.T))
        return np.asarray(
            np.sqrt(squares / (self.scales[:, None] * others.scales))
            + BOTH_TURNED * np.minimum.outer(self.turns, others.turns)
            + BOTH_POOR * (1 - np.maximum.outer(self.weights, others.weights))
        )
