"""Who a face is, by the harmonic solution on the small graph around it."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from app.faces.likeness import LEAST_WEIGHT, compare
from app.faces.odds import MAYBE, NAMED, SURE, UNLIKE
from app.learn.arrays import Floats, Integers
from app.learn.harmonic import solve_grounded
from app.naming.joining import Views, tempered
from app.naming.labels import CONFIRMED
from app.naming.sets import Sets
from app.store.people import Example

NAMED_AT = 0.5  # the confidence at which the best person's edge outweighs the sink and the runner-up
SUGGESTED_AT, SURE_AT = (1 / (1 + math.exp(NAMED - odds)) for odds in (MAYBE, SURE))  # a lone face's scores there
RIVALS = 2  # unknown people who compete for a face. Many weak edges would add up to a strong one.
SHOWN = 5  # people whose scores are kept


@dataclass(frozen=True)
class Verdict:
    """What a learner makes of one face."""

    scores: dict[int, float] = field(default_factory=dict)  # person -> 0 to 1, best first
    odds: dict[int, float] = field(default_factory=dict)  # person -> the log-odds by their references alone, best first
    barred: frozenset[int] = frozenset()  # people whom the user's answers rule out
    suggestion: int | None = None  # the likeliest person, if they may be right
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


class Judge:
    """Gives verdicts by the people, known and unknown, that some sightings have been joined into.

    The enrolled people are the labelled nodes, and the unknown people whom a face is most like are unlabelled ones
    beside it. An edge weighs 1, as the sink does, where its ends are one person with log-odds of `bar`.
    """

    def __init__(self, sets: Sets, bar: float, views: Views | None = None) -> None:
        """`views` are the learned ones that have a name to pass on."""
        self._sets, self._labels, self._bar = sets, sets.labels, bar
        # The odds are for a household of ten. Among more people, a stranger is sooner a little like one of them.
        maybe = min(NAMED, MAYBE + math.log(max(1, len(sets.labels.people) / 10)))
        self._suggested_from = maybe + bar - NAMED
        self._groups = np.unique(sets.of[sets.of < sets.count])
        self._nodes = np.r_[self._groups, sets.count + np.arange(len(sets.labels.people))]
        self._pools, self._signatures = sets.pools(self._nodes), sets.signatures[self._nodes]
        self._views = views or (sets.signatures[:0], sets.of[:0])

    def verdict(self, pool: Floats, track: int | None, own: int | None, but: Collection[int] = ()) -> Verdict:
        """For the (1, d + 3) pool of a track. `own` is its sighting among the sets, and `but` are people it is not."""
        labels, unknown = self._labels, len(self._groups)
        if not len(labels.people):
            return Verdict()
        signature, (pools, signatures) = labels.likeness.signatures(pool), self._without(own)
        direct, odds = self._to_people(signature, signatures[unknown:], own, labels.on_track(track))
        direct = np.where(np.isin(labels.people, list(but)) & (direct[0] < CONFIRMED), -np.inf, direct[0])
        (to_groups,) = compare(signature, signatures[:unknown])
        near = np.flatnonzero((to_groups > UNLIKE) & (direct.max() < CONFIRMED))
        if len(near := near[np.argsort(-to_groups[near])[:RIVALS]]):  # Each is judged with this face in it.
            _, theirs = self._to_people(labels.likeness.signatures(pools[near] + pool), signatures[unknown:], own)
            for row, group in enumerate(self._groups[near]):
                theirs[row, self._sets.barred_from(group)] = -np.inf
            odds = np.vstack([odds, theirs])
        odds[:, barred := np.isinf(direct)] = -np.inf
        scores = _harmonic(odds - self._bar, to_groups[near] - self._bar, pools[near, -1])
        return Verdict(
            scores=ranked(labels.people, scores, 1e-9),
            odds=ranked(labels.people, direct, -np.inf),
            barred=frozenset(labels.people[barred].tolist()),
            suggestion=next(iter(ranked(labels.people, odds[0], self._suggested_from)), None),
        )

    def _to_people(
        self, faces: Floats, people: Floats, own: int | None, *said: Sequence[Example]
    ) -> tuple[Floats, Floats]:
        """(faces, people) the log-odds by the references alone, and with what has been learned."""
        (direct, _), (views, sightings) = self._labels.match(faces, said), self._views
        learned, others = compare(faces, people), sightings != own
        # A single view gives a stranger many chances, so it must match surely where the whole person need only match.
        to_views = compare(views[others], faces) - (SURE - NAMED)
        np.maximum.at(learned.T, self._sets.of[sightings[others]] - self._sets.count, to_views)
        return direct, np.maximum(direct, tempered(learned, direct))

    def _without(self, sighting: int | None) -> tuple[Floats, Floats]:
        """The nodes' pools and signatures with one sighting taken out, since a face is no evidence for itself."""
        if sighting is None:
            return self._pools, self._signatures
        pools, signatures = self._pools.copy(), self._signatures.copy()
        node = self._nodes.searchsorted(self._sets.of[sighting])
        pools[node] -= self._sets.own_pools(sighting)
        if pools[node, -1] > LEAST_WEIGHT / 2:
            signatures[node] = self._labels.likeness.signatures(pools[[node]])
        else:
            signatures[node, -1] = CONFIRMED  # Nothing is left of it to match.
        return pools, signatures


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
    columns = np.flatnonzero((values > above) & (values >= np.sort(values)[-SHOWN:][:1]))
    best = columns[np.argsort(-values[columns], kind="stable")[:SHOWN]]
    return dict(zip(people[best].tolist(), values[best].tolist(), strict=True))
