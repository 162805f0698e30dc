"""Which faces continue which tracks. `needed` is (faces, tracks): the log-odds that each pair needs, or infinity."""

from collections.abc import Sequence

import numpy as np

from app.faces.geometry import Rect
from app.learn.arrays import Floats, Mask

HEAD = 1.2  # times a face's size


def shown(box: Rect, others: Sequence[Rect], picture: Rect) -> float:
    """From 0 to 1: the most quality that a face can have, with what the picture's edge and nearer heads hide."""
    inside = box.within(picture)
    hidden = max((inside.within(other.square(HEAD)).area for other in others if other.area > box.area), default=0)
    return ((inside.area - hidden) / box.area) ** 2


def unrivalled(needed: Floats) -> Mask:
    """The pairs that are likely with no embedding, and share their face and their track with no other such pair."""
    likely = needed < 0
    return np.asarray(likely & (likely.sum(axis=0) == 1) & (likely.sum(axis=1, keepdims=True) == 1))


def best_pairs(margins: Floats) -> dict[int, int]:
    """Rows to columns, each used once at most, so that the margins are all above 0 and have the highest sum."""
    rows = np.flatnonzero((margins > 0).any(axis=1))
    columns = margins[rows].argmax(axis=1) if len(rows) else rows
    if len(set(columns)) < len(columns):
        from scipy.optimize import linear_sum_assignment  # It is slow to import, and few pictures are so crowded.

        rows, columns = linear_sum_assignment(margins.clip(0), maximize=True)
    return {int(row): int(column) for row, column in zip(rows, columns, strict=True) if margins[row, column] > 0}
