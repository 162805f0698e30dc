"""The baseline: the nearest reference on scaled distances. It learns nothing."""

from typing import ClassVar

from app.learn.live.edges import falloff
from app.learn.live.learner import Learner, Samples, Verdict


class NearestLearner(Learner):
    defaults: ClassVar = {"strictness": 0.5}

    def score(self, samples: Samples) -> list[Verdict]:
        matches = self.labels.match(samples.points, samples.tracks)
        verdicts = []
        pulls = falloff(matches.distances + self._margin, self.reaches.reference, self.reaches.width)
        for row, weights in enumerate(pulls):
            pairs = zip(matches.people[row].tolist(), (weights / (1 + weights.sum())).tolist(), strict=True)
            scores = {person: score for person, score in pairs if score}
            verdicts.append(Verdict(scores, matches.distances_of(row, self._margin), matches.barred_from(row)))
        return verdicts
