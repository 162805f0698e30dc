"""What the three live learners have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from importlib import import_module
from typing import ClassVar

import numpy as np

from app.learn.arrays import Floats, Integers, Mask
from app.learn.live.centroids import Centroids, Link
from app.learn.live.examples import NOBODY, Examples, Labels
from app.learn.live.paths import Edges
from app.learn.live.points import Points
from app.learn.live.reaches import Reaches

NAMED_AT = 0.5  # the confidence from which a point has a name
MOST_CENTROIDS = 2000  # Memory grows with the square of k, and a solve with up to its cube.


@dataclass(frozen=True)
class Settings:
    """None is the learner's own default."""

    learner: str = "graph"
    centroids: int | None = None
    sigma: float | None = None
    gamma: float | None = None
    strictness: float | None = None  # 0 to 1

    def __post_init__(self) -> None:
        limits = {"centroids": (2, MOST_CENTROIDS), "sigma": (1e-6, 1e6), "gamma": (0, 1e6), "strictness": (0, 1)}
        for name, (least, most) in limits.items():
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise ValueError(f"{name} must be from {least:g} to {most:g}, not {value:g}")


@dataclass(frozen=True)
class Samples:
    """One frame's points."""

    points: Points
    tracks: Integers  # (n,) NOBODY for a point that is on no track


@dataclass(frozen=True)
class Verdict:
    """What a learner makes of one point."""

    scores: dict[int, float]  # person -> 0 to 1, best first
    distances: dict[int, float] = field(default_factory=dict)  # person -> to their references, for the nearest two
    barred: frozenset[int] = frozenset()  # people who are vetoed for this point
    first_sight: bool = False  # nothing has been learned yet of the nearest person

    @property
    def best(self) -> int | None:
        return next(iter(self.scores), None)

    @property
    def confidence(self) -> float:
        best, runner_up, *_ = *self.scores.values(), 0.0, 0.0
        return best - runner_up


@dataclass(frozen=True)
class Merge:
    """The last one, for showing."""

    stayed: int  # a node's id or, if `into_reference`, a reference's index
    left: int  # a node's id
    multiplicity: int  # of the one that left
    into_reference: bool = False


