"""Which faces may stay clear. Either rule spares only what it is sure of."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from app.faces.odds import SURE, UNLIKE
from app.library.hindsight import name_tracks
from app.library.track import Track
from app.store.store import Store

# A poorer or more turned face can be unlike its own owner. A head that is tipped back shows as a poor one.
_TELLING_QUALITY, _TELLING_TURN = 0.9, 0.5


@dataclass(frozen=True)
class AllExcept:
    """Spares the tracks that are surely one of these people."""

    people: frozenset[int]

    def spared(self, store: Store, tracks: Sequence[Track]) -> list[Track]:
        named = zip(tracks, name_tracks(store, tracks), strict=True)
        return [track for track, person in named if person in self.people and not track.doubtful]


@dataclass(frozen=True)
class Only:
    """Spares the tracks that are surely somebody else. To have no name is not enough, as a face too poor to name
    may well be one of these people."""

    people: frozenset[int]

    def spared(self, store: Store, tracks: Sequence[Track]) -> list[Track]:
        network, names = store.network, name_tracks(store, tracks)
        references = [each.view for each in store.people.examples() if each.person in self.people and not each.veto]
        seen = [track.mean for track, person in zip(tracks, names, strict=True) if person in self.people]
        alike = np.zeros(len(tracks), bool)
        for views in [track.mean for track in tracks], [track.clearest for track in tracks]:
            alike |= (network.odds(views, references) >= UNLIKE).any(axis=1)
            # One camera makes everybody more alike, so the bar within the file is higher.
            alike |= (network.odds(views, seen) >= SURE).any(axis=1)
        spared = []
        for track, person, may_be_them in zip(tracks, names, alike, strict=True):
            telling = track.clearest.quality >= _TELLING_QUALITY and track.clearest.turn <= _TELLING_TURN
            somebody_else = (telling and not may_be_them) if person is None else person not in self.people
            if somebody_else and not track.doubtful:
                spared.append(track)
        return spared
