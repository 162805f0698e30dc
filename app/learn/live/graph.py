"""The default learner: the quantized harmonic solution, made safe for strangers. docs/algorithm.md says how."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from app.learn.arrays import Floats, Integers, Mask
from app.learn.kcenters import closest_pair, survivor_first
from app.learn.live import edges
from app.learn.live.examples import NOBODY, Matches
from app.learn.live.learner import Learner, Merge, Samples, Settings, Verdict, ranked
from app.learn.live.matrices import Matrices
from app.learn.live.paths import Edges
from app.learn.live.points import Points
from app.learn.live.reaches import Reaches

SURVEY_EVERY = 50  # steps; owners only decide what is forgotten, so they may be a little stale
TURNED_WEIGHT = 0.4  # of a profile in V. Lighter ones drain less of a name, and pass less of it on.


class GraphLearner(Learner):
    defaults: ClassVar = {"centroids": 400, "gamma": 1.0, "strictness": 0.5}

    def __init__(self, settings: Settings, dimensions: int, reaches: Reaches) -> None:
        super().__init__(settings, dimensions, reaches)
        self._neighbours = np.zeros((self.centroids.capacity, edges.NEIGHBOURS), int)
        self._neighbour_distances = np.full(self._neighbours.shape, np.inf, np.float32)
        self.survey()

    def score(self, samples: Samples) -> list[Verdict]:
        return self._score(samples, self.labels.match(samples.points, samples.tracks))

    def step(self, samples: Samples, ids: Sequence[int | None]) -> list[Verdict]:
        matches = self.labels.match(samples.points, samples.tracks)
        verdicts = self._score(samples, matches)
        for row, (node, verdict) in enumerate(zip(ids, verdicts, strict=True)):
            if node is not None:
                owner = verdict.best if verdict.best is not None and verdict.confidence >= self.named_at else NOBODY
                self._add(
                    node, Samples(samples.points[[row]], samples.tracks[[row]]), matches.rows(np.array([row])), owner
                )
        if self.steps >= self._surveyed + SURVEY_EVERY:
            self._find_owners()
        return verdicts

    def edges(self, samples: Samples) -> Edges:
        matrices = self._matrices(samples, self.labels.match(samples.points, samples.tracks))
        first, (rows, ranks) = len(self.labels.references.people), np.nonzero(matrices.pulls)
        to_references = np.column_stack([matrices.matches.references[rows, ranks], rows + first])
        among = Edges.of(matrices.weights)
        return Edges(np.r_[to_references, among.ends + first], np.r_[matrices.pulls[rows, ranks], among.weights])

    def survey(self) -> None:
        super().survey()
        self._matches = self.labels.match(self.centroids.points, self.centroids.nodes["track"])
        self._find_neighbours(np.arange(len(self.centroids)))
        self._find_owners()

    def _find_owners(self) -> None:
        nothing = Samples(self.centroids.points[:0], np.zeros(0, int))
        matrices = self._matrices(nothing, self._matches.rows(nothing.tracks))
        self.centroids.nodes["owner"] = self._owners(*matrices.solve(np.arange(len(self.centroids))))
        self._surveyed = self.steps

    def _score(self, samples: Samples, matches: Matches) -> list[Verdict]:
        matrices = self._matrices(samples, matches)
        count = len(samples.tracks)
        people, scores = matrices.solve(matrices.around_last(count))
        verdicts = []
        for row, own in enumerate(scores[len(scores) - count :]):
            barred = matches.barred_from(row)
            first_sight = matches.people[row, 0] not in self.centroids.nodes["owner"]
            distances = matches.distances_of(row, self._margin)
            verdicts.append(Verdict(ranked(people, own, barred), distances, barred, first_sight))
        return verdicts

    def _matrices(self, samples: Samples, matches: Matches) -> Matrices:
        """The centroids, then the samples as temporary nodes."""
        centroids, nodes, reaches = self.centroids, self.centroids.nodes, self.reaches
        known, total = len(centroids), len(centroids) + len(samples.tracks)
        distances = samples.points.distances(centroids.points)
        neighbours, apart = edges.nearest_neighbours(distances, _same_track(samples.tracks, nodes["track"]))
        neighbours = np.concatenate([self._neighbours[:known], neighbours])
        apart = np.concatenate([self._neighbour_distances[:known], apart])
        counts = np.minimum(nodes["multiplicity"], edges.MULTIPLICITY_CAP)
        v = np.concatenate([counts * _worth(centroids.points), _worth(samples.points)])

        matches = self._matches.then(matches)
        apart += np.maximum(matches.resemblances[:, None], matches.resemblances[neighbours])
        reach = edges.local_reach(apart.min(axis=1), reaches.centroid, reaches)
        similar = edges.falloff(apart + self._margin, np.minimum(reach[:, None], reach[neighbours]), reaches.width)
        rows, ranks = np.nonzero(similar)
        columns = neighbours[rows, ranks]
        weights = np.zeros((total, total), np.float32)
        weights[:known, :known] = centroids.link_weights
        summed = weights[rows, columns] + v[rows] * similar[rows, ranks] * v[columns]
        weights[rows, columns] = weights[columns, rows] = summed
        for row, track in enumerate(samples.tracks.tolist()):
            if (previous := centroids.latest(track)) is not None:
                weight = weights[known + row, previous] + edges.track_weight(distances[row, previous], reaches)
                weights[known + row, previous] = weights[previous, known + row] = weight

        reach = edges.local_reach(matches.closest_of_each_person(), reaches.reference, reaches)
        pulls = v[:, None] * edges.falloff(matches.distances + self._margin, reach, reaches.width)
        owners = np.concatenate([nodes["owner"], np.full(total - known, NOBODY)])
        for person, barred in matches.barred.items():
            # Cut off, not held at zero: a barred face must neither take the name nor drain it.
            theirs = ~barred & ((owners == person) | ((matches.people == person) & (pulls > 1)).any(axis=1))
            weights[np.ix_(barred, theirs)] = weights[np.ix_(theirs, barred)] = 0
        flaws = np.concatenate([centroids.points.flaws, samples.points.flaws])
        sinks = v * edges.sink_weights(flaws, matches.distances[:, 0], reaches)
        return Matrices(weights, self.settings["gamma"] * sinks, matches, pulls)

    def _add(self, node: int, sample: Samples, match: Matches, owner: int) -> None:
        centroids, track = self.centroids, int(sample.tracks[0])
        self.steps += 1
        known = len(centroids)
        slot = known if known < centroids.capacity else self._make_room()
        previous = centroids.latest(track)
        rival = NOBODY if previous is None else centroids.nodes["rival"][previous]
        centroids.put(slot, sample.points, (node, 1, self.steps, track, rival, owner))
        if previous is not None:
            centroids.link(slot, previous, edges.track_weight(centroids.distances[slot, previous], self.reaches), track)
        if track != NOBODY:
            centroids.continue_track(track, slot)
        order = np.arange(len(centroids))
        order[slot] = known
        self._matches = self._matches.then(match).rows(order)

        neighbours, apart = self._neighbours[: len(centroids)], self._neighbour_distances[: len(centroids)]
        nearer = (centroids.distances[slot] < apart.max(axis=1)) & (centroids.nodes["track"] != track)
        self._find_neighbours(np.flatnonzero(nearer | (neighbours == slot).any(axis=1) | (order == known)))
        centroids.nodes["used"][neighbours[slot][apart[slot] < self.reaches.centroid]] = self.steps

    def _find_neighbours(self, slots: Integers) -> None:
        tracks = self.centroids.nodes["track"]
        found = edges.nearest_neighbours(self.centroids.distances[slots], _same_track(tracks[slots], tracks))
        self._neighbours[slots], self._neighbour_distances[slots] = found

    def _make_room(self) -> int:
        """Frees a slot, and returns it."""
        nodes, taboo = self.centroids.nodes, self._within_their_share()
        pair = closest_pair(self.centroids.distances, taboo)
        stays, leaves = survivor_first(pair, nodes["multiplicity"], taboo)
        if self.centroids.distances[pair] > self.reaches.merge:
            leaves = int(np.flatnonzero(~taboo)[nodes["used"][~taboo].argmin()])
        elif all(nodes[field][stays] == nodes[field][leaves] for field in ("owner", "rival")):
            self.last_merge = Merge(
                int(nodes["id"][stays]), int(nodes["id"][leaves]), int(nodes["multiplicity"][leaves])
            )
            self.centroids.merge(stays, leaves)
            return leaves
        self.centroids.forget(leaves)
        return leaves

    def _within_their_share(self) -> Mask:
        """(n,) the centroids of people who hold no more than an equal share, with one share left for the unknown.

        They are taboo for this step, so neither passers-by nor one person who stays for hours can push them out.
        """
        owners = self.centroids.nodes["owner"] - NOBODY  # 0 for the unknown
        counts = np.bincount(owners)
        share = len(owners) // (np.count_nonzero(counts[1:]) + 1)
        return np.asarray((owners > 0) & (counts[owners] <= share))


def _worth(points: Points) -> Floats:
    """(n,) what each counts for in V."""
    return np.maximum(points.weights, 0.05) * (1 - (1 - TURNED_WEIGHT) * points.turns)


def _same_track(these: Integers, those: Integers) -> Mask:
    return np.asarray((these[:, None] == those) & (those != NOBODY))