class Learner(ABC):
    """Scores points against the references, and may learn from them."""

    defaults: ClassVar[dict[str, float]]  # the settings that it honours
    euclidean: ClassVar[bool] = False  # takes raw vectors, and not scaled ones

    @classmethod
    def in_effect(cls, settings: Settings) -> dict[str, float]:
        """With the defaults filled in. Raises ValueError for a setting that this learner would have to ignore."""
        given = {f.name: value for f in fields(settings)[1:] if (value := getattr(settings, f.name)) is not None}
        if refused := given.keys() - cls.defaults.keys():
            raise ValueError(f"the {settings.learner} learner has no use for {' or '.join(sorted(refused))}")
        return cls.defaults | given

    def __init__(self, settings: Settings, dimensions: int, reaches: Reaches) -> None:
        import_module("scipy.linalg.lapack")  # now, or the first face would wait for it
        self.settings, self.reaches = self.in_effect(settings), reaches
        self.centroids = Centroids(int(self.settings.get("centroids", 0)), dimensions)
        self.steps = 0  # points learned: the only clock here
        self.last_merge: Merge | None = None
        self.named_at = NAMED_AT
        self._margin = reaches.strictness * (self.settings["strictness"] - 0.5)
        self._vetoes = Examples(self.centroids.points, np.zeros(0, int), np.zeros(0, int))
        self.labels = Labels(self._vetoes, self._vetoes, reaches)

    @abstractmethod
    def score(self, samples: Samples) -> list[Verdict]:
        """Changes nothing."""

    def step(self, samples: Samples, ids: Sequence[int | None]) -> list[Verdict]:
        """Score the samples, and learn those that are given an id for their node."""
        return self.score(samples)

    def chain(self, sample: Samples, person: int) -> tuple[int, list[int]] | None:
        """Why one sample scores for a person: a reference's index, and the ids of the nodes that lead on from it."""
        theirs = np.flatnonzero(self.labels.references.people == person)
        first = len(self.labels.references.people)
        if path := self.edges(sample).strongest_path(theirs, first + len(self.centroids), first):
            return path[0], self.centroids.nodes["id"][np.array(path[1:-1], int) - first].tolist()
        distances = sample.points.distances(self.labels.references.points[theirs])
        return (int(theirs[distances.argmin()]), []) if len(theirs) else None

    def edges(self, samples: Samples) -> Edges:
        """The graph with the samples in it. The references are numbered first, then the centroids, then the samples."""
        return Edges.of(np.zeros((0, 0)))

    def reference_multiplicity(self, reference: int) -> int:
        return 1

    def survey(self) -> None:
        """Work out afresh all that is derived, including each centroid's owner."""
        nodes, references = self.centroids.nodes, self.labels.references
        rivals = np.flatnonzero(nodes["rival"] != NOBODY)
        # The user's word counts for more than having been seen beside somebody.
        alike = self.centroids.points[rivals].distances(references.points) < self.reaches.merge
        confirmed = alike | (nodes["track"][rivals, None] == references.tracks)
        rivals = rivals[~(confirmed & (nodes["rival"][rivals, None] == references.people)).any(axis=1)]
        seen_beside = Examples(self.centroids.points[rivals], nodes["rival"][rivals], nodes["track"][rivals])
        self.labels = Labels(references, self._vetoes + seen_beside, self.reaches)

    def set_examples(self, references: Examples, vetoes: Examples) -> None:
        self._vetoes, self.labels, self.last_merge = vetoes, Labels(references, vetoes, self.reaches), None
        self.survey()

    def set_apart(self, track: int, person: int) -> None:
        """A track was seen beside a better match for this person, so its faces are somebody else's."""
        nodes = self.centroids.nodes
        nodes["rival"][nodes["track"] == track] = person
        self.survey()

    def take_back(self, track: int, sound: Mask) -> None:
        """A track passed from one person to another. Of its nodes and edges only those among the `sound` stay."""
        own = self.centroids.nodes["track"] == track
        self.centroids.cut(track, spared=own & sound)
        self.remove(own & ~sound)

    def remove(self, doomed: Mask) -> None:
        """`doomed` is (centroids,)."""
        self.centroids.keep(~doomed)
        self.last_merge = None
        self.survey()

    def restore(self, points: Points, nodes: np.ndarray, links: Iterable[Link]) -> None:
        """Start from a saved graph. If it is too large, the nodes that were used last stay."""
        self.steps = int(nodes["used"].max(initial=0))
        newest = np.sort(np.argsort(-nodes["used"], kind="stable")[: self.centroids.capacity])
        for slot, index in enumerate(newest.tolist()):
            self.centroids.put(slot, points[index : index + 1], nodes[index].item())
        slots = {node: slot for slot, node in enumerate(self.centroids.nodes["id"].tolist())}
        for link in links:
            if link.a in slots and link.b in slots:
                self.centroids.link(slots[link.a], slots[link.b], link.weight, link.track)
        self.survey()

    def _owners(self, people: Integers, scores: Floats) -> Integers:
        """(n,) from (n, people) scores."""
        ranked = np.sort(np.pad(scores, ((0, 0), (2, 0))), axis=1)
        best = people[scores.argmax(axis=1)] if len(people) else NOBODY
        return np.where(ranked[:, -1] - ranked[:, -2] >= self.named_at, best, NOBODY)


def ranked(people: Integers, scores: Floats, barred: frozenset[int]) -> dict[int, float]:
    """The few people who score at all, best first."""
    best = ((int(people[column]), float(scores[column])) for column in np.argsort(-scores, kind="stable")[:5])
    return {person: min(1, score) for person, score in best if score > 1e-9 and person not in barred}
