"""Who one track is thought to be, from the verdicts on its views so far."""

import math

from app.faces.view import View
from app.learn.live.learner import Verdict
from app.naming.gallery import RESEMBLES

# A clean face of somebody known from photos alone is named from farther off than the graph reaches. That name is
# neither held nor taught. Farther names more people on their first visit, and from 0.88 one stranger in a hundred.
FIRST_SIGHT = 0.84
CLEAN = 0.9  # quality
SUGGESTED_AT = 0.15  # score
SUGGESTED_WITHIN = 0.94  # distance to a reference. Farther asks about more known people, and far more strangers.
USABLE = 0.3  # the quality below which a face is neither learned nor given a new name or suggestion
STRONG = 0.7  # the distance to a reference at which no look-alike has been seen
CLEARLY_NEARER = 0.15


class Belief:
    def __init__(self, view: View, date: float) -> None:
        self.latest = self.best = view
        self.seen_at = date
        self.verdict = Verdict({})
        self.forget()

    def forget(self) -> None:
        self.person: int | None = None
        self.confidence = 0.0
        self.suggestion: int | None = None
        self.evidence: View | None = None  # the view that earned a name which is now held
        self.outranked: set[int] = set()  # people whom the track was seen beside
        self._nearest: dict[int, float] = {}  # person -> the least distance to their references
        self._usual: dict[int, float] = {}  # person -> the same, averaged over the latest views

    def match(self, person: int) -> float:
        """Lower is better."""
        return self._nearest.get(person, math.inf)

    def is_contradicted_by(self, verdict: Verdict) -> bool:
        """Whether the track holds one name, and now shows a strong match for another."""
        if self.person is None or self.evidence is None or not verdict.distances:
            return False
        other, distance = next(iter(verdict.distances.items()))
        own = verdict.distances.get(self.person, math.inf)
        return other != self.person and distance < min(STRONG, own - CLEARLY_NEARER)

    def update(self, view: View, verdict: Verdict, named_at: float) -> None:
        self.latest, self.verdict = view, verdict
        if clarity(view) >= clarity(self.best):
            self.best = view
        barred = verdict.barred | self.outranked
        if view.quality >= USABLE:
            self._usual = {p: (2 * self._usual.get(p, d) + d) / 3 for p, d in verdict.distances.items()}
            self._nearest |= {p: min(d, self.match(p)) for p, d in verdict.distances.items() if d < RESEMBLES}
        if self.person in barred:
            self.person = self.evidence = None
        if verdict.confidence >= named_at and verdict.best not in barred and view.quality >= USABLE:
            if self.evidence is None or verdict.best != self.person or clarity(view) > clarity(self.evidence):
                self.evidence = view
            self.person, self.confidence = verdict.best, verdict.confidence
        elif self.evidence is None:
            self.confidence = verdict.confidence
            self._guess(view, verdict, barred)

    def _guess(self, view: View, verdict: Verdict, barred: frozenset[int]) -> None:
        near = sorted((distance, person) for person, distance in self._usual.items() if person not in barred)
        (distance, nearest), (runner_up, _) = [*near, (math.inf, None), (math.inf, None)][:2]
        at_first_sight = verdict.first_sight and (view.quality >= CLEAN or self.person == nearest)
        self.person = nearest if at_first_sight and distance < min(FIRST_SIGHT, runner_up - 0.03) else None
        if verdict.best is not None and verdict.best not in barred and verdict.scores[verdict.best] >= SUGGESTED_AT:
            self.suggestion = verdict.best if view.quality >= USABLE else None
        else:
            self.suggestion = nearest if distance < SUGGESTED_WITHIN else None


def clarity(view: View) -> float:
    """How good a view is as a reference or a snapshot."""
    return view.quality - view.turn / 2
