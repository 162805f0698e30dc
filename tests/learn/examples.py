"""Small data sets, and slow but plain ways to the right answers."""

from fractions import Fraction

import numpy as np
from sklearn.datasets import make_moons


def moons(seed=0):
    """Points, their true classes, and labels for just the first point of each class."""
    points, truth = make_moons(200, noise=0.06, random_state=seed)
    return points, truth, first_labels(truth, 1)


def first_labels(truth, a_class):
    return [int(label) if np.sum(truth[:row] == label) < a_class else None for row, label in enumerate(truth)]


def path(*weights):
    """A graph whose nodes lie in a row."""
    return np.diag(weights, 1) + np.diag(weights, -1)


def exact_harmonic(weights, labels, gamma=0.0):
    """Gauss-Jordan elimination in fractions, with no rounding at all. Every node must have a path to a label."""
    classes = sorted(set(labels) - {None})
    rows = []
    for node, label in enumerate(labels):
        row = [-Fraction(weight) * (label is None) for weight in weights[node]]
        row[node] += Fraction(gamma) - sum(row) if label is None else 1
        rows.append(row + [Fraction(label == other) for other in classes])
    table = np.array(rows)
    for node in range(len(labels)):
        pivot = table[node] / table[node, node]
        table -= np.outer(table[:, node], pivot)
        table[node] = pivot
    return table[:, len(labels) :].astype(float)
