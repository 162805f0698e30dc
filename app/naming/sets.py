"""Sightings in sets, each of which is taken for one person. `joining` decides which sets become one."""

from collections.abc import Iterator

import numpy as np

from app.faces.likeness import LEAST_WEIGHT, compare_pairs, sums
from app.learn.arrays import Floats, Integers, Mask
from app.naming.labels import CONFIRMED, NOBODY, SILENT, Labels

CHUNK = 1024  # rows that are worked on in one go, so that a million need no second copy
NO_PAIRS = np.zeros((0, 2), int)


class Sets:
    """Sets are numbered with the n sightings first, then the people, then the references.

    Each reference stays a set of its own that never grows, so that nothing which is added to a person takes away what
    their photo gives.
    """

    def __init__(self, labels: Labels, pools: Floats) -> None:
        """Each of the (n, d + 3) pools starts as a set."""
        self.labels, self.count, self._own = labels, len(pools), pools
        self.size = self.count + len(labels.people) + len(labels.references)  # the number of sets
        self.part_of = np.arange(self.size)  # the set that each is part of by now
        self.shares = np.ones(self.count, np.float32)  # of each sighting's pool that counts
        self.confirmed = np.zeros(0, int)  # the sightings that the user has named
        self.barred = NO_PAIRS  # sightings, and the sets of the people whom they cannot be
        self.nearest, self.nearest_odds = np.full(self.size, NOBODY), np.full(self.size, -np.inf)  # person's set
        # Only people and sets that have grown have a row in `_pooled`. The rest takes no memory until used.
        self._pooled, self._rows = np.empty((self.size, pools.shape[1]), np.float32), self.part_of - self.count
        self._rows_used = len(labels.people)
        self._pooled[: self._rows_used] = labels.people_pools
        self.signatures = np.empty_like(self._pooled)
        np.concatenate([labels.people_signatures, labels.signatures], out=self.signatures[self.count :])
        for some in chunks(self.count):
            self.signatures[some] = labels.likeness.signatures(pools[some])

    @property
    def of(self) -> Integers:
        """(n,) each sighting's set."""
        return self.part_of[: self.count]

    @property
    def people(self) -> Integers:
        """(n,) the id of each sighting's person, or NOBODY."""
        return self._ids(self.of)

    def pools(self, sets: Integers) -> Floats:
        pools, is_alone = self._pooled[self._rows[sets].clip(0)], self._rows[sets] < 0
        pools[is_alone] = self.own_pools(sets[is_alone])
        return np.asarray(pools)

    def own_pools(self, sightings: int | Integers) -> Floats:
        """What each brings to its set."""
        return np.asarray(self._own[sightings] * self.shares[sightings, None])

    def likeliest(self) -> Integers:
        """(n,) the id of the person whom each unnamed sighting's set is most like, if not plainly unlike them."""
        return self._ids(self.nearest[self.of])

    def support(self) -> Floats:
        """(n,) the log-odds for each sighting's name, by all the rest of that person, or else for its likeliest."""
        odds, named = self.nearest_odds[self.of], np.flatnonzero(self.of >= self.count)
        for some in (named[chunk] for chunk in chunks(len(named))):
            rest = self.pools(self.of[some]) - (own := self.own_pools(some))
            rest[:, -1] = rest[:, -1].clip(SILENT)
            odds[some] = compare_pairs(*map(self.labels.likeness.signatures, (own, rest)))
        odds[self.confirmed] = CONFIRMED
        return np.asarray(odds)

    def teachers(self) -> Mask:
        """(n,) the sightings that have a name to pass on."""
        return np.asarray((self.of >= self.count) & (self._own[:, -1] * self.shares >= LEAST_WEIGHT))

    def barred_from(self, group: int) -> Integers:
        """The columns of the people whom an unknown person's set cannot be."""
        return np.asarray(self.barred[self.part_of[self.barred[:, 0]] == group, 1] - self.count)

    def move(self, movers: Integers, targets: Integers) -> None:
        """Makes each of these sets part of its target."""
        order, homes = np.argsort(targets, kind="stable"), np.arange(self.size)
        for some in (order[chunk] for chunk in chunks(len(order))):
            grown = np.unique(targets[some])
            pools, new = self.pools(grown) + sums(targets[some], self.pools(movers[some])), grown[self._rows[grown] < 0]
            self._rows[new] = self._rows_used + np.arange(len(new))
            self._rows_used += len(new)
            self._pooled[self._rows[grown]], self.signatures[grown] = pools, self.labels.likeness.signatures(pools)
        homes[movers] = targets
        self.part_of = homes[self.part_of]

    def _ids(self, sets: Integers) -> Integers:
        return np.concatenate([np.full(self.count, NOBODY), self.labels.people, [NOBODY]]).take(sets)


def chunks(count: int, size: int = CHUNK) -> Iterator[slice]:
    """At least one, so that there is always something to concatenate."""
    return (slice(first, min(count, first + size)) for first in range(0, max(1, count), size))
