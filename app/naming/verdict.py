"""Who a face is, by the harmonic solution on the small graph around it."""

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from app.faces.likeness import compare
from app.faces.odds import MAYBE, NAMED, UNLIKE
from app.learn.arrays import Floats, Integers
from app.learn.harmonic import solve_grounded
from app.naming.joining import Sets
from app.naming.labels import CONFIRMED, best_columns

NAMED_AT = 0.5  # the confidence at which the best person's edge outweighs the sink and the runner-up
SUGGESTED_AT = 1 / (1 + np.exp(NAMED - MAYBE))  # the score
SHOWN = 5  # people whose scores are kept


@dataclass(frozen=True)
class Verdict:
    """What a learner makes of one face."""

    scores: dict[int, float] = field(default_factory=dict)  # person -> 0 to 1, best first
    odds: dict[int, float] = field(default_factory=dict)  # person -> the log-odds by their references alone, best first
    barred: frozenset[int] = frozenset()  # people whom the user's answers rule out
    named_at: float = NAMED_AT

    @property
    def best(self) -> int | None:
        return next(iter(self.scores), None)

    @property
    def confidence(self) -> float:
        best, runner_up, *_ = *self.scores.values(), 0.0, 0.0
        return best - runner_up

    @property
    def person(self) -> int | None:
        return self.best if self.confidence >= self.named_at else None

    @property
    def suggestion(self) -> int | None:
        return self.best if max(self.scores.values(), default=0) >= SUGGESTED_AT else None


def judge(
    sets: Sets, bar: float, pool: Floats, track: int | None = None, own: int | None = None, but: Collection[int] = ()
) -> Verdict:
    """The verdict on the (d + 3,) pool of a track. `own` is its sighting among the sets, and `but` people it is not.

    The people are the labelled nodes, and the unknown people whom the face is most like are unlabelled ones beside it.
    An edge weighs the odds that its ends are one person, against a sink of 1.
    """
    labels, first = sets.labels, sets.count
    if not len(labels.people):
        return Verdict()
    signature = labels.likeness.signatures(pool[None])
    matches = labels.match(signature, [labels.on_track(track)])
    barred = np.isinf(matches.odds[0]) | np.isin(labels.people, list(but)) & (matches.odds[0] < CONFIRMED)
    known = np.r_[np.unique(sets.of[sets.of < first]), first + np.arange(len(labels.people))]
    pools, signatures, unknown = sets.pools[known], sets.signatures[known], np.count_nonzero(known < first)
    if own is not None:  # A face is no evidence for itself.
        place = known.searchsorted(sets.of[own])
        pools[place] -= sets.own_pools[own]
        alone = pools[place, -1] < 1e-3
        signatures[place] = labels.likeness.signatures(pools[[place]] + alone)
        signatures[place, -1] += CONFIRMED * alone

    bars = np.maximum(bar + matches.resemblances, sets.bars(known))
    to_sets = compare(signature, signatures)[0] - bars
    margins = np.maximum(matches.odds - bar - matches.resemblances, to_sets[unknown:])
    near = best_columns(np.where(to_sets + bars > UNLIKE, to_sets, -np.inf)[None, :unknown], 2)[:, 1]
    if len(near := near[:0] if CONFIRMED in matches.odds else near):  # Each is judged with this face in it.
        joined = labels.likeness.signatures(pools[near] + pool)
        theirs = np.maximum(labels.match(joined, []).odds, compare(joined, signatures[unknown:])) - bars[near, None]
        for row, group in enumerate(known[near]):
            theirs[row, sets.barred(group)] = -np.inf
        margins = np.r_[margins, theirs]
    scores = _harmonic(np.where(barred, -np.inf, margins), to_sets[near], pools[near, -1])
    direct = np.where(barred, -np.inf, matches.odds[0])
    return Verdict(
        ranked(labels.people, scores, 1e-9),
        ranked(labels.people, direct, -np.inf),
        frozenset(labels.people[barred].tolist()),
    )


def _harmonic(to_people: Floats, to_groups: Floats, multiplicities: Floats) -> Floats:
    """(people,) the scores of a face, from log-odds: its own and each group's (1 + groups, people), and (groups,)."""
    pulls, v = np.exp(to_people.astype(float)), np.r_[1, multiplicities]
    # Odds against a group's being anybody are a heavier sink, just as odds for it are a heavier edge.
    against = np.r_[1, 1 / pulls[1:].max(axis=1).clip(np.exp(-5), 1)]
    pulls, weights = pulls * (v * against)[:, None], np.zeros((len(v), len(v)))
    weights[0, 1:] = weights[1:, 0] = np.exp(to_groups) * multiplicities
    return np.asarray(solve_grounded(weights, pulls.sum(axis=1) + v * against, pulls)[0])


def ranked(people: Integers, values: Floats, above: float) -> dict[int, float]:
    """The few people whose values are highest, best first."""
    best = np.argsort(-values, kind="stable")[:SHOWN]
    return {int(people[column]): float(values[column]) for column in best if values[column] > above}
