"""Naming tracks by the harmonic solution over all of them, so that later footage names earlier footage too.

Each track is a node, joined to its neighbours, to the references of the two people whom it is most like, and to a
sink. For any other person it counts as labelled "no". That stops a chain of lucky matches, or a track that blends two
faces, from carrying a name to somebody who is plainly not that person. It also leaves two unknowns a track however many
people are enrolled, so one sparse solve serves them all.
"""

from collections.abc import Sequence

import numpy as np

from app.faces.distances import Distances
from app.learn.arrays import Floats, Integers, Mask
from app.learn.live.edges import STRONGEST, falloff
from app.learn.live.examples import NOBODY
from app.learn.live.learner import NAMED_AT
from app.library.evidence import Evidence
from app.library.footage import Footage
from app.library.neighbours import Edges, find_neighbours, margins
from app.library.track import Track, soundness
from app.naming.belief import USABLE
from app.store.store import Store

SINK = 1.0  # γ
TOLERANCE = 0.01  # of a score. With a sink of 1 at every node, no score is off by more than the residual.


def name_tracks(store: Store, tracks: Sequence[Track]) -> list[int | None]:
    """Who each track of one recording is. Nothing is stored."""
    footage = Footage.of(store.network, tracks)
    neighbours = find_neighbours(footage.points.vectors, np.arange(len(footage)))
    evidence = Evidence.of(store.network, footage, store.people.examples(), {})
    people = name(
        store.network.distances,
        footage,
        Edges.between(store.network.distances.hindsight, footage, neighbours),
        evidence,
    )
    return [None if person == NOBODY else person for person in people.tolist()]


def name(distances: Distances, footage: Footage, edges: Edges, evidence: Evidence) -> Integers:
    """(tracks,) each one's person, or NOBODY."""
    graph = Graph(distances, footage, edges, evidence)
    possible = graph.plausible()
    people = _winners(evidence, graph.scores(possible))
    if (outranked := _outranked(footage, evidence, people)).any():
        # Somebody else, then. Unless it is a sure match, as a mirror image is, its like should lose the name too.
        lookalike = (
            outranked[:, None] & (evidence.people == people[:, None]) & (evidence.distances > distances.surely_same)
        )
        people = _winners(evidence, graph.scores(possible & ~lookalike))
        people[_outranked(footage, evidence, people)] = NOBODY
    return people


class Graph:
    def __init__(self, distances: Distances, footage: Footage, edges: Edges, evidence: Evidence) -> None:
        reaches, points = distances.hindsight, footage.points
        self._people, self._edges = evidence.people, edges
        self._weights = falloff(edges.distances, reaches.neighbour, distances.graph.width)
        # A poor face cannot come close, whoever it is.
        apart = evidence.distances + soundness(points)[:, None] * margins(reaches, evidence.people, evidence.distances)
        self._pulls = falloff(apart, reaches.reference, distances.graph.width)
        self._pulls[evidence.confirmed, 0] = STRONGEST**2
        # A poor face, or a blend of two, may take a name from its neighbours, and gives them none.
        self._teaches = evidence.confirmed | ((points.weights >= USABLE) & ~footage.tracks["doubtful"])
        flaws = np.maximum(points.turns, 1 - points.weights)
        self._plausible = evidence.distances < (reaches.plausible + reaches.flawed * flaws)[:, None]

    def plausible(self) -> Mask:
        return self._plausible

    def scores(self, possible: Mask) -> Floats:
        """(tracks, 2) for the two people of each track. Those that are not possible are held at zero."""
        from scipy.sparse import csr_array, diags_array
        from scipy.sparse.linalg import cg

        count = len(possible)
        a, b = np.r_[self._edges.a, self._edges.b], np.r_[self._edges.b, self._edges.a]
        weights = np.tile(self._weights, 2) * self._teaches[b]  # with which a listens to b
        degrees = np.repeat(SINK + self._pulls.sum(axis=1) + np.bincount(a, weights, count), 2)
        people = np.where(possible, self._people, NOBODY)
        same = (people[a][:, :, None] == people[b][:, None, :]) & possible[a][:, :, None] & (weights > 0)[:, None, None]
        edge, rank_a, rank_b = np.nonzero(same)
        joined = csr_array((weights[edge], (2 * a[edge] + rank_a, 2 * b[edge] + rank_b)), shape=(2 * count, 2 * count))
        pulls = (self._pulls * possible).ravel()

        free = np.flatnonzero(possible & self._teaches[:, None])
        laplacian = diags_array(degrees[free]) - joined[free][:, free]
        scores = np.zeros(2 * count)
        scores[free], _ = cg(laplacian, pulls[free], rtol=0, atol=TOLERANCE, M=diags_array(1 / degrees[free]))
        return np.asarray((pulls + joined @ scores) / degrees).reshape(count, 2)


def _winners(evidence: Evidence, scores: Floats) -> Integers:
    lead = scores[:, 0] - scores[:, 1]
    return np.select([lead >= NAMED_AT, -lead >= NAMED_AT], list(evidence.people.T), NOBODY)


def _outranked(footage: Footage, evidence: Evidence, people: Integers) -> Mask:
    """(tracks,) those that were seen beside a better match for the same person."""
    match = np.where(evidence.people == people[:, None], evidence.distances, np.inf).min(axis=1)
    a, b = footage.seen_together.T
    rivals = (people[a] == people[b]) & (people[a] != NOBODY)
    outranked = np.zeros(len(people), bool)
    outranked[np.where(match[a] > match[b], a, b)[rivals]] = True
    return outranked & ~evidence.confirmed
