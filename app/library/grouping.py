"""Putting the tracks of nobody known into groups, each probably one person."""

import math
from dataclasses import dataclass

import numpy as np

from app.faces.distances import Hindsight
from app.learn.arrays import Floats, Integers, Mask
from app.learn.live.examples import NOBODY
from app.library.graph import Graph
from app.naming.belief import USABLE


@dataclass(slots=True)
class _Group:
    rows: list[int]
    vectors: Floats  # (128,) summed
    scales: float  # summed
    beside: set[int]  # the rows that any of its own was seen with

    def absorb(self, other: "_Group") -> None:
        self.rows += other.rows
        self.vectors = self.vectors + other.vectors
        self.scales += other.scales
        self.beside |= other.beside


def group(reaches: Hindsight, graph: Graph, unknown: Mask) -> Integers:
    """(tracks,) for each unknown one, the id of its group's first track, which stays as the library grows.

    Two groups join over their closest pair if they are also alike on average, which one odd track cannot bring about.
    """
    footage, points = graph.footage, graph.footage.points
    fit = unknown & ~footage.tracks["doubtful"] & (points.weights >= USABLE)
    close = np.flatnonzero(fit[graph.a] & fit[graph.b] & (graph.distances < reaches.group))
    close = close[graph.distances[close].argsort()]
    scales, squared_radius = points.scales.tolist(), float(np.vecdot(points.vectors[:1], points.vectors[:1]).sum())
    joining = np.union1d(graph.a[close], graph.b[close]).tolist()
    groups = {row: _Group([row], points.vectors[row], scales[row], set()) for row in joining}
    for a, b in footage.seen_together[np.isin(footage.seen_together, joining).all(axis=1)].tolist():
        groups[a].beside.add(b)
        groups[b].beside.add(a)

    for a, b in zip(graph.a[close].tolist(), graph.b[close].tolist(), strict=True):
        if (large := groups[a]) is (small := groups[b]):
            continue
        if len(large.rows) < len(small.rows):
            large, small = small, large
        if _mean_distance(large, small, squared_radius) < reaches.group_mean and large.beside.isdisjoint(small.rows):
            large.absorb(small)
            groups.update(dict.fromkeys(small.rows, large))

    firsts = np.arange(len(footage))
    for each in {id(each): each for each in groups.values()}.values():
        firsts[each.rows] = min(each.rows)
    return np.where(unknown, footage.tracks["id"][firsts], NOBODY)


def _mean_distance(these: _Group, those: _Group, squared_radius: float) -> float:
    """The root of the mean square over all pairs, scaled as the distance between two points is."""
    pairs = len(these.rows) * len(those.rows)
    return math.sqrt(
        max(0, 2 * (pairs * squared_radius - float(these.vectors @ those.vectors)) / (these.scales * those.scales))
    )
