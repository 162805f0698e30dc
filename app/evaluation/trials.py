"""Which learners and settings are compared."""

from dataclasses import dataclass, replace
from typing import Any

from app.naming.settings import DEFAULTS, Settings

SWEEPS = {"strictness": "strictness", "k": "centroids", "sigma": "sigma", "gamma": "gamma"}  # to fields of Settings
_VALUES = {"strictness": (0, 0.2, 0.35, 0.5, 0.65, 0.8, 1), "centroids": (25, 50, 100, 200, 400, 800)}
# Multiples of each learner's default, as those lie far apart.
_FACTORS = {"sigma": (0.5, 0.7, 0.85, 1, 1.2, 1.5, 2), "gamma": (0.001, 0.01, 0.1, 1, 10, 100, 1000)}


@dataclass(frozen=True)
class Trial:
    """One learner with one choice of settings."""

    settings: Settings
    value: float | None = None  # of the setting that is swept
    usual: bool = True  # that setting is at its default

    def in_effect(self) -> dict[str, float]:
        """The settings that the learner honours, with its defaults filled in."""
        return self.settings.in_effect()


def trials(sweep: str | None = None, strictness: float | None = None) -> list[Trial]:
    """A learner that has no use for the swept setting is tried once."""
    field, chosen = SWEEPS[sweep] if sweep else "", []
    for name, defaults in DEFAULTS.items():
        settings = Settings(name, strictness=strictness)
        if field not in defaults:
            chosen.append(Trial(settings))
            continue
        default = defaults[field]
        values: Any = {default, *(_VALUES.get(field) or [factor * default for factor in _FACTORS[field]])}
        chosen += [Trial(replace(settings, **{field: value}), value, value == default) for value in sorted(values)]
    return chosen
