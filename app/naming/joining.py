"""Which sightings are one person: the one way in which faces are grouped, and groups are named.

Each sighting, which is a track or a face in a photo, starts as a set, and so does each enrolled person. The likeliest
two sets are joined and pooled, again and again, for as long as they are likely to be one person. An unenrolled sister
thus gathers a set of her own, which explains her faces better than her sibling's photo does.
"""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from app.faces.likeness import compare, compare_pairs
from app.faces.odds import MAYBE, NAMED, SURE, UNLIKE
from app.learn.arrays import Floats, Integers, Mask
from app.naming.labels import CONFIRMED, NOBODY, SILENT, Labels, best_columns
from app.naming.sets import CHUNK, NO_PAIRS, Sets, chunks
from app.naming.together import outranked, two_people
from app.store.people import Example

NEIGHBOURS = 8  # that are tried for each sighting. More find a person's odd views, and cost more.

Weighed: TypeAlias = tuple[Integers, Floats]  # (m, 2) edges between sets, and their (m,) log-odds
Views: TypeAlias = tuple[Floats, Integers]  # the signatures of single views, and the sighting of each


def join(
    labels: Labels,
    pools: Floats,
    said: Sequence[Sequence[Example]],
    bars: float | Floats,
    *,
    pairs: Integers | None = None,
    beside: Integers = NO_PAIRS,
    views: Views | None = None,
) -> Sets:
    """For each sighting, `said` has the user's word on it, and `bars` the log-odds that it needs to join a set.

    The (m, 2) `pairs` of sightings are compared: by default, near neighbours. Those `beside` shared a picture.
    `views` are those that the sightings are made of, where they are known.
    """
    joining = _Joining(sets := Sets(labels, pools), bars, beside)
    joining.run(joining.start(said, _neighbours(sets) if pairs is None else pairs, views))
    return sets


def tempered(learned: Floats, vouched: Floats) -> Floats:
    """The odds by what was learned of a person, less what speaks against them in the faces that the user vouched for.

    Otherwise a chain of lucky matches, or a blend of two faces, could carry a name to somebody who is plainly another.
    """
    return np.asarray(learned + np.minimum(0, vouched - MAYBE))


