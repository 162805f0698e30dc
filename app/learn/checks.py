"""What the public entry points ask of their arguments. Each check raises a ValueError that names the argument."""

import math
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from app.learn.arrays import Floats, Integers

LARGEST = 1e150  # Squares of larger numbers overflow.


def above(name: str, value: float, floor: float = 0) -> None:
    if not (isinstance(value, Real) and floor < value < math.inf):
        raise ValueError(f"{name} must be a finite number above {floor}, not {value!r}")


def between(name: str, value: float, low: float = 0, high: float = LARGEST) -> None:
    if not (isinstance(value, Real) and low <= float(value) <= high):
        raise ValueError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}")


def whole(name: str, value: int, least: int) -> None:
    if not (isinstance(value, Integral) and value >= least):
        raise ValueError(f"{name} must be a whole number, {least} or more, not {value!r}")


def numbers(name: str, values: ArrayLike) -> Floats:
    """A float64 copy, so that the caller's array is neither changed nor kept."""
    try:
        array = np.array(values, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a dense array of numbers with a regular shape: {error}") from error
    if not (np.abs(array) < LARGEST).all():
        raise ValueError(f"{name} must hold finite numbers: found NaN, infinity or a value beyond {LARGEST:g}")
    return array


def vector(name: str, values: ArrayLike, features: int | None = None) -> Floats:
    """One point, (d,)."""
    array = numbers(name, values)
    if array.ndim != 1 or array.size == 0 or features not in (None, array.size):
        raise ValueError(f"{name} must have shape ({features or 'features'},), not {array.shape}")
    return array


def points(name: str, values: ArrayLike, features: int | None = None) -> Floats:
    """A point in each row, (n, d). An empty list is no points."""
    array = numbers(name, values)
    if array.shape[:1] == (0,):
        return np.empty((0, features or 1))
    if array.ndim != 2 or array.size == 0 or features not in (None, array.shape[1]):
        raise ValueError(f"{name} must have shape (points, {features or 'features'}), not {array.shape}")
    return array


def graph(weights: ArrayLike) -> Floats:
    """Edge weights, (n, n)."""
    array = numbers("weights", weights)
    if array.ndim != 2 or array.shape[0] != array.shape[1]:
        raise ValueError(f"weights must have shape (nodes, nodes), not {array.shape}")
    if (array < 0).any():
        raise ValueError(f"weights must not be negative: found {array.min():g}")
    if not np.allclose(array, array.T, atol=0):
        raise ValueError("weights must be symmetric: try np.maximum(weights, weights.T)")
    return (array + array.T) / 2


def multiplicities(values: ArrayLike | None, nodes: int) -> Integers:
    """How many points each node stands for, (n,). None is one each."""
    array = np.ones(nodes) if values is None else numbers("multiplicities", values)
    if array.shape != (nodes,):
        raise ValueError(f"multiplicities must have shape ({nodes},), one for each node, not {array.shape}")
    if ((array < 1) | (array > 2**53) | (array % 1 != 0)).any():
        raise ValueError("multiplicities must be whole numbers from 1 to 2**53")
    return array.astype(np.int64)
