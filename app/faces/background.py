"""What a network's embeddings share whoever they are of, and how crowded each part of its space is.

A network may pack some groups of people much more tightly than others, so one threshold on raw distances is unsafe
for them and needlessly strict for the rest. scripts/benchmarks/fit_network.py makes the files.
"""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from app.faces.view import DIMENSIONS
from app.learn.arrays import Floats

FOLDER = Path(__file__).with_name("backgrounds")


class Background(NamedTuple):
    mean: Floats  # (128,) the mean face
    damping: Floats  # (128, 128) shrinks the directions in which darkness, grain and disguises move an embedding
    centres: Floats  # (centres, 128) of directions
    # (128,) a direction's product with this is 0 for the mean face, and 1 for the mean face in sunglasses
    sunglasses: Floats = np.zeros(DIMENSIONS, np.float32)
    typical: float = 1  # the median face's crowding; faces farther out are not scaled
    power: float = 0  # Higher protects look-alikes more, and names them less.
    radius: float = 1  # of the sphere that the points lie on

    @classmethod
    def load(cls, name: str, typical: float, power: float, radius: float) -> Self:
        with np.load(FOLDER / f"{name}.npz") as arrays:
            return cls(**arrays, typical=typical, power=power, radius=radius)

    def place(self, embeddings: Floats) -> tuple[Floats, Floats]:
        """(n, 128) vectors on the sphere, and (n,) scales, which are below 1 where it is crowded."""
        units = self.directions(embeddings)
        return self.radius * units, np.minimum(1, self.crowding(units) / self.typical) ** self.power

    def shaded(self, vectors: Floats) -> Floats:
        """(n,) how surely the faces at these places wear sunglasses, from 0 to 1. Nine bare faces in ten get 0."""
        return np.asarray((2 * vectors @ self.sunglasses / self.radius - 1).clip(0, 1))

    def directions(self, embeddings: Floats) -> Floats:
        """(n, 128) unit vectors from the mean face."""
        damped = (embeddings - self.mean) @ self.damping
        return np.asarray(damped / np.maximum(np.linalg.norm(damped, axis=1, keepdims=True), 1e-6))

    def crowding(self, directions: Floats) -> Floats:
        """(n,) the mean distance to the two nearest centres."""
        squares = 1 + (self.centres**2).sum(axis=1) - 2 * directions @ self.centres.T
        return np.asarray(np.sqrt(np.partition(squares, 1, axis=1)[:, :2]).mean(axis=1))
