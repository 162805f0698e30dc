"""The one measure of likeness: the log-odds that two faces, or two sets of faces, are one person.

scripts/benchmarks/fit_network.py fits all of its numbers, for each network. docs/networks.md has the method.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from app.learn.arrays import Floats, Integers, Mask

FOLDER = Path(__file__).with_name("likenesses")
LEAST_WEIGHT = 0.05  # of a worthless face in a pool, which must not be empty
TRAITS = "constant", "spread", "poorness", "turn", "crowding", "size"
SAME_VIEW = 0.8  # a cosine
TRACK_WEIGHT = 4  # the most photos that a track counts for


@dataclass(frozen=True, eq=False)
class Likeness:
    """Faces are compared in two steps.

    A **pool** (d + 3,) stands for a set of faces: the sums of their directions, qualities, turns and weights, each
    weighted by quality. The pools of two sets add up to the pool of both. A **signature** (d + 3,) is a pool that is
    ready for `compare`.
    """

    mean: Floats  # (d,) the mean face
    whitening: Floats  # (d, d) shrinks the directions in which one person's faces differ
    centres: Floats  # (centres, d) the directions in which many people's faces crowd together
    gain: Floats  # (traits,) gives the log of how much a cosine counts
    offset: Floats  # (traits,) gives the log-odds against a match at a cosine of 0
    shared: Floats  # (2,) Two poor faces look alike because they are poor, and two turned ones as they are turned.
    lengths: Floats  # (2,) an embedding's length under which its quality falls, and the fall for each unit

    @classmethod
    def load(cls, name: str) -> Self:
        with np.load(FOLDER / f"{name}.npz") as arrays:
            return cls(**{key: values.astype(np.float32) for key, values in arrays.items()})

    def quality(self, length: Floats) -> Floats:
        """(n,) from 0 to 1. Some networks give a short embedding for a face that they can make little of."""
        return np.asarray(1 - self.lengths[1] * (self.lengths[0] - length)).clip(0, 1)

    def pools(self, embeddings: Floats, turns: Floats, qualities: Floats) -> Floats:
        """(n, d + 3) a pool for each of n faces."""
        directions = unit((unit(embeddings) - self.mean) @ self.whitening)
        columns = np.column_stack([directions, qualities, turns, np.ones_like(turns)])
        return np.asarray(columns * np.maximum(qualities, LEAST_WEIGHT)[:, None], np.float32)

    def traits(self, pools: Floats) -> tuple[Floats, Floats]:
        """(n, d) the pools' directions, and their (n, traits)."""
        means = pools / pools[:, -1:]
        directions, length = unit(means[:, :-3]), np.linalg.norm(means[:, :-3], axis=1).clip(1e-3)
        crowding = np.partition(directions @ self.centres.T, -2, axis=1)[:, -2:].mean(axis=1)
        poorness, turn, size = 1 - means[:, -3], means[:, -2], 1 - 1 / pools[:, -1].clip(1)
        return directions, np.column_stack([means[:, -1], -np.log(length), poorness, turn, crowding, size])

    def signatures(self, pools: Floats) -> Floats:
        return self.weigh(*self.traits(pools))

    def weigh(self, directions: Floats, traits: Floats) -> Floats:
        """(n, d + 3) signatures."""
        gains = np.exp(traits @ self.gain)[:, None]
        return np.column_stack([gains * directions, traits[:, 2:4] * self.shared, traits @ self.offset])


def compare(these: Floats, those: Floats) -> Floats:
    """(n, m) the log-odds that each of n signatures and each of m are one person."""
    alike = these[:, :-3] @ those[:, :-3].T - these[:, -3:-1] @ those[:, -3:-1].T
    return np.asarray(alike - these[:, -1:] - those[:, -1])


def compare_pairs(these: Floats, those: Floats) -> Floats:
    """(n,) the diagonal of `compare`."""
    alike = np.vecdot(these[:, :-3], those[:, :-3]) - np.vecdot(these[:, -3:-1], those[:, -3:-1])
    return np.asarray(alike - these[:, -1] - those[:, -1])


def same_view(these: Floats, those: Floats) -> Mask:
    """Whether signatures, whose shapes broadcast, are as alike as a face and its reflection, or two near frames."""
    return np.asarray(np.vecdot(unit(these[..., :-3]), unit(those[..., :-3])) >= SAME_VIEW)


def as_tracks(pools: Floats) -> Floats:
    """The pools of tracks, each as a few photos at most, so that a long visit does not outweigh all the others."""
    return np.asarray(
        pools * np.minimum(1, TRACK_WEIGHT * (pools[:, -3:-2] / pools[:, -1:]).clip(LEAST_WEIGHT) / pools[:, -1:])
    )


def sums(keys: Integers, rows: Floats) -> Floats:
    """The sum of the rows that have each key, in the order of the keys."""
    order = np.argsort(keys, kind="stable")
    return np.add.reduceat(rows[order], np.flatnonzero(np.diff(keys[order], prepend=keys.min(initial=0) - 1)))


def unit(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9))
