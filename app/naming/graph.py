"""The default learner: the quantized harmonic solution, made safe for strangers. docs/algorithm.md says how."""

import math
from collections import Counter
from collections.abc import Collection

import numpy as np

from app.faces.detector import MAX_FACES
from app.faces.likeness import as_tracks, compare, sums
from app.faces.network import Network
from app.faces.odds import LIKELY, NAMED, SURE
from app.faces.view import View
from app.learn.arrays import Floats, Mask
from app.learn.kcenters import closest_pair, survivor_first
from app.naming.joining import join
from app.naming.labels import NOBODY
from app.naming.learner import Learner, Merge
from app.naming.settings import Settings
from app.naming.verdict import Judge, Verdict
from app.store.graph import Centroid
from app.store.people import Example

# Steps between surveys. A new track has one sooner, while there are few sightings and it costs little.
SURVEY_EVERY = 50


class GraphLearner(Learner):
    """Keeps k views. Those of one track are one sighting, and the sightings are joined into people, known or not."""

    def __init__(self, network: Network, settings: Settings) -> None:
        self._judged: list[int] = []  # the latest tracks
        self._surveyed = 0  # the step of the last survey
        super().__init__(network, settings)
        self.bar += math.log(max(self.settings["gamma"], 1e-9))  # A heavier sink is the same as lighter edges.

    def judge(self, view: View, pool: Floats | None = None, but: Collection[int] = ()) -> Verdict:
        is_new = view.track not in self._judged
        if self.steps >= self._surveyed + (1 + len(self._sightings) // SURVEY_EVERY if is_new else SURVEY_EVERY):
            self.survey()
        if is_new and view.track:
            self._judged = [*self._judged[-MAX_FACES:], view.track]
        return super().judge(view, pool, but)

    def learn(self, centroid: Centroid) -> None:
        self.steps = centroid.used = self.steps + 1
        if (slot := len(self.centroids)) < self.capacity:
            self.centroids.append(centroid)
        else:
            self.centroids[slot := self._make_room()] = centroid
        self._pools[slot] = pool = self.network.pools([centroid.view])
        self._signatures[slot] = signature = self.network.likeness.signatures(pool)
        odds, count = compare(signature, self._signatures[: len(self.centroids)])[0], len(self.centroids)
        odds[slot] = -np.inf
        self._apart[slot, :count] = self._apart[:count, slot] = -odds
        others = np.where([each.view.track != centroid.view.track for each in self.centroids], odds, -np.inf)
        if others.max() >= LIKELY:  # That view has been of use, which keeps it from being forgotten.
            self.centroids[others.argmax()].used = self.steps

    def _index(self) -> None:
        count = len(self.centroids)
        self._pools, self._signatures = np.zeros((2, self.capacity, self.network.dimensions + 3), np.float32)
        self._pools[:count] = self.network.pools([centroid.view for centroid in self.centroids])
        self._signatures[:count] = signatures = self.network.likeness.signatures(self._pools[:count])
        self._apart = np.full((self.capacity, self.capacity), np.inf, np.float32)  # minus the odds
        self._apart[:count, :count] = -compare(signatures, signatures)
        np.fill_diagonal(self._apart, np.inf)

    def survey(self) -> None:
        centroids, count = self.centroids, len(self.centroids)
        vars(self).pop("_judge", None)  # With thousands of people, two at once would be most of the memory.
        tracks, rows = np.unique([each.view.track or -each.id for each in centroids], return_inverse=True)
        pools = sums(rows, self._pools[:count] * np.array([each.multiplicity for each in centroids], "f4")[:, None])
        self._sightings = {track: row for row, track in enumerate(tracks.tolist())}
        # Having been seen beside somebody is a veto, which the user's own word comes after and so overrides.
        rivals = {each.view.track: [Example(0, each.rival, True, each.view)] for each in centroids if each.rival}
        said = [rivals.get(track, []) + self.labels.on_track(track) for track in self._sightings]
        # To teach takes more than to be named, or one lucky match would be carried on to a stranger's later visits.
        sets = join(self.labels, as_tracks(pools), said, self.bar + NAMED, views=(self._signatures[:count], rows))
        teaches = np.flatnonzero(sets.teachers()[rows])
        self._judge, self._surveyed = Judge(sets, self.bar, (self._signatures[teaches], rows[teaches])), self.steps
        for centroid, owner in zip(centroids, sets.people[rows].tolist(), strict=True):
            centroid.owner = None if owner == NOBODY else owner

    def _make_room(self) -> int:
        """Frees a slot, and returns it."""
        centroids, taboo = self.centroids, self._within_their_share()
        pair = closest_pair(self._apart, taboo)
        slot, free = survivor_first(pair, np.array([each.multiplicity for each in centroids]), taboo)
        stays, leaves = centroids[slot], centroids[free]
        if -self._apart[pair] < SURE:  # They may be two people, so the view that was used longest ago is forgotten.
            return min(np.flatnonzero(~taboo).tolist(), key=lambda slot: centroids[slot].used)
        if (stays.owner, stays.rival) == (leaves.owner, leaves.rival):
            stays.multiplicity += leaves.multiplicity
            stays.used, self.last_merge = max(stays.used, leaves.used), Merge(stays, leaves)
        return free

    def _within_their_share(self) -> Mask:
        """(n,) the centroids of people who hold no more than an equal share, with one share left for the unknown.

        They are taboo for this step, so neither passers-by nor one person who stays for hours can push them out.
        """
        counts = Counter(centroid.owner for centroid in self.centroids if centroid.owner)
        share = len(self.centroids) // (len(counts) + 1)
        return np.array([0 < counts[centroid.owner or 0] <= share for centroid in self.centroids])
