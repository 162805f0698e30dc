"""Which faces are one person's alone, for forgetting them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.faces.network import Network
from app.faces.view import View
from app.learn.arrays import Floats, Mask


@dataclass(frozen=True)
class Likeness:
    """All that shows one person and nobody else."""

    network: Network
    person: int
    references: list[View]
    learned: list[View]
    tracks: set[int]
    others: list[View]  # the references that show somebody else
    doubles: set[int]  # the people who have the face of one of this person's references

    def covers(self, views: Sequence[View]) -> Mask:
        """(views,) those that may show the person."""
        reach = np.minimum(self.network.distances.maybe_same, self._nearest(views, self.others))
        return np.asarray(self.shows(views) | (self._nearest(views, self.references) < reach))

    def shows(self, views: Sequence[View]) -> Mask:
        """(views,) those that very likely do."""
        alike = self._nearest(views, self.references + self.learned) < self.network.distances.likely_same
        return np.asarray(alike | np.array([view.track in self.tracks for view in views], bool))

    def _nearest(self, views: Sequence[View], known: Sequence[View]) -> Floats:
        return np.asarray(self.network.between(views, known).min(axis=1, initial=np.inf))
