"""Which sightings are one person: the one way in which faces are grouped, and groups are named.

Each sighting, which is a track or a face in a photo, starts as a set, and so does each enrolled person. The likeliest
two sets are joined and pooled, again and again, for as long as they are likely to be one person. An unenrolled sister
thus gathers a set of her own, which explains her faces better than her sibling's photo does.
"""

from collections.abc import Sequence

import numpy as np

from app.faces.likeness import LEAST_WEIGHT, compare, compare_pairs, sums
from app.faces.odds import MAYBE, SURE, UNLIKE
from app.learn.arrays import Floats, Integers, Mask
from app.naming.labels import CONFIRMED, NOBODY, Labels, best_columns
from app.naming.together import outranked, two_people
from app.store.people import Example

NEIGHBOURS = 8  # that are tried for each sighting. More find a person's odd views, and cost more.
SILENT = 1e-4  # times the pool of a sighting that may take a name, and must pass none on
NO_PAIRS = np.zeros((0, 2), int)
_CHUNK = 4096  # rows that are compared in one go


class Sets:
    """The outcome of joining n sightings.

    Sets are numbered with the sightings first, then the people, then the references. Each reference stays a set of its
    own that never grows, so that nothing which is added to a person takes away what their photo gives.
    """

    def __init__(
        self,
        labels: Labels,
        pools: Floats,
        said: Sequence[Sequence[Example]],
        bars: float | Floats,
        *,
        pairs: Integers | None = None,
        beside: Integers = NO_PAIRS,
        views: tuple[Floats, Integers] | None = None,
    ) -> None:
        """For each sighting, `said` has the user's word on it, and `bars` the log-odds that it needs to join a set.

        The (m, 2) `pairs` of sightings are compared: by default, near neighbours. Those `beside` shared a picture.
        `views` are the signatures of the views that the sightings are made of, and the sighting of each.
        """
        self.labels, self.count, self.own_pools = labels, len(pools), pools.copy()
        people = np.zeros((len(labels.people), pools.shape[1]), np.float32)
        people[:, -1] = SILENT  # Somebody may have no reference in use.
        people[np.unique(labels.columns)] = sums(labels.columns, labels.pools)
        self.pools = np.concatenate([pools, people, labels.pools])
        self.signatures = labels.likeness.signatures(self.pools)
        self._of = np.arange(len(self.pools))  # the set that each is part of by now
        self._home = np.r_[self._of[: self.count + len(people)], self.count + labels.columns]  # where its joiners go
        self._bars = np.zeros((len(self.pools), 2), np.float32)  # the sum of its sightings' bars, and their number
        self._bars[: self.count, 0], self._bars[: self.count, 1] = bars, 1
        self._beside = beside[two_people(self._odds(beside))]
        edges = np.concatenate([self._start(said), self._neighbours() if pairs is None else pairs])
        self._vouched = self.signatures[self.count :].copy()  # the people as the user's word alone has them
        self._views = views or (self.signatures[:0], self.of[:0])
        self._take_sure(*(views or (self.signatures[: self.count], np.arange(self.count))))
        self._join(edges)

    @property
    def of(self) -> Integers:
        """(n,) each sighting's set."""
        return self._of[: self.count]

    @property
    def people(self) -> Integers:
        """(n,) the id of each sighting's person, or NOBODY."""
        return self._ids(self.of)

    def likeliest(self) -> Integers:
        """(n,) the id of the person whom each unnamed sighting's set is most like, if not plainly unlike them."""
        return self._ids(self._likeliest[self.of])

    def support(self) -> Floats:
        """(n,) the log-odds for each sighting's name, by all the rest of that person, or else for its likeliest."""
        odds, named = self._likeliest_odds[self.of], np.flatnonzero(self.of >= self.count)
        for some in np.array_split(named, len(named) // _CHUNK + 1):
            own, rest = self.own_pools[some], self.pools[self.of[some]] - self.own_pools[some]
            rest[:, -1] = rest[:, -1].clip(SILENT)
            odds[some] = compare_pairs(*map(self.labels.likeness.signatures, (own, rest)))
        odds[self._confirmed] = CONFIRMED
        return np.asarray(odds)

    def learned_views(self) -> tuple[Floats, Integers]:
        """Those of the `views` that have a name to pass on."""
        teaches = ((self.of >= self.count) & (self.own_pools[:, -1] >= LEAST_WEIGHT))[self._views[1]]
        return self._views[0][teaches], self._views[1][teaches]

    def barred(self, group: int) -> Integers:
        """The columns of the people whom an unknown person's set cannot be."""
        return np.asarray(self._barred[self._of[self._barred[:, 0]] == group, 1] - self.count)

    def bars(self, sets: Integers) -> Floats:
        """The log-odds that each set needs to join another. People and references are joined, and need none."""
        return np.where(sets < self.count, self._bars[sets, 0] / self._bars[sets, 1].clip(1), -np.inf)

    def _ids(self, sets: Integers) -> Integers:
        return np.concatenate([np.full(self.count, NOBODY), self.labels.people, [NOBODY]]).take(sets)

    def _start(self, said: Sequence[Sequence[Example]]) -> Integers:
        """Gives the confirmed sightings to their people, and returns the edges to each one's likeliest people."""
        labels, edges, barred, confirmed = self.labels, [NO_PAIRS], [NO_PAIRS], [NO_PAIRS]
        for first in range(0, self.count, _CHUNK):
            some = slice(first, min(self.count, first + _CHUNK))
            odds, to_references = labels.match(self.signatures[some], said[some])
            to_people = np.array([first, self.count])
            allowed, is_confirmed = np.isfinite(odds), odds == CONFIRMED
            references = best_columns(np.where(allowed[:, labels.columns], to_references, -np.inf), NEIGHBOURS)
            edges += [best_columns(odds, 2) + to_people, references + to_people + [0, len(labels.people)]]
            confirmed.append(np.argwhere(is_confirmed) + to_people)
            barred.append(np.argwhere(~allowed & ~is_confirmed.any(axis=1, keepdims=True)) + to_people)
        (self._confirmed, people), self._barred = np.concatenate(confirmed).T, np.concatenate(barred)
        overruled = {example.id for example in labels.overruled}
        silent = [row for row in self._confirmed.tolist() if any(each.id in overruled for each in said[row])]
        self.pools[silent] = self.own_pools[silent] = SILENT * self.pools[silent]
        self._move(self._confirmed, people)
        return np.concatenate(edges)

    def _take_sure(self, signatures: Floats, sightings: Integers) -> None:
        """A view that is surely one person's takes its sighting to them at once, whatever else that may be like."""
        edges, odds = [NO_PAIRS], [np.zeros(0)]
        for first in range(0, len(signatures), _CHUNK):
            to_people, _ = self.labels.match(signatures[first : first + _CHUNK])
            rows, columns = np.nonzero(to_people >= SURE)
            edges.append(np.column_stack([sightings[first + rows], self.count + columns]))
            odds.append(to_people[rows, columns])
        sure = np.concatenate(edges)[np.argsort(-np.concatenate(odds), kind="stable")]
        claims = np.bincount(np.unique(sure, axis=0)[:, 0], minlength=self.count)  # With two, the rounds must decide.
        self._take(sure[(claims[sure[:, 0]] == 1) & (self._of[sure[:, 0]] < self.count) & self._allowed(sure)])

    def _allowed(self, edges: Integers) -> Mask:
        """(m,) those whose ends were not seen together, nor parted by the user."""
        keys = np.array([len(self.pools), 1])
        forbidden = np.sort(self._of[np.concatenate([self._beside, self._barred])], axis=1)
        return ~np.isin(self._home[edges] @ keys, forbidden @ keys)

    def _neighbours(self) -> Integers:
        odds = compare(own := self.signatures[: self.count], own)
        np.fill_diagonal(odds, -np.inf)
        return best_columns(odds, NEIGHBOURS)

    def _join(self, edges: Integers) -> None:
        """In rounds, so that many sets move at once. Each round takes the upper half of the margins that are left."""
        size = len(self.pools)
        while True:
            a, b = np.divmod(np.unique(np.sort(self._of[edges], axis=1) @ (size, 1)), size)
            edges = np.column_stack([a, b])[(a != b) & (a < self.count)]
            odds = self._odds(edges := edges[self._allowed(edges)])
            a, b = edges[grown := (edges[:, 1] >= self.count) & (self._home[edges[:, 1]] == edges[:, 1])].T
            odds[grown] = tempered(odds[grown], compare_pairs(self.signatures[a], self._vouched[b - self.count]))
            margins = self._margins(edges := edges[odds > UNLIKE], odds[odds > UNLIKE])
            if (top := margins.max(initial=-np.inf)) < 0:
                return
            best_first = np.argsort(-margins, kind="stable")[: np.count_nonzero(margins >= max(0, top / 2 - 0.5))]
            self._take(edges[best_first])

    def _take(self, best_first: Integers) -> None:
        """Each set takes the best of these edges that it has, unless the other end is itself on the move."""
        ends, stay = best_first.ravel(), np.arange(len(self.pools))
        sets, places = np.unique(ends, return_index=True)
        sets, places = sets[sets < self.count], places[sets < self.count]
        targets, ranks = stay.copy(), np.zeros(len(stay))
        targets[sets], ranks[sets] = self._home[ends[places ^ 1]], -1 - places
        mutual = sets[(targets[targets[sets]] == sets) & (sets < targets[sets])]
        targets[mutual], ranks[mutual] = mutual, 0
        moves = (targets != stay) & (targets[targets] == targets) & ~outranked(targets, ranks, self._of[self._beside])
        self._move(stay[moves], targets[moves])

    def _odds(self, pairs: Integers) -> Floats:
        chunks = (pairs[first : first + _CHUNK] for first in range(0, len(pairs) + 1, _CHUNK))
        return np.concatenate([compare_pairs(*self.signatures[chunk.T]) for chunk in chunks])

    def _margins(self, edges: Integers, odds: Floats) -> Floats:
        """By how much each edge clears its bar. A person must also lead the runner-up, as much as on a camera."""
        (a, b), margins = edges.T, odds - self.bars(edges).max(axis=1)
        person, (best, second) = np.where(b < self.count, NOBODY, self._home[b]), np.full((2, len(self.pools)), -np.inf)
        np.maximum.at(best, a, np.where(person == NOBODY, -np.inf, odds))
        self._likeliest, self._likeliest_odds = np.full(len(best), NOBODY), best
        leads = (person != NOBODY) & (odds == best[a])
        self._likeliest[a[leads]] = person[leads]
        others = (person != NOBODY) & (person != self._likeliest[a])
        np.maximum.at(second, a[others], margins[others])
        return np.select([person == NOBODY, others], [margins, -np.inf], margins - np.log1p(3 * np.exp(second[a])))

    def _move(self, movers: Integers, targets: Integers) -> None:
        grown, homes = np.unique(targets), np.arange(len(self.pools))
        self.pools[grown] += sums(targets, self.pools[movers])
        self._bars[grown] += sums(targets, self._bars[movers])
        self.signatures[grown] = self.labels.likeness.signatures(self.pools[grown])
        homes[movers] = targets
        self._of = homes[self._of]


def tempered(learned: Floats, vouched: Floats) -> Floats:
    """The odds by what was learned of a person, less what speaks against them in the faces that the user vouched for.

    Otherwise a chain of lucky matches, or a blend of two faces, could carry a name to somebody who is plainly another.
    """
    return learned + np.minimum(0, vouched - MAYBE)
