"""The baseline learner, which compares a face with the references alone, and what the other two share with it."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from app.faces.network import Network
from app.faces.odds import NAMED, SURE
from app.faces.view import View
from app.learn.arrays import Floats
from app.naming.joining import join
from app.naming.labels import CONFIRMED, Labels
from app.naming.settings import Settings
from app.naming.verdict import Judge, Verdict
from app.store.graph import Centroid

STRICTNESS = 6  # the log-odds by which every bar is higher at a strictness of 1 than at 0


@dataclass(frozen=True)
class Merge:
    """The last merge of two centroids, for showing."""

    stayed: Centroid | int  # or the index of a reference
    left: Centroid


class Learner:
    """Judges faces against the references. Its subclasses also learn from them."""

    def __init__(self, network: Network, settings: Settings) -> None:
        self.network, self.settings = network, settings.in_effect()
        self.capacity = int(self.settings.get("centroids", 0))
        self.centroids: list[Centroid] = []
        self.steps = 0  # views learned: the only clock here
        self.last_merge: Merge | None = None
        self.labels = Labels(network, [])
        self.bar = NAMED + STRICTNESS * (self.settings["strictness"] - 0.5)  # the log-odds at which an edge weighs 1
        self.restore([])

    def judge(self, view: View, pool: Floats | None = None, but: Collection[int] = ()) -> Verdict:
        """The verdict on a track by its latest view and the (d + 3,) pool of them all. `but` are people it is not."""
        pools = self.network.pools([view]) if pool is None else pool[None]
        return self._judge.verdict(pools, view.track, self._sightings.get(view.track or 0), but)

    def learn(self, centroid: Centroid) -> None:
        """Takes in a view."""

    def set_labels(self, labels: Labels) -> None:
        self.labels, self.last_merge = labels, None
        self.survey()

    def restore(self, centroids: Iterable[Centroid]) -> None:
        """Starts afresh from these centroids. If they are too many, those that were used last stay."""
        newest = sorted(centroids, key=lambda centroid: -centroid.used)[: self.capacity]
        self.centroids, self.last_merge = sorted(newest, key=lambda centroid: centroid.id), None
        self.steps = max([self.steps, *(centroid.used for centroid in newest)])
        self._index()
        self.survey()

    def _index(self) -> None:
        """Rebuilds whatever a subclass keeps for each centroid."""

    def survey(self) -> None:
        """Works out afresh all that is derived, including each centroid's owner."""
        self._judge = Judge(join(self.labels, self.network.pools([]), [], self.bar), self.bar)
        self._sightings: dict[int, int] = {}  # by track, its row among the sets

    def weights(self, views: Sequence[View]) -> Floats:
        """(n, n) the edges between these views, for showing. One of more than 1 outweighs the sink."""
        odds, tracks = self.network.odds(views, views), np.array([view.track or math.nan for view in views])
        odds = np.where(tracks[:, None] == tracks, odds.clip(SURE), odds)
        return np.asarray(np.exp(odds.clip(-CONFIRMED, CONFIRMED).astype(float) - self.bar))

    def reference_multiplicity(self, reference: int) -> int:
        return 1
