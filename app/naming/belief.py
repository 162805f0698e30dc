"""Who one track is thought to be, from the verdicts on its views so far."""

import math

from app.faces.distances import Distances
from app.faces.view import View
from app.learn.live.learner import Verdict

CLEAN = 0.9  # the quality from which a face is named at first sight
SUGGESTED_AT = 0.15  # score
USABLE = 0.3  # the quality below which a face is neither learned nor given a new name or suggestion


class Belief:
    """Who one track is thought to be."""

    def __init__(self, distances: Distances, view: View, date: float) -> None:
        self._distances = distances
        self.latest = self.best = view
        self.seen_at = date
        self.verdict = Verdict({})
        self.has_faced = False  # the camera. From then on tracking notices if the face becomes another.
        self.yields = False  # its name goes to a better match in the same frame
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

    def is_contradicted_by(self, verdict: Verdict, frontal: bool) -> bool:
        """Whether the track holds one name, and now shows a strong match for another, or at last a face unlike it."""
        if self.person is None or self.evidence is None or not verdict.distances:
            return False
        other, distance = next(iter(verdict.distances.items()))
        own = verdict.distances.get(self.person, math.inf)
        decisive = min(self._distances.surely_same, own - self._distances.decisive_lead)
        unlike = frontal and not self.has_faced and own > self._distances.maybe_same
        return unlike or (other != self.person and distance < decisive)

    def update(self, view: View, verdict: Verdict, named_at: float) -> None:
        self.latest, self.verdict = view, verdict
        if clarity(view) >= clarity(self.best):
            self.best = view
        barred = verdict.barred | self.outranked
        if view.quality >= USABLE:
            self._usual = {p: (2 * self._usual.get(p, d) + d) / 3 for p, d in verdict.distances.items()}
            near = {p: d for p, d in verdict.distances.items() if d < self._distances.maybe_same}
            self._nearest |= {p: min(d, self.match(p)) for p, d in near.items()}
        if self.person in barred:
            self.person = self.evidence = None
        if verdict.confidence >= named_at and verdict.best not in barred and view.quality >= USABLE:
            if self.evidence is None or verdict.best != self.person or clarity(view) > clarity(self.evidence):
                self.evidence = view
            self.person, self.confidence = verdict.best, verdict.confidence
        elif self.evidence is None:
            self.confidence = verdict.confidence if verdict.confidence < named_at else 0  # It was not trusted.
            self._guess(view, verdict, barred)

    def _guess(self, view: View, verdict: Verdict, barred: frozenset[int]) -> None:
        """Somebody known from photos alone is named from beyond the graph's reach, but not held or taught."""
        near = sorted((distance, person) for person, distance in self._usual.items() if person not in barred)
        (distance, nearest), (runner_up, _) = [*near, (math.inf, None), (math.inf, None)][:2]
        at_first_sight = verdict.first_sight and (view.quality >= CLEAN or self.person == nearest)
        reach = min(self._distances.first_sight, runner_up - self._distances.slight_lead)
        self.person = nearest if at_first_sight and distance < reach else None
        if verdict.best is not None and verdict.best not in barred and verdict.scores[verdict.best] >= SUGGESTED_AT:
            self.suggestion = verdict.best if view.quality >= USABLE else None
        else:
            self.suggestion = nearest if distance < self._distances.worth_asking else None


def clarity(view: View) -> float:
    """How good a view is as a reference or a snapshot."""
    return view.quality - view.turn / 2