class _Joining:
    """What is needed only while the sets are being joined."""

    def __init__(self, sets: Sets, bars: float | Floats, beside: Integers) -> None:
        self._sets, self._count, labels = sets, sets.count, sets.labels
        self._home = np.r_[: sets.count + len(labels.people), sets.count + labels.columns]  # where a set's joiners go
        self._bars = np.broadcast_to(bars, sets.count)
        self._beside = np.concatenate([two_people(sets.signatures, beside[some]) for some in chunks(len(beside))])

    def start(self, said: Sequence[Sequence[Example]], pairs: Integers, views: Views | None) -> list[Weighed]:
        """Gives the confirmed and the sure sightings to their people. Returns the edges that are left to decide."""
        sets, labels, edges, claims, barred, confirmed = self._sets, self._sets.labels, [], [], [], []
        for some in chunks(self._count):
            odds, to_references = labels.match(sets.signatures[some], said[some])
            to_people, is_confirmed = np.array([some.start, self._count]), odds == CONFIRMED
            if (is_barred := ~np.isfinite(odds)).any():
                to_references[is_barred[:, labels.columns]] = -np.inf
            references = best_columns(to_references, NEIGHBOURS) + np.array([0, len(labels.people)])
            edges.append((np.concatenate([best_columns(odds, 2), references]) + to_people).astype(np.int32))
            claims.append(self._claims(odds, sets.of[some]))
            confirmed.append(_where(is_confirmed) + to_people)
            barred.append(_where(is_barred & ~is_confirmed.any(axis=1, keepdims=True)) + to_people)
        (sets.confirmed, people), sets.barred = np.concatenate(confirmed).T, np.concatenate(barred)
        overruled = {example.id for example in labels.overruled}
        sets.shares[[row for row in sets.confirmed.tolist() if any(e.id in overruled for e in said[row])]] = SILENT
        sets.move(sets.confirmed, people)
        self._vouched = sets.signatures[self._count :][: len(labels.people)].copy()  # as the user's word alone has them
        if views:
            claims = [self._claims(labels.match(views[0][some])[0], views[1][some]) for some in chunks(len(views[1]))]
        self._take_sure(*map(np.concatenate, zip(*claims, strict=True)))
        return self._weigh(*edges, pairs)

    def run(self, weighed: list[Weighed]) -> None:
        """In rounds, so that many sets move at once. Each round takes the upper half of the margins that are left."""
        while True:
            edges, odds = map(np.concatenate, zip(*weighed, strict=True))
            weighed.clear()  # They are large.
            kept = self._distinct(edges)
            kept = kept[self._allowed(edges)[kept]]
            edges, odds = edges.take(kept, axis=0), odds[kept]
            self._sets.nearest, self._sets.nearest_odds = self._nearest_people(edges, odds)
            margins = self._margins(edges, odds)
            if (top := float(margins.max(initial=-np.inf))) < 0:
                return
            upper = np.flatnonzero(margins >= max(0, top / 2 - 0.5))
            changed = self._take(edges[upper[np.argsort(-margins[upper], kind="stable")]])
            stale = changed[edges[:, 0]] | changed[edges[:, 1]]
            weighed = [(edges.compress(~stale, axis=0), odds[~stale]), *self._weigh(edges.compress(stale, axis=0))]

    def _claims(self, to_people: Floats, sightings: Integers) -> Weighed:
        """The edges from the sightings of some views to the people whose views they surely are."""
        rows, columns = _where(to_people >= SURE).T
        return np.column_stack([sightings[rows], self._count + columns]), to_people[rows, columns]

    def _take_sure(self, claims: Integers, odds: Floats) -> None:
        """A view that is surely one person's takes its sighting to them at once, whatever else that may be like."""
        sure = claims[np.argsort(-odds, kind="stable")]
        people = np.bincount(sure[self._distinct(sure), 0], minlength=self._count)  # With two, the rounds must decide.
        self._take(sure[(people[sure[:, 0]] == 1) & (self._sets.of[sure[:, 0]] < self._count) & self._allowed(sure)])

    def _weigh(self, *lists: Integers) -> list[Weighed]:
        """These edges between the sets as they are now, in parts. One whose ends are plainly unlike is dropped."""
        weighed, signatures = [], self._sets.signatures
        for part in (edges[some] for edges in lists for some in chunks(len(edges), 16 * CHUNK)):
            a, b = self._sets_at(part)
            edges = np.column_stack([a, b])[(a != b) & (a < self._count)]
            edges = edges[self._distinct(edges)]
            odds = np.concatenate([compare_pairs(*signatures[edges[some].T]) for some in chunks(len(edges))])
            a, b = edges[grown := (edges[:, 1] >= self._count) & (self._home[edges[:, 1]] == edges[:, 1])].T
            odds[grown] = tempered(odds[grown], compare_pairs(signatures[a], self._vouched[b - self._count]))
            weighed.append((edges[odds > UNLIKE].astype(np.int32), odds[odds > UNLIKE]))
        return weighed

    def _nearest_people(self, edges: Integers, odds: Floats) -> tuple[Integers, Floats]:
        """For each set, that of the person whom it is most like or NOBODY, and those odds."""
        (a, b), odds = edges[to_people := edges[:, 1] >= self._count].T, odds[to_people]
        nearest, best = np.full(self._sets.size, NOBODY), np.full(self._sets.size, -np.inf)
        np.maximum.at(best, a, odds)
        nearest[a[odds == best[a]]] = self._home[b[odds == best[a]]]
        return nearest, best

    def _margins(self, edges: Integers, odds: Floats) -> Floats:
        """By how much each edge clears its bar. A person must also lead the runner-up, as much as on a camera."""
        (a, b), sets = edges.T, self._sets
        bars = np.bincount(sets.of, self._bars, sets.size) / np.bincount(sets.of, minlength=sets.size).clip(1)
        bars[self._count :] = -np.inf  # People and references are joined, and need none.
        # However low the bar for a person, one reference among several must name by itself, and two strangers in one
        # group would be named together.
        least = np.where(b < self._count, NAMED / 2, np.where(self._home[b] != b, NAMED, -np.inf))
        margins = (odds - np.maximum(np.maximum(bars[a], bars[b]), least)).astype(np.float32)
        first, runner_up = self._home[b] == sets.nearest[a], np.full(sets.size, -np.inf)
        others = (b >= self._count) & ~first
        np.maximum.at(runner_up, a[others], margins[others])
        margins[first] -= np.log1p(3 * np.exp(runner_up[a[first]]))
        margins[others] = -np.inf
        return np.asarray(margins)

    def _take(self, best_first: Integers) -> Mask:
        """Each set takes the best of these edges that it has, unless the other end is itself on the move.

        Returns which sets have moved or grown.
        """
        ends, stay, beside = best_first.ravel(), np.arange(self._sets.size), self._sets.part_of[self._beside]
        sets, places = np.unique(ends, return_index=True)
        sets, places = sets[sets < self._count], places[sets < self._count]
        targets, ranks = stay.copy(), np.zeros(len(stay))
        targets[sets], ranks[sets] = self._home[ends[places ^ 1]], -1 - places
        mutual = sets[(targets[targets[sets]] == sets) & (sets < targets[sets])]
        targets[mutual], ranks[mutual] = mutual, 0
        moves = (targets != stay) & (targets[targets] == targets) & ~outranked(targets, ranks, beside)
        self._sets.move(stay[moves], targets[moves])
        moves[targets[moves]] = True
        return np.asarray(moves)

    def _allowed(self, edges: Integers) -> Mask:
        """(m,) those whose ends were not seen together, nor parted by the user."""
        forbidden = np.sort(self._keys(*self._sets_at(np.concatenate([self._beside, self._sets.barred]))))
        keys = self._keys(edges[:, 0], self._home[edges[:, 1]])
        return np.asarray(np.append(forbidden, -1)[forbidden.searchsorted(keys)] != keys)

    def _sets_at(self, edges: Integers) -> tuple[Integers, Integers]:
        """The lower and the higher of the sets that each edge's ends are part of by now."""
        ends = self._sets.part_of[edges.T]
        return np.minimum(*ends), np.maximum(*ends)

    def _keys(self, lower: Integers, higher: Integers) -> Integers:
        return lower * np.int64(self._sets.size) + higher

    def _distinct(self, edges: Integers) -> Integers:
        """The places of the edges in the order of their ends, without repeats."""
        return np.unique(self._keys(*edges.T), return_index=True)[1]


def _neighbours(sets: Sets) -> Integers:
    odds = compare(own := sets.signatures[: sets.count], own)
    np.fill_diagonal(odds, -np.inf)
    return best_columns(odds, NEIGHBOURS)


def _where(mask: Mask) -> Integers:
    """As np.argwhere, which is many times slower on a large table."""
    return np.column_stack(np.unravel_index(np.flatnonzero(mask), mask.shape))
