"""From labels to columns of scores, and back. None is an unlabelled point going in, and "unknown" coming out."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from app.learn import checks
from app.learn.arrays import Floats

Label = Any  # Whatever can be hashed and sorted: usually a name or a number.


def classes_of(labels: Collection[Label]) -> list[Label]:
    """The distinct labels in sorted order, which is the order of the columns of all scores."""
    try:
        classes = sorted(set(labels) - {None})
    except TypeError as error:
        raise ValueError(f"labels must be a flat list of all names or all numbers, or None: {error}") from error
    if not classes:
        raise ValueError("no labels: at least one entry of labels must not be None")
    if any(label != label for label in classes):
        raise ValueError("labels must not be NaN: mark an unlabelled point with None")
    return classes


def one_hot(labels: Collection[Label], nodes: int) -> tuple[list[Label], Floats]:
    """The c classes, and (n, c) targets: a 1 in the column of a node's label, and all 0 where it has none."""
    classes = classes_of(labels)
    if len(labels) != nodes:
        raise ValueError(f"labels must have one entry for each of the {nodes} points, not {len(labels)}")
    columns = {label: column for column, label in enumerate(classes)}
    targets = np.zeros((nodes, len(classes)))
    for row, label in enumerate(labels):
        if label is not None:
            targets[row, columns[label]] = 1
    return classes, targets


def two_signs(labels: Collection[Label], nodes: int) -> tuple[list[Label], Floats]:
    """The two classes, and (n,) signs: -1 for the first class, +1 for the second, 0 for no label."""
    classes, targets = one_hot(labels, nodes)
    if len(classes) != 2:
        raise ValueError(f"labels must hold exactly two classes for this method, not {len(classes)}")
    return classes, targets[:, 1] - targets[:, 0]


def from_signs(values: Floats, classes: list[Label]) -> list[Label | None]:
    """The first class where a value is negative, the second where it is positive, and None at zero."""
    return [classes[int(value > 0)] if value else None for value in values]


def best_labels(scores: ArrayLike, labels: Collection[Label], *, min_score: float = 0.0) -> list[Label | None]:
    """The best class for each row of (n, c) `scores`, which were computed from `labels`.

    A row with no score above `min_score` gives None. Raising it rejects more outliers, and more honest points too.
    """
    checks.between("min_score", min_score, 0, 1)
    classes = classes_of(labels)
    rows = checks.points("scores", scores, len(classes))
    return [classes[row.argmax()] if row.max() > min_score else None for row in rows]
