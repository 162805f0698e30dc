"""The learner, kept in step with the store."""

import secrets
from collections.abc import Collection
from dataclasses import replace
from itertools import count

from app.faces.likeness import same_view
from app.faces.view import View
from app.naming.belongings import belongings
from app.naming.graph import GraphLearner
from app.naming.labels import Labels
from app.naming.learner import Learner
from app.naming.plain import PlainLearner
from app.naming.settings import Settings
from app.store.graph import Centroid, Purge
from app.store.people import Example
from app.store.store import Store

LEARNERS: dict[str, type[Learner]] = {"graph": GraphLearner, "plain": PlainLearner, "nearest": Learner}


class Gallery:
    """All the faces that a new one is compared with: the references, the vetoes and the learned views."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self.store, self.network, self.settings = store, store.network, settings
        self.learner = LEARNERS[settings.learner](self.network, settings)
        self.names: dict[int, str] = {}
        self.revision = -1  # of the user's data that the learner has
        self.erased: list[int] = []  # forgotten people, until whoever else holds faces has dropped theirs
        self._ids = count(secrets.randbits(52))
        with store.database.transaction(write=False):
            self._last_purge = max((purge.id for purge in store.graph.purges(0)), default=0)
            self.sync()
            self.load_graph()

    @property
    def labels(self) -> Labels:
        return self.learner.labels

    @property
    def centroids(self) -> list[Centroid]:
        return self.learner.centroids

    @property
    def all_references(self) -> list[Example]:
        """Those in use, then those that a later veto overrules."""
        return self.labels.references + self.labels.overruled

    def sync(self) -> None:
        """Takes in what the user has changed, here or from another process."""
        store = self.store
        with store.database.transaction(write=False):
            if store.database.revision == self.revision:
                return
            revision, names = store.database.revision, store.people.names()
            purges, examples = store.graph.purges(self._last_purge), store.people.examples()
            self._unlearned = self.network.signatures(store.graph.unlearned())
        for purge in purges:  # while the references that say whose centroids are whose are still here
            self._repeat(purge, forgotten=purge.target not in names)
            self._last_purge = purge.id
        self.revision, self.names = revision, names
        self.learner.set_labels(Labels(self.network, examples))

    def load_graph(self) -> None:
        self.learner.restore(self.store.graph.centroids())

    def learn(self, source: str, view: View) -> None:
        """Takes in a view, unless the user has removed its like."""
        if not (len(self._unlearned) and same_view(self.network.signatures([view]), self._unlearned).any()):
            self.learner.learn(Centroid(next(self._ids), 1, 0, None, source, view))

    def centroid(self, wanted: int) -> Centroid | None:
        """None also for one whose picture the user has removed."""
        return next((each for each in self.centroids if each.id == wanted and each.view.crop), None)

    def remove(self, ids: Collection[int]) -> None:
        if len(kept := [centroid for centroid in self.centroids if centroid.id not in ids]) < len(self.centroids):
            self.learner.restore(kept)

    def take_back(self, track: int, after: float) -> None:
        """Unlearns what a track has taught after a date."""
        self.remove({each.id for each in self.centroids if each.view.track == track and each.view.date > after})

    def owned_without(self, person: int, ids: Collection[int]) -> set[int]:
        """The centroids that would be a person's if these were gone. It changes nothing."""
        trial = LEARNERS[self.settings.learner](self.network, self.settings)
        trial.set_labels(self.labels)
        trial.restore(replace(centroid) for centroid in self.centroids if centroid.id not in ids)
        return {centroid.id for centroid in trial.centroids if centroid.owner == person}

    def _repeat(self, purge: Purge, forgotten: bool) -> None:
        if purge.kind == "person":
            self.erased += [purge.target] if forgotten else []
            self.remove(belongings(purge.target, self.centroids, self.all_references)[0])
        elif purge.kind == "picture" and (centroid := self.centroid(purge.target)):
            centroid.source, centroid.view = "", replace(centroid.view, crop=b"", landmarks=None)
        elif purge.kind != "picture":
            self.remove({centroid.id for centroid in self.centroids} if purge.kind == "all" else {purge.target})
