"""The published learner (Valko, Kveton, Huang and Ting, UAI 2010): quantize, then solve, on raw vectors."""

from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from app.learn.arrays import Floats, Integers
from app.learn.graphs import pairwise_distances, similarity_graph
from app.learn.harmonic import online_ssl_compute_solution
from app.learn.kcenters import closest_pair, survivor_first
from app.learn.live.examples import NOBODY, Examples
from app.learn.live.learner import Learner, Merge, Samples, Settings, Verdict, ranked
from app.learn.live.paths import Edges
from app.learn.live.points import Points
from app.learn.live.reaches import Reaches


class PlainLearner(Learner):
    """Nodes are numbered with the references first, then the centroids."""

    # A lone point is named within sigma * sqrt(-2 ln gamma) of a reference, which is 0.34.
    defaults: ClassVar = {"centroids": 200, "sigma": 0.05, "gamma": 1e-10, "strictness": 0.5}
    euclidean = True

    def __init__(self, settings: Settings, dimensions: int, reaches: Reaches) -> None:
        super().__init__(settings, dimensions, reaches)
        self.named_at = max(self.settings["strictness"], 1e-6)
        self._absorbed = np.zeros(0, int)  # (references,) points that were merged into each

    def set_examples(self, references: Examples, vetoes: Examples) -> None:
        self._absorbed = np.zeros(len(references.people), int)
        super().set_examples(references, vetoes)

    def reference_multiplicity(self, reference: int) -> int:
        return int(self._absorbed[reference]) + 1

    def score(self, samples: Samples) -> list[Verdict]:
        people, scores = self._solve(samples.points)
        return self._verdicts(samples, people, scores[len(self.centroids) :])

    def step(self, samples: Samples, ids: Sequence[int | None]) -> list[Verdict]:
        verdicts = []
        for row, node in enumerate(ids):
            sample = Samples(samples.points[[row]], samples.tracks[[row]])
            if node is None:
                verdicts += self.score(sample)
                continue
            self.steps += 1
            slot = self._free_slot()
            self.centroids.put(slot, sample.points, (node, 1, self.steps, sample.tracks[0], NOBODY, NOBODY))
            verdicts += self._verdicts(sample, *self._solve_for_owners(row=slot))
        return verdicts

    def edges(self, samples: Samples) -> Edges:
        """Every pair has one, so these are only each node's three strongest."""
        vectors, multiplicities = self._nodes()
        points, v = np.vstack([vectors, samples.points.vectors]), np.r_[multiplicities, np.ones(len(samples.tracks))]
        similar = similarity_graph(points, self.settings["sigma"], neighbours=3) if len(v) else np.zeros((0, 0))
        return Edges.of(v[:, None] * similar * v)

    def survey(self) -> None:
        super().survey()
        if len(self.centroids):
            self._solve_for_owners(row=0)

    def _solve_for_owners(self, row: int) -> tuple[Integers, Floats]:
        people, scores = self._solve(self.centroids.points[:0])
        self.centroids.nodes["owner"] = self._owners(people, scores)
        return people, scores[[row]]

    def _free_slot(self) -> int:
        if len(self.centroids) < self.centroids.capacity:
            return len(self.centroids)
        first = len(self._absorbed)
        vectors, multiplicities = self._nodes()
        taboo = np.arange(len(vectors)) < first
        stays, leaves = survivor_first(closest_pair(pairwise_distances(vectors), taboo), multiplicities, taboo)
        ids, gained = self.centroids.nodes["id"], int(multiplicities[leaves])
        if taboo[stays]:
            self.last_merge = Merge(stays, int(ids[leaves - first]), gained, into_reference=True)
            self._absorbed[stays] += gained
            self.centroids.forget(leaves - first)
        else:
            self.last_merge = Merge(int(ids[stays - first]), int(ids[leaves - first]), gained)
            self.centroids.merge(stays - first, leaves - first)
        return leaves - first

    def _nodes(self) -> tuple[Floats, Integers]:
        vectors = np.vstack([self.labels.references.points.vectors, self.centroids.points.vectors], dtype=float)
        return vectors, np.r_[self._absorbed + 1, self.centroids.nodes["multiplicity"]]

    def _solve(self, temporary: Points) -> tuple[Integers, Floats]:
        """The people, and the (centroids + temporary, people) scores."""
        people, unlabelled = self.labels.references.people, len(self.centroids) + len(temporary)
        if not len(people):
            return people, np.zeros((unlabelled, 0))
        vectors, multiplicities = self._nodes()
        scores = online_ssl_compute_solution(
            np.vstack([vectors, temporary.vectors]),
            np.r_[multiplicities, np.ones(len(temporary), int)],
            [*people.tolist(), *[None] * unlabelled],
            self.settings["sigma"],
            self.settings["gamma"],
        )
        return np.unique(people), scores[len(people) :]

    def _verdicts(self, samples: Samples, people: Integers, scores: Floats) -> list[Verdict]:
        matches = self.labels.match(samples.points, samples.tracks)
        barred = [matches.barred_from(row) for row in range(len(scores))]
        return [Verdict(ranked(people, row, bars), barred=bars) for row, bars in zip(scores, barred, strict=True)]
