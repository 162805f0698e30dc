"""What the user has said: references ("this is Ann") and vetoes ("this is not Ann")."""

from dataclasses import dataclass

import numpy as np

from app.learn.arrays import Floats, Integers, Mask
from app.learn.live.points import Points
from app.learn.live.reaches import Reaches

NOBODY = -1  # in arrays of people or tracks
PRESUMPTION = 1.5  # the number of people whom `Reaches.presumed` counts for


@dataclass(frozen=True)
class Examples:
    """Points of which the user has said who they are, or who they are not."""

    points: Points
    people: Integers  # (n,)
    tracks: Integers  # (n,) on which each was seen, or NOBODY for a photo

    def __add__(self, other: "Examples") -> "Examples":
        return Examples(self.points + other.points, np.r_[self.people, other.people], np.r_[self.tracks, other.tracks])


@dataclass(frozen=True)
class Matches:
    """For each of n points, the two nearest people who are not barred from it."""

    references: Integers  # (n, 2) the index of the person's nearest reference
    people: Integers  # (n, 2)
    distances: Floats  # (n, 2), inf where there is no such person
    resemblances: Floats  # (n,) by how much it is nearer than a stranger to people in general; part of `distances`
    barred: dict[int, Mask]  # person -> (n,)

    def barred_from(self, row: int) -> frozenset[int]:
        return frozenset(person for person, mask in self.barred.items() if mask[row])

    def distances_of(self, row: int, margin: float) -> dict[int, float]:
        pairs = zip(self.people[row].tolist(), self.distances[row].tolist(), strict=True)
        return {person: distance + margin for person, distance in pairs if distance < np.inf}

    def closest_of_each_person(self) -> Floats:
        """(n, 2) the least distance that any row has to the same person."""
        closest = np.full(self.people.max(initial=0) + 2, np.inf)  # NOBODY falls on the spare last place.
        np.minimum.at(closest, self.people.ravel(), self.distances.ravel())
        return closest[self.people]

    def then(self, others: "Matches") -> "Matches":
        """These rows, followed by the others'."""
        own, theirs = np.zeros(len(self.people), bool), np.zeros(len(others.people), bool)
        return Matches(
            np.concatenate([self.references, others.references]),
            np.concatenate([self.people, others.people]),
            np.concatenate([self.distances, others.distances]),
            np.concatenate([self.resemblances, others.resemblances]),
            {p: np.r_[self.barred.get(p, own), others.barred.get(p, theirs)] for p in self.barred | others.barred},
        )

    def rows(self, which: Integers) -> "Matches":
        barred = {person: mask[which] for person, mask in self.barred.items()}
        references, people = self.references.take(which, 0), self.people.take(which, 0)
        return Matches(references, people, self.distances.take(which, 0), self.resemblances.take(which), barred)


class Labels:
    """The references and vetoes, ready to match points against."""

    def __init__(self, references: Examples, vetoes: Examples, reaches: Reaches) -> None:
        self.references, self.vetoes, self._reaches = references, vetoes, reaches
        _, person, counts = np.unique(references.people, return_inverse=True, return_counts=True)
        self._handicaps = (reaches.many_references * np.log(counts[person])).astype(np.float32)
        self._shares = (1 / counts[person]).astype(np.float32)  # so that each person counts once
        own = vetoes.people[:, None] == references.people
        self._veto_matches = vetoes.points.distances(references.points).min(axis=1, where=own, initial=np.inf)

    def match(self, points: Points, tracks: Integers) -> Matches:
        distances = points.distances(self.references.points)
        barred = self._barred(points, tracks, distances)
        resemblances = self._resemblances(distances)
        distances += self._handicaps + resemblances[:, None]
        for person, mask in barred.items():
            distances[np.ix_(mask, self.references.people == person)] = np.inf
        shape = (len(points), 2)
        matches = Matches(np.zeros(shape, int), np.full(shape, NOBODY), np.full(shape, np.inf), resemblances, barred)
        for rank in range(2 if distances.size else 0):
            matches.references[:, rank] = nearest = distances.argmin(axis=1)
            matches.people[:, rank] = people = self.references.people[nearest]
            matches.distances[:, rank] = distances.min(axis=1)
            distances[people[:, None] == self.references.people] = np.inf
        return matches

    def _resemblances(self, to_references: Floats) -> Floats:
        """(n,) judged on everybody but the nearest person, who may really be the one."""
        people, reaches = self.references.people, self._reaches
        if not len(people):
            return np.zeros(len(to_references), np.float32)
        shares = (people[to_references.argmin(axis=1), None] != people) * self._shares
        nearer = np.vecdot(shares, reaches.strangers - to_references) + PRESUMPTION * reaches.presumed
        return np.asarray(np.maximum(0, nearer / (shares.sum(axis=1) + PRESUMPTION)))

    def _barred(self, points: Points, tracks: Integers, to_references: Floats) -> dict[int, Mask]:
        """A point is barred from a person on a veto's track, or if more like a veto than like their references."""
        if not len(self.vetoes.people):
            return {}
        to_vetoes = points.distances(self.vetoes.points)
        on_its_track = (tracks[:, None] == self.vetoes.tracks) & (tracks[:, None] != NOBODY)
        in_reach = (to_vetoes < self._reaches.veto) | on_its_track
        barred = {}
        for person in np.intersect1d(self.vetoes.people[in_reach.any(axis=0)], self.references.people).tolist():
            theirs = self.vetoes.people == person
            match = to_references[:, self.references.people == person].min(axis=1, keepdims=True)
            # The real person may be nearer to a look-alike on the same camera than to their own photo, but matches
            # that photo better than the look-alike did.
            advantage = np.maximum(0, self._veto_matches[theirs] - match)
            more_like_it = in_reach[:, theirs] & (to_vetoes[:, theirs] + advantage <= match + 1e-3)
            barred[person] = (more_like_it | on_its_track[:, theirs]).any(axis=1)
        return barred
