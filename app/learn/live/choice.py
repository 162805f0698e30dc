"""The learners by name."""

from app.learn.live.graph import GraphLearner
from app.learn.live.learner import Learner, Settings
from app.learn.live.nearest import NearestLearner
from app.learn.live.plain import PlainLearner

LEARNERS: dict[str, type[Learner]] = {"graph": GraphLearner, "plain": PlainLearner, "nearest": NearestLearner}


def make_learner(settings: Settings, dimensions: int) -> Learner:
    """Raises ValueError for a setting that the learner would have to ignore."""
    return LEARNERS[settings.learner](settings, dimensions)
