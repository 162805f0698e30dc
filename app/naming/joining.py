"""Which sightings are one person: the one way in which faces are grouped, and groups are named.

Each sighting, which is a track or a face in a photo, starts as a set, and so does each enrolled person. The likeliest
two sets are joined and pooled, again and again, for as long as they are likely to be one person. An unenrolled sister
thus gathers a set of her own, which explains her faces better than her sibling's photo does.
"""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from app.faces.likeness import LEAST_WEIGHT, compare, compare_pairs, sums
from app.faces.odds import MAYBE, NAMED, SURE, UNLIKE
from app.learn.arrays import Floats, Integers, Mask
from app.naming.labels import CONFIRMED, NOBODY, Labels, best_columns
from app.naming.together import outranked, two_people
from app.store.people import Example

NEIGHBOURS = 8  # that are tried for each sighting. More find a person's odd views, and cost more.
SILENT = 1e-4  # times the pool of a sighting that may take a name, and must pass none on
NO_PAIRS = np.zeros((0, 2), int)
_CHUNK = 1024  # rows that are worked on in one go, so that a million need no second copy

Weighed: TypeAlias = tuple[Integers, Floats]  # (m, 2) edges between sets, and their (m,) log-odds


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
        self.labels, self.count, self._own = labels, len(pools), pools
        self.size = self.count + len(labels.people) + len(labels.pools)  # the number of sets
        self._shares = np.ones(self.count, np.float32)  # of each sighting's pool that counts
        # Only people, references and sets that have grown have a row in `_pooled`. The rest takes no memory until used.
        self._pooled, self._rows = np.empty((self.size, pools.shape[1]), np.float32), np.full(self.size, -1)
        self.signatures, self._rows_used = np.empty_like(self._pooled), 0
        for some in _chunks(self.count):
            self.signatures[some] = labels.likeness.signatures(pools[some])
        people = np.zeros((len(labels.people), pools.shape[1]), np.float32)
        people[:, -1] = SILENT  # Somebody may have no reference in use.
        people[np.unique(labels.columns)] = sums(labels.columns, labels.pools)
        self._of = np.arange(self.size)  # the set that each is part of by now
        self._keep(self._of[self.count :], np.concatenate([people, labels.pools]))
        self._home = np.r_[self._of[: self.count + len(people)], self.count + labels.columns]  # where its joiners go
        self._bars = np.zeros((self.size, 2), np.float32)  # the sum of its sightings' bars, and their number
        self._bars[: self.count, 0], self._bars[: self.count, 1] = bars, 1
        self._beside = np.concatenate([two_people(self.signatures, beside[some]) for some in _chunks(len(beside))])
        edges, claims = self._start(said)
        self._vouched = self.signatures[self.count :].copy()  # the people as the user's word alone has them
        self._views = signatures, sightings = views or (self.signatures[:0], self.of[:0])
        if views:
            claims = [
                self._claims(labels.match(signatures[some])[0], sightings[some]) for some in _chunks(len(sightings))
            ]
        self._take_sure(*map(np.concatenate, zip(*claims, strict=True)))
        weighed = self._weigh(*edges, self._neighbours() if pairs is None else pairs)
        del edges, claims  # They are large, and few of them are left.
        self._join(weighed)

    @property
    def of(self) -> Integers:
        """(n,) each sighting's set."""
        return self._of[: self.count]

    @property
    def people(self) -> Integers:
        """(n,) the id of each sighting's person, or NOBODY."""
        return self._ids(self.of)

    def pools(self, sets: Integers) -> Floats:
        pools, is_alone = self._pooled[self._rows[sets]], self._rows[sets] < 0
        pools[is_alone] = self.own_pools(sets[is_alone])
        return np.asarray(pools)

    def own_pools(self, sightings: int | Integers) -> Floats:
        """What each brings to its set."""
        return np.asarray(self._own[sightings] * self._shares[sightings, None])

    def likeliest(self) -> Integers:
        """(n,) the id of the person whom each unnamed sighting's set is most like, if not plainly unlike them."""
        return self._ids(self._likeliest[self.of])

    def support(self) -> Floats:
        """(n,) the log-odds for each sighting's name, by all the rest of that person, or else for its likeliest."""
        odds, named = self._likeliest_odds[self.of], np.flatnonzero(self.of >= self.count)
        for some in (named[chunk] for chunk in _chunks(len(named))):
            rest = self.pools(self.of[some]) - (own := self.own_pools(some))
            rest[:, -1] = rest[:, -1].clip(SILENT)
            odds[some] = compare_pairs(*map(self.labels.likeness.signatures, (own, rest)))
        odds[self._confirmed] = CONFIRMED
        return np.asarray(odds)

    def learned_views(self) -> tuple[Floats, Integers]:
        """Those of the `views` that have a name to pass on."""
        teaches = ((self.of >= self.count) & (self._own[:, -1] * self._shares >= LEAST_WEIGHT))[self._views[1]]
        return self._views[0][teaches], self._views[1][teaches]

    def barred(self, group: int) -> Integers:
        """The columns of the people whom an unknown person's set cannot be."""
        return np.asarray(self._barred[self._of[self._barred[:, 0]] == group, 1] - self.count)

    def _ids(self, sets: Integers) -> Integers:
        return np.concatenate([np.full(self.count, NOBODY), self.labels.people, [NOBODY]]).take(sets)

    def _start(self, said: Sequence[Sequence[Example]]) -> tuple[list[Integers], list[Weighed]]:
        """Gives the confirmed sightings to their people. Returns the edges to the likeliest people, and the claims."""
        labels, edges, claims, barred, confirmed = self.labels, [], [], [], []
        for some in _chunks(self.count):
            odds, to_references = labels.match(self.signatures[some], said[some])
            to_people, is_confirmed = np.array([some.start, self.count]), odds == CONFIRMED
            if (is_barred := ~np.isfinite(odds)).any():
                to_references[is_barred[:, labels.columns]] = -np.inf
            references = best_columns(to_references, NEIGHBOURS) + np.array([0, len(labels.people)])
            edges.append((np.concatenate([best_columns(odds, 2), references]) + to_people).astype(np.int32))
            claims.append(self._claims(odds, self.of[some]))
            confirmed.append(_where(is_confirmed) + to_people)
            barred.append(_where(is_barred & ~is_confirmed.any(axis=1, keepdims=True)) + to_people)
        (self._confirmed, people), self._barred = np.concatenate(confirmed).T, np.concatenate(barred)
        overruled = {example.id for example in labels.overruled}
        self._shares[[row for row in self._confirmed.tolist() if any(e.id in overruled for e in said[row])]] = SILENT
        self._move(self._confirmed, people)
        return edges, claims

    def _claims(self, to_people: Floats, sightings: Integers) -> Weighed:
        """The edges from the sightings of some views to the people whose views they surely are."""
        rows, columns = _where(to_people >= SURE).T
        return np.column_stack([sightings[rows], self.count + columns]), to_people[rows, columns]

    def _take_sure(self, claims: Integers, odds: Floats) -> None:
        """A view that is surely one person's takes its sighting to them at once, whatever else that may be like."""
        sure = claims[np.argsort(-odds, kind="stable")]
        people = np.bincount(sure[self._distinct(sure), 0], minlength=self.count)  # With two, the rounds must decide.
        self._take(sure[(people[sure[:, 0]] == 1) & (self._of[sure[:, 0]] < self.count) & self._allowed(sure)])

    def _allowed(self, edges: Integers) -> Mask:
        """(m,) those whose ends were not seen together, nor parted by the user."""
        forbidden = np.sort(self._keys(*self._sets_at(np.concatenate([self._beside, self._barred]))))
        keys = self._keys(edges[:, 0], self._home[edges[:, 1]])
        return np.asarray(np.append(forbidden, -1)[forbidden.searchsorted(keys)] != keys)

    def _sets_at(self, edges: Integers) -> tuple[Integers, Integers]:
        """The lower and the higher of the sets that each edge's ends are part of by now."""
        ends = self._of[edges.T]
        return np.minimum(*ends), np.maximum(*ends)

    def _keys(self, lower: Integers, higher: Integers) -> Integers:
        return lower * np.int64(self.size) + higher

    def _distinct(self, edges: Integers) -> Integers:
        """The places of the edges in the order of their ends, without repeats."""
        return np.unique(self._keys(*edges.T), return_index=True)[1]

    def _neighbours(self) -> Integers:
        odds = compare(own := self.signatures[: self.count], own)
        np.fill_diagonal(odds, -np.inf)
        return best_columns(odds, NEIGHBOURS)

    def _join(self, weighed: list[Weighed]) -> None:
        """In rounds, so that many sets move at once. Each round takes the upper half of the margins that are left."""
        while True:
            edges, odds = map(np.concatenate, zip(*weighed, strict=True))
            weighed.clear()
            kept = self._distinct(edges)
            kept = kept[self._allowed(edges)[kept]]
            edges, odds = edges.take(kept, axis=0), odds[kept]
            margins = self._margins(edges, odds)
            if (top := float(margins.max(initial=-np.inf))) < 0:
                return
            upper = np.flatnonzero(margins >= max(0, top / 2 - 0.5))
            changed = self._take(edges[upper[np.argsort(-margins[upper], kind="stable")]])
            stale = changed[edges[:, 0]] | changed[edges[:, 1]]
            weighed = [(edges.compress(~stale, axis=0), odds[~stale]), *self._weigh(edges.compress(stale, axis=0))]

    def _weigh(self, *lists: Integers) -> list[Weighed]:
        """These edges between the sets as they are now, in parts. One whose ends are plainly unlike is dropped."""
        weighed = []
        for part in (edges[some] for edges in lists for some in _chunks(len(edges), 16 * _CHUNK)):
            a, b = self._sets_at(part)
            edges = np.column_stack([a, b])[(a != b) & (a < self.count)]
            odds = self._odds(edges := edges[self._distinct(edges)])
            a, b = edges[grown := (edges[:, 1] >= self.count) & (self._home[edges[:, 1]] == edges[:, 1])].T
            odds[grown] = tempered(odds[grown], compare_pairs(self.signatures[a], self._vouched[b - self.count]))
            weighed.append((edges[odds > UNLIKE].astype(np.int32), odds[odds > UNLIKE]))
        return weighed

    def _take(self, best_first: Integers) -> Mask:
        """Each set takes the best of these edges that it has, unless the other end is itself on the move.

        Returns which sets have moved or grown.
        """
        ends, stay = best_first.ravel(), np.arange(self.size)
        sets, places = np.unique(ends, return_index=True)
        sets, places = sets[sets < self.count], places[sets < self.count]
        targets, ranks = stay.copy(), np.zeros(len(stay))
        targets[sets], ranks[sets] = self._home[ends[places ^ 1]], -1 - places
        mutual = sets[(targets[targets[sets]] == sets) & (sets < targets[sets])]
        targets[mutual], ranks[mutual] = mutual, 0
        moves = (targets != stay) & (targets[targets] == targets) & ~outranked(targets, ranks, self._of[self._beside])
        self._move(stay[moves], targets[moves])
        moves[targets[moves]] = True
        return np.asarray(moves)

    def _odds(self, pairs: Integers) -> Floats:
        return np.concatenate([compare_pairs(*self.signatures[pairs[some].T]) for some in _chunks(len(pairs))])

    def _margins(self, edges: Integers, odds: Floats) -> Floats:
        """By how much each edge clears its bar. A person must also lead the runner-up, as much as on a camera."""
        (a, b), bars = edges.T, self._bars[:, 0] / self._bars[:, 1].clip(1)
        bars[self.count :] = -np.inf  # People and references are joined, and need none.
        # However low the bar for a person, one reference among several must name by itself, and two strangers in one
        # group would be named together.
        least = np.select(
            [b < self.count, self._home[b] != b], [np.float32(NAMED / 2), np.float32(NAMED)], np.float32(-np.inf)
        )
        margins = odds - np.maximum(np.maximum(bars[a], bars[b]), least)
        person, (best, second) = np.where(b < self.count, NOBODY, self._home[b]), np.full((2, self.size), -np.inf)
        np.maximum.at(best, a, np.where(person == NOBODY, -np.inf, odds))
        self._likeliest, self._likeliest_odds = np.full(len(best), NOBODY), best
        leads = (person != NOBODY) & (odds == best[a])
        self._likeliest[a[leads]] = person[leads]
        others = (person != NOBODY) & (person != self._likeliest[a])
        np.maximum.at(second, a[others], margins[others])
        first = (person != NOBODY) & ~others
        margins[first] -= np.log1p(3 * np.exp(second[a[first]]))
        margins[others] = -np.inf
        return np.asarray(margins)

    def _move(self, movers: Integers, targets: Integers) -> None:
        order, homes = np.argsort(targets, kind="stable"), np.arange(self.size)
        for some in (order[chunk] for chunk in _chunks(len(order))):
            grown = np.unique(targets[some])
            self._keep(grown, self.pools(grown) + sums(targets[some], self.pools(movers[some])))
            self._bars[grown] += sums(targets[some], self._bars[movers[some]])
        homes[movers] = targets
        self._of = homes[self._of]

    def _keep(self, sets: Integers, pools: Floats) -> None:
        """Gives these sets new pools."""
        new = sets[self._rows[sets] < 0]
        self._rows[new] = self._rows_used + np.arange(len(new))
        self._rows_used += len(new)
        self._pooled[self._rows[sets]], self.signatures[sets] = pools, self.labels.likeness.signatures(pools)


def _chunks(count: int, size: int = _CHUNK) -> Iterator[slice]:
    """At least one, so that there is always something to concatenate."""
    return (slice(first, min(count, first + size)) for first in range(0, max(1, count), size))


def _where(mask: Mask) -> Integers:
    """As np.argwhere, which is many times slower on a large table."""
    return np.column_stack(np.unravel_index(np.flatnonzero(mask), mask.shape))


def tempered(learned: Floats, vouched: Floats) -> Floats:
    """The odds by what was learned of a person, less what speaks against them in the faces that the user vouched for.

    Otherwise a chain of lucky matches, or a blend of two faces, could carry a name to somebody who is plainly another.
    """
    return np.asarray(learned + np.minimum(0, vouched - MAYBE))
