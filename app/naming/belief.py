"""Who one track is thought to be, from all its views so far."""

import math

from app.faces.view import USABLE, View
from app.learn.arrays import Floats
from app.naming.learner import Learner
from app.naming.verdict import Verdict


class Belief:
    """Who one track is thought to be."""

    def __init__(self, view: View, date: float = 0) -> None:
        self.latest = self.best = view
        self.seen_at = date
        self.pool: Floats | None = None  # of its views
        self.verdict = Verdict()
        self.yields = False  # its name goes to a better match in the same frame
        self.is_picture = False  # of its person, so it is not given the name
        self.forget()

    def forget(self) -> None:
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

    def judge(self, learner: Learner) -> None:
        """A name is given when it is likely, and kept while it may be right."""
        self.verdict = verdict = learner.judge(self.latest, self.pool)
        self.rivals = {person: odds for person, odds in self.rivals.items() if self.odds(person) < odds}
        if self.rivals:
            verdict = learner.judge(self.latest, self.pool, self.rivals)
        usable = self.best.quality >= USABLE
        if verdict.person and usable:
            if (
                verdict.person != self.person
                or self.evidence is None
                or self.latest.clarity() > self.evidence.clarity()
            ):
                self.evidence = self.latest
            self.person, self.confidence = verdict.person, verdict.confidence
        elif self.person is None or verdict.suggestion != self.person:
            self.person, self.evidence, self.confidence = None, None, verdict.confidence * usable
        self.suggestion = verdict.suggestion if usable and self.person is None else None
