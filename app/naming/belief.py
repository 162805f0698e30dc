"""Who one track is thought to be, from all its views so far."""

import math

from app.faces.odds import SURE
from app.faces.view import USABLE, View
from app.learn.arrays import Floats
from app.naming.learner import Learner
from app.naming.verdict import SURE_AT, Verdict

# The share of a track's pool that gives way to each clean view. Higher names a face sooner, and more by luck.
FADING = 0.1
FAR_POORER = 0.3  # in clarity


class Belief:
    """Who one track is thought to be."""

    signature: Floats  # (1, d + 3) of its latest view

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
        self._was_sure = False  # of that name
        self.rivals: dict[int, float] = {}  # person -> the odds of the better match that the track was seen beside

    def odds(self, person: int | None) -> float:
        """The log-odds that it is a person, by their references."""
        return self.verdict.odds.get(person or 0, -math.inf)

    def see(self, learner: Learner, view: View) -> None:
        pool = learner.network.pools([view])
        self.signature = learner.network.likeness.signatures(pool)
        odds, _ = learner.labels.match(self.signature)
        sure = learner.labels.people[odds[0] >= SURE]
        # A view that is surely somebody else's, or at last somebody's, owes nothing to those before it.
        if self.pool is not None and (self.person in sure or not len(sure)):
            pool += self.pool * (1 - FADING * view.quality * (1 - view.turn))
        self.pool = pool[0]
        self.latest, self.best = view, max(view, self.best, key=View.clarity)
        self.judge(learner)

    def reconsider(self, learner: Learner) -> None:
        """After the user has changed something, the name must be earned again."""
        evidence, self.person, self.rivals = self.evidence, None, {}
        if evidence:
            self._weigh(learner.judge(evidence), evidence)
        self.judge(learner)

    def judge(self, learner: Learner) -> None:
        self.verdict = verdict = learner.judge(self.latest, self.pool)
        self.rivals = {person: odds for person, odds in self.rivals.items() if self.odds(person) < odds}
        self._weigh(learner.judge(self.latest, self.pool, self.rivals) if self.rivals else verdict, self.latest)

    def _weigh(self, verdict: Verdict, view: View) -> None:
        """A name that was sure is kept for the whole track. Any other is kept only through far poorer views."""
        usable = self.best.quality >= USABLE
        poorer_by = self.evidence.clarity() - view.clarity() if self.evidence and self.person else 0
        if verdict.person and usable:
            is_same = verdict.person == self.person
            self._was_sure = verdict.confidence >= SURE_AT or (self._was_sure and is_same)
            self.evidence = self.evidence if is_same and poorer_by > 0 else view
            self.person, self.confidence = verdict.person, verdict.confidence
        elif self.person in {None, *verdict.barred, *self.rivals} or not (self._was_sure or poorer_by > FAR_POORER):
            self.person, self.evidence, self.confidence = None, None, verdict.confidence * usable
        self.suggestion = verdict.suggestion if usable and self.person is None else None
