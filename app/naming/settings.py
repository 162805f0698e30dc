"""The learners' settings."""

from dataclasses import dataclass, fields

from app.store.graph import MOST_CENTROIDS

# The settings that each learner honours. With the plain learner's, a lone point is named within 0.34 of a reference.
DEFAULTS: dict[str, dict[str, float]] = {
    "graph": {"centroids": 400, "gamma": 1.0, "strictness": 0.5},
    "plain": {"centroids": 200, "sigma": 0.05, "gamma": 1e-10, "strictness": 0.5},
    "nearest": {"strictness": 0.5},
}
_LIMITS = {"centroids": (2, MOST_CENTROIDS), "sigma": (1e-6, 1e6), "gamma": (0, 1e6), "strictness": (0, 1)}


@dataclass(frozen=True)
class Settings:
    """A learner and its settings. None is the learner's own default."""

    learner: str = "graph"
    centroids: int | None = None
    sigma: float | None = None
    gamma: float | None = None
    strictness: float | None = None

    def __post_init__(self) -> None:
        for name, (least, most) in _LIMITS.items():
            if (value := getattr(self, name)) is not None and not least <= value <= most:
                raise ValueError(f"{name} must be from {least:g} to {most:g}, not {value:g}")
        if refused := self.in_effect().keys() - DEFAULTS[self.learner].keys():
            raise ValueError(f"the {self.learner} learner has no use for {' or '.join(sorted(refused))}")

    def in_effect(self) -> dict[str, float]:
        """The settings with the defaults filled in."""
        given = {each.name: getattr(self, each.name) for each in fields(self)[1:]}
        return DEFAULTS[self.learner] | {name: value for name, value in given.items() if value is not None}
