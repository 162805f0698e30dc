"""The published learner (Valko, Kveton, Huang and Ting, UAI 2010): quantize, then solve, on raw embeddings."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from app.faces.view import View
from app.learn.arrays import Floats, Integers
from app.learn.graphs import gaussian, pairwise_distances
from app.learn.harmonic import online_ssl_compute_solution
from app.learn.kcenters import closest_pair, survivor_first
from app.naming.labels import Labels
from app.naming.learner import Learner, Merge
from app.naming.verdict import Verdict, ranked
from app.store.graph import Centroid


class PlainLearner(Learner):
    """Its graph has the references first, then the centroids."""

    _absorbed: Integers  # (references,) the views that were merged into each

    def judge(self, view: View, pool: Floats | None = None, but: Collection[int] = ()) -> Verdict:
        return self._solve([view], super().judge(view, pool, but))

    def learn(self, centroid: Centroid) -> None:
        self.steps = centroid.used = self.steps + 1
        if len(self.centroids) < self.capacity:
            self.centroids.append(centroid)
            return
        first, (points, multiplicities) = len(self.labels.references), self._graph([])
        taboo = np.arange(len(points)) < first
        stays, leaves = survivor_first(closest_pair(pairwise_distances(points), taboo), multiplicities, taboo)
        left, self.centroids[leaves - first] = self.centroids[leaves - first], centroid
        if taboo[stays]:
            self._absorbed[stays] += left.multiplicity
        else:
            self.centroids[stays - first].multiplicity += left.multiplicity
        self.last_merge = Merge(stays if taboo[stays] else self.centroids[stays - first], left)

    def set_labels(self, labels: Labels) -> None:
        self._absorbed = np.zeros(len(labels.references), int)
        super().set_labels(labels)

    def survey(self) -> None:
        super().survey()
        self._solve([], Verdict())

    def weights(self, views: Sequence[View]) -> Floats:
        apart = pairwise_distances(self.network.embeddings(views).astype(float))
        return gaussian(apart, self.settings["sigma"]) / max(self.settings["gamma"], 1e-100)

    def reference_multiplicity(self, reference: int) -> int:
        return int(self._absorbed[reference]) + 1

    def _graph(self, faces: Sequence[View]) -> tuple[Floats, Integers]:
        views = [*(each.view for each in self.labels.references), *(each.view for each in self.centroids), *faces]
        counts = [*map(self.reference_multiplicity, range(len(self.labels.references)))]
        counts += [centroid.multiplicity for centroid in self.centroids] + [1] * len(faces)
        return self.network.embeddings(views).astype(float), np.array(counts)

    def _solve(self, faces: Sequence[View], verdict: Verdict) -> Verdict:
        """Gives each centroid its owner, and the verdict the scores of the face."""
        named_at, labels = max(self.settings["strictness"], 1e-6), [each.person for each in self.labels.references]
        people, unlabelled = np.unique(np.array(labels, int)), len(self.centroids) + len(faces)
        scores: Floats = np.zeros((unlabelled, 0))
        if labels:
            graph, (sigma, gamma) = self._graph(faces), (self.settings[name] for name in ("sigma", "gamma"))
            scores = online_ssl_compute_solution(*graph, labels + [None] * unlabelled, sigma, gamma)[len(labels) :]
        second, best = np.sort(np.pad(scores, ((0, 0), (2, 0))), axis=1)[:, -2:].T
        for centroid, own, lead in zip(self.centroids, scores, best - second, strict=False):
            centroid.owner = int(people[own.argmax()]) if lead >= named_at else None
        allowed = np.where(np.isin(people, list(verdict.barred)), 0, scores[-1].clip(0, 1)) if faces else people[:0]
        return replace(verdict, scores=ranked(people, allowed, 1e-9), named_at=named_at)
