"""Who one track is thought to be, from all its views so far."""

import math

from app.faces.view import USABLE, View
from app.learn.arrays import Floats
from app.naming.learner import Learner
from app.naming.verdict import SUGGESTED_AT, Verdict


class Belief:
    """Who one track is thought to be."""

    def __init__(self, view: View, date: float = 0) -> None:
        self.latest = self.best = view
        self.seen_at = date
        self.pool: Floats | None = None  # of its views
        self.verdict = Verdict()
        self.yields = False  # its name goes to a better match in the same frame
        self.is_picture = False  # of its person, so it is not given the name
        self.person: int | None = None
        self.confidence = 0.0
        self.suggestion: int | None = None
        self.evidence: View | None = None  # the view that earned the name
        self.rivals: dict[int, float] = {}  # person -> the odds of the better match that the track was seen beside

    def odds(self, person: int | None) -> float:
        """The log-odds that it is a person, by their references."""
        return self.verdict.odds.get(person or 0, -math.inf)

    def see(self, learner: Learner, view: View) -> None:
        pool = learner.network.pools([view])[0]
        self.latest, self.pool = view, pool if self.pool is None else self.pool + pool
        self.best = max(view, self.best, key=View.clarity)
        self.judge(learner)

    def reconsider(self, learner: Learner) -> None:
        """After the user has changed something, the name must be earned again."""
        earlier = learner.judge(self.evidence) if self.evidence else Verdict()
        self.person, self.confidence, self.rivals = earlier.person, earlier.confidence, {}
        self.evidence = self.evidence if earlier.person else None
        self.judge(learner)

    def judge(self, learner: Learner) -> None:
        """A name is kept while it may be right, and no view that is less clear than its evidence takes it away."""
        self.verdict = verdict = learner.judge(self.latest, self.pool)
        self.rivals = {person: odds for person, odds in self.rivals.items() if self.odds(person) < odds}
        if self.rivals:
            verdict = learner.judge(self.latest, self.pool, self.rivals)
        usable = self.best.quality >= USABLE
        less_clear = self.evidence is not None and self.latest.clarity() < self.evidence.clarity()
        may_be_right = verdict.scores.get(self.person or 0, 0) >= SUGGESTED_AT
        if verdict.person and usable:
            self.evidence = self.evidence if less_clear and verdict.person == self.person else self.latest
            self.person, self.confidence = verdict.person, verdict.confidence
        elif self.person in verdict.barred or not (less_clear or may_be_right):
            self.person, self.evidence, self.confidence = None, None, verdict.confidence * usable
        self.suggestion = verdict.suggestion if usable and self.person is None else None
