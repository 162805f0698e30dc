"""The learners by name."""

from app.learn.live.graph import GraphLearner
from app.learn.live.learner import Learner
from app.learn.live.nearest import NearestLearner
from app.learn.live.plain import PlainLearner

LEARNERS: dict[str, type[Learner]] = {"graph": GraphLearner, "plain": PlainLearner, "nearest": NearestLearner}
