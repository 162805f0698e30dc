"""The learner, kept in step with the store, and what each of its nodes looked like."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

import numpy as np

from app.faces.network import embeddings
from app.faces.view import DIMENSIONS, View
from app.learn.live.centroids import NODE
from app.learn.live.choice import LEARNERS
from app.learn.live.examples import NOBODY, Examples
from app.learn.live.learner import Samples, Settings, Verdict
from app.learn.live.points import Points
from app.naming.belongings import belongings
from app.naming.precedence import overruled
from app.store.graph import Node, Purge
from app.store.people import Example
from app.store.store import Store


class Gallery:
    """All the faces that a new one is compared with: the references, the vetoes and the learned views."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self.store, self.network, self.settings = store, store.network, settings
        self.learner = LEARNERS[settings.learner](settings, DIMENSIONS, self.network.distances.graph)
        self.names: dict[int, str] = {}
        self.references: list[Example] = []  # in the learner's order
        self.overruled: list[Example] = []  # references that are out of use, as a later veto shows the same face
        self.vetoes: list[Example] = []
        self.revision = -1  # of the user's data that the learner has
        self.erased: list[int] = []  # forgotten people, until whoever else holds faces has dropped theirs
        self._faces: dict[int, tuple[str, View]] = {}  # by node, with the source
        self._ids = count(secrets.randbits(52))
        with store.database.transaction(write=False):
            self._last_purge = max((purge.id for purge in store.graph.purges(0)), default=0)
            self.sync()
            self.load_graph()

    def sync(self) -> None:
        """Takes in what the user has changed, here or from another process."""
        store = self.store
        with store.database.transaction(write=False):
            if store.database.revision == self.revision:
                return
            revision, names = store.database.revision, store.people.names()
            purges, examples = store.graph.purges(self._last_purge), store.people.examples()
            self._unlearned = self.network.points(store.graph.unlearned())
        for purge in purges:  # while the references that say whose nodes are whose are still here
            self._repeat(purge, forgotten=purge.target not in names)
            self._last_purge = purge.id
        self.revision, self.names = revision, names
        outdated = overruled(self.network, examples)
        self.references = [example for example in examples if not example.veto and example.id not in outdated]
        self.overruled = [example for example in examples if not example.veto and example.id in outdated]
        self.vetoes = [example for example in examples if example.veto and example.id not in outdated]
        self._teach(self.references)

    def load_graph(self) -> None:
        with self.store.database.transaction(write=False):
            nodes, links = self.store.graph.nodes(), self.store.graph.links()
        self.remove(set(self._faces))
        self._faces = {node.id: (node.source, node.view) for node in nodes}
        rows = [(n.id, n.multiplicity, n.used, n.view.track or NOBODY, n.rival or NOBODY, NOBODY) for n in nodes]
        self.learner.restore(self._points([node.view for node in nodes]), np.array(rows, NODE), links)

    def score(self, views: Sequence[View]) -> list[Verdict]:
        return self.learner.score(self.samples(views)) if views else []

    def step(self, source: str, views: Sequence[View], learn: Sequence[bool]) -> list[Verdict]:
        """Scores one frame's views, and learns some of them."""
        if views and len(self._unlearned):
            apart = self.network.points(views).distances(self._unlearned).min(axis=1)
            learn = (np.asarray(learn) & (apart >= self.network.distances.mirrored)).tolist()
        ids = [next(self._ids) if wanted else None for wanted in learn]
        if len(self._faces) > len(self.learner.centroids) + 64:  # The last to leave may still be shown.
            self._drop_unused_faces()
        self._faces |= {node: (source, view) for node, view in zip(ids, views, strict=True) if node is not None}
        return self.learner.step(self.samples(views), ids) if views else []

    def samples(self, views: Sequence[View]) -> Samples:
        return Samples(self._points(views), np.array([view.track or NOBODY for view in views], int))

    def view(self, node: int) -> View | None:
        """None also for a node whose picture the user has removed."""
        return self._faces[node][1] if node in self._faces and self._faces[node][1].crop else None

    def nodes(self) -> list[tuple[Node, int | None]]:
        """In their slots, each with the person whom it scores for."""
        return [
            (Node(node, multiplicity, used, _somebody(rival), *self._faces[node]), _somebody(owner))
            for node, multiplicity, used, _, rival, owner in self.learner.centroids.nodes.tolist()
        ]

    def remove(self, nodes: set[int]) -> None:
        if nodes:
            self.learner.remove(np.isin(self.learner.centroids.nodes["id"], list(nodes)))
            self._drop_unused_faces()

    def take_back(self, track: int, after: float) -> None:
        """Unlearns what a track has taught after a date."""
        dates = np.array([self._faces[node][1].date for node in self.learner.centroids.nodes["id"].tolist()])
        self.learner.take_back(track, sound=dates <= after)

    def owned_without(self, person: int, nodes: set[int]) -> set[int]:
        """The nodes that would score for a person if these were gone. It changes nothing."""
        trial = LEARNERS[self.settings.learner](self.settings, DIMENSIONS, self.network.distances.graph)
        trial.set_examples(self._examples(self.references), self._examples(self.vetoes))
        centroids = self.learner.centroids
        rest = ~np.isin(centroids.nodes["id"], list(nodes))
        trial.restore(centroids.points[rest], centroids.nodes[rest], centroids.links())
        return set(trial.centroids.nodes["id"][trial.centroids.nodes["owner"] == person].tolist())

    def _teach(self, references: list[Example]) -> None:
        self.learner.set_examples(self._examples(references), self._examples(self.vetoes))

    def _repeat(self, purge: Purge, forgotten: bool) -> None:
        if purge.kind == "person":
            self.erased += [purge.target] if forgotten else []
            self.remove(belongings(purge.target, self.nodes(), self.references + self.overruled)[0])
        elif purge.kind == "picture" and purge.target in self._faces:
            self._faces[purge.target] = "", replace(self._faces[purge.target][1], crop=b"", landmarks=None)
        else:
            self.remove(set(self._faces) if purge.kind == "all" else {purge.target})

    def _points(self, views: Sequence[View]) -> Points:
        return Points.euclidean(embeddings(views)) if self.learner.euclidean else self.network.points(views)

    def _examples(self, examples: list[Example]) -> Examples:
        samples = self.samples([example.view for example in examples])
        return Examples(samples.points, np.array([example.person for example in examples], int), samples.tracks)

    def _drop_unused_faces(self) -> None:
        self._faces = {node: self._faces[node] for node in self.learner.centroids.nodes["id"].tolist()}


def _somebody(person: int) -> int | None:
    return None if person == NOBODY else person
