"""Where the graph's nodes lie on the panel: joined faces form islands, alike ones lie close, and nothing jumps."""

from collections.abc import Sequence

import numpy as np

from app.learn.arrays import Floats, Integers

_ELBOW_ROOM = 0.2  # wanted between two identical faces, which would otherwise hide each other
_ISLANDS_APART = 2.2  # at most. A few islands need less, which leaves each more of the panel.
_STEPS, _FIRST_STEPS = 3, 30  # More settle the picture sooner, and cost about 2 ms each with 400 nodes.


class Layout:
    """Stress majorization (Gansner, Koren and North 2004), each time carried on from the last picture."""

    def __init__(self) -> None:
        self._places: dict[int, complex] = {}
        self._random = np.random.default_rng(0)

    def place(self, ids: Sequence[int], distances: Floats, edges: Integers) -> Floats:
        """(n, 2) from 0 to 1, for nodes at these (n, n) distances, of which these (m, 2) pairs are joined."""
        if len(ids) < 2:
            return np.full((len(ids), 2), 0.5)
        wanted = _wanted_lengths(distances, edges)
        weights = wanted**-2
        np.fill_diagonal(weights, 0)
        weights /= weights.sum(axis=1, keepdims=True)
        pushes = weights * wanted
        places, steps = self._start(ids, wanted)
        for _ in range(steps):
            lengths = np.abs(places[:, None] - places) + np.float32(1e-6)
            stretch = pushes / lengths
            # Half a step, as all nodes move at once and a pair would otherwise swing for ever.
            places = (places + (weights - stretch) @ places + stretch.sum(axis=1) * places) / 2
        places = _levelled(places)
        self._places = dict(zip(ids, places.tolist(), strict=True))
        xy = np.column_stack([places.real, places.imag])
        return np.asarray(0.5 + (xy - (xy.min(axis=0) + xy.max(axis=0)) / 2) / np.maximum(np.ptp(xy, axis=0), 1))

    def _start(self, ids: Sequence[int], wanted: Floats) -> tuple[np.ndarray, int]:
        """A new node starts beside the known one that is most like it. With few known, all start afresh."""
        known = np.flatnonzero([node in self._places for node in ids])
        jitter = self._random.normal(0, _ELBOW_ROOM / 4, (len(ids), 2)) @ (1, 1j)
        if len(known) < len(ids) / 2:
            return (_principal_plane(wanted) + jitter).astype(np.complex64), _FIRST_STEPS
        places = np.array([self._places[ids[row]] for row in known.tolist()])
        starts = places[wanted[:, known].argmin(axis=1)] + jitter
        starts[known] = places
        return starts.astype(np.complex64), _STEPS


def spread(places: Floats, sides: Floats, low: Floats, high: Floats) -> Floats:
    """Pushes discs of these (n,) diameters off each other, with their (n, 2) centres between `low` and `high`."""
    for _ in range(12):
        offsets = places[:, None] - places
        lengths = np.linalg.norm(offsets, axis=2) + 1e-6
        overlaps = np.maximum(0, (sides[:, None] + sides) / 2 - lengths)
        places = (places + (offsets * (overlaps / lengths)[..., None]).sum(axis=1) / 2).clip(low, high)
    return places


def _wanted_lengths(distances: Floats, edges: Integers) -> Floats:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    a, b = edges.T
    count, islands = connected_components(coo_array((np.ones(len(a)), (a, b)), distances.shape), directed=False)
    apart = min(_ISLANDS_APART, 0.5 * count**0.5)
    lengths = np.where(islands[:, None] == islands, _ELBOW_ROOM + distances**2 * 0.7, apart * distances)
    lengths[a, b] = lengths[b, a] = _ELBOW_ROOM * (1 + 1.5 * distances[a, b])
    return np.maximum(lengths, _ELBOW_ROOM).astype(np.float32)


def _levelled(places: np.ndarray) -> np.ndarray:
    """Turned a little, so that in time the longest extent lies across the panel. A round graph is hardly turned."""
    centred = places - places.mean()
    lopsided = (centred**2).sum() / (np.abs(centred) ** 2).sum()
    return np.asarray(centred * np.exp(-0.1j * abs(lopsided) * np.angle(lopsided)), np.complex64)


def _principal_plane(distances: Floats) -> np.ndarray:
    """Classical scaling: (n,) complex places, with the longest extent lying across."""
    squares = distances**2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1, keepdims=True) + squares.mean()
    values, vectors = np.linalg.eigh(-centred / 2)
    return np.asarray(vectors[:, -2:] * np.sqrt(np.abs(values[-2:])) @ (1j, 1))
