"""Naming tracks by the harmonic solution over all of them, so that later footage names earlier footage too.

Each track is a node, joined to its neighbours, to the references of the two people whom it is most like, and to a
sink. For any other person it counts as labelled "no". That stops a chain of lucky matches, or a track that blends two
faces, from carrying a name to somebody who is plainly not that person. It also leaves two unknowns a track however many
people are enrolled, so one sparse solve serves them all.
"""

from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from app.faces.distances import Distances
from app.learn.arrays import Floats, Integers, Mask
from app.learn.live.edges import STRONGEST, falloff
from app.learn.live.examples import NOBODY
from app.learn.live.learner import NAMED_AT
from app.library.evidence import Evidence
from app.library.footage import Footage
from app.library.graph import Graph, find_neighbours, margins
from app.library.grouping import group
from app.library.track import Track, soundness
from app.naming.belief import USABLE
from app.store.store import Store

SINK = 1.0  # γ
# The most that a reference's edge weighs, which is more than a track's neighbours do together, and the user's word.
SURE_MATCH, CONFIRMED = 100 * STRONGEST, 100_000 * STRONGEST
TOLERANCE = 0.01  # With a sink of 1 at every node, no score is off by more than the residual.


def name_tracks(store: Store, tracks: Sequence[Track]) -> list[int | None]:
    """Who each track of one recording is. Nothing is stored."""
    distances, footage = store.network.distances, Footage.of(store.network, tracks)
    graph = Graph.of(distances.hindsight, footage, find_neighbours(footage.points.vectors, np.arange(len(footage))))
    naming = Naming(distances, graph, Evidence.of(store.network, footage, store.people.examples(), {}))
    return [None if person == NOBODY else person for person in naming.people.tolist()]


class Naming:
    """What one set of examples makes of a graph's tracks."""

    def __init__(self, distances: Distances, graph: Graph, evidence: Evidence) -> None:
        self._distances, self._graph, self._evidence = distances, graph, evidence
        reaches, points = distances.hindsight, graph.footage.points
        # A poor face cannot come close, whoever it is, so it gets no margin.
        apart = evidence.distances + soundness(points)[:, None] * margins(reaches, evidence.people, evidence.distances)
        self.pulls = falloff(apart, reaches.reference, distances.graph.width, SURE_MATCH)  # (tracks, 2) to references
        self.pulls[evidence.confirmed, 0] = CONFIRMED
        limits = reaches.plausible + reaches.flawed * points.flaws
        self.plausible = evidence.distances < limits[:, None]  # (tracks, 2)

    @cached_property
    def people(self) -> Integers:
        """(tracks,) each one's person, or NOBODY."""
        evidence, people = self._evidence, self._winners(self.plausible)
        if (outranked := self._outranked(people)).any():
            # That is somebody else, whose other tracks should lose the name too. But a sure match may be a mirror's.
            unsure = (evidence.people == people[:, None]) & (evidence.distances > self._distances.surely_same)
            people = self._winners(self.plausible & ~(outranked[:, None] & unsure))
            people[self._outranked(people)] = NOBODY
        return people

    @cached_property
    def groups(self) -> Integers:
        """(tracks,) each one's group, or NOBODY if it has a name."""
        return group(self._distances.hindsight, self._graph, self.people == NOBODY)

    def may_show(self, people: Collection[int]) -> Mask:
        """(tracks,) those that have one of these names, and the groups most of whose tracks come near to it."""
        evidence, named = self._evidence, np.isin(self.people, list(people))
        matched = np.isin(evidence.people, list(people)) & (evidence.distances < self._distances.first_sight)
        near = np.asarray(matched.any(axis=1))
        a, b, apart = self._graph.both_ways()
        closest = np.full(len(named), self._distances.maybe_same)
        np.minimum.at(closest, a, apart)
        near[a[(apart == closest[a]) & named[b]]] = True
        _, groups, sizes = np.unique(self.groups, return_inverse=True, return_counts=True)
        return np.asarray(named | ((2 * np.bincount(groups, near) >= sizes)[groups] & (self.people == NOBODY)))

    def scores(self, possible: Mask) -> Floats:
        """(tracks, 2) for the two people of each track. Those that are not possible are held at zero."""
        from scipy.sparse import csr_array, diags_array
        from scipy.sparse.linalg import cg

        footage, count = self._graph.footage, len(possible)
        # A poor face, or a blend of two, may take a name from its neighbours, and gives them none.
        teaches = self._evidence.confirmed | ((footage.points.weights >= USABLE) & ~footage.tracks["doubtful"])
        a, b, apart = self._graph.both_ways()
        weights = falloff(apart, self._distances.hindsight.neighbour, self._distances.graph.width) * teaches[b]
        a, b, weights = (each[weights > 0] for each in (a, b, weights))
        degrees = np.repeat(SINK + self.pulls.sum(axis=1) + np.bincount(a, weights, count), 2)

        # Unknown 2 i + r is the score of track i for the r-th of its people. Edges join those of the same person.
        people = np.where(possible, self._evidence.people, NOBODY)
        edge, rank_a, rank_b = np.nonzero((people[a][:, :, None] == people[b][:, None, :]) & possible[a][:, :, None])
        joined = csr_array((weights[edge], (2 * a[edge] + rank_a, 2 * b[edge] + rank_b)), shape=(2 * count, 2 * count))
        pulls, scores = (self.pulls * possible).ravel(), np.zeros(2 * count)
        free = np.flatnonzero(possible & teaches[:, None])
        laplacian = diags_array(degrees[free]) - joined[free][:, free]
        scores[free], _ = cg(laplacian, pulls[free], rtol=0, atol=TOLERANCE, M=diags_array(1 / degrees[free]))
        return np.asarray((pulls + joined @ scores) / degrees).reshape(count, 2)

    def _winners(self, possible: Mask) -> Integers:
        lead = np.subtract(*self.scores(possible).T) if possible.any() else np.zeros(len(possible))
        return np.select([lead >= NAMED_AT, -lead >= NAMED_AT], list(self._evidence.people.T), NOBODY)

    def _outranked(self, people: Integers) -> Mask:
        """(tracks,) those that were seen beside a better match for the same person."""
        evidence = self._evidence
        match = np.where(evidence.people == people[:, None], evidence.distances, np.inf).min(axis=1)
        match[evidence.confirmed] = -np.inf
        a, b = self._graph.footage.seen_together.T
        outranked = np.zeros(len(people), bool)
        outranked[np.where(match[a] > match[b], a, b)[(people[a] == people[b]) & (people[a] != NOBODY)]] = True
        return outranked & ~evidence.confirmed
