"""Many tracks at once, as the arrays that naming works on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from app.faces.likeness import LEAST_WEIGHT, as_tracks
from app.faces.network import Network
from app.learn.arrays import Floats, Integers
from app.library.track import Track
from app.naming.labels import NOBODY, SILENT

TRACK = np.dtype(
    [
        ("id", "<i8"),
        ("recording", "<i8"),
        ("start", "<f8"),
        ("end", "<f8"),
        ("box", "<i4", 4),
        ("doubtful", "?"),
        ("mark", "<i8"),  # what the store's examples call it
    ]
)
VIEWS_A_SECOND = 5  # that a new track is embedded at
_INSTANT = 1e-4  # seconds that a photo lasts


@dataclass(frozen=True)
class Footage:
    tracks: np.ndarray  # (n,) of TRACK, by id
    pools: Floats  # (n, d + 3) from `track_pools`
    portraits: Sequence[int] = ()  # the rows of faces that never moved, where that is known

    @classmethod
    def of(cls, network: Network, tracks: Sequence[Track]) -> Self:
        """Those of one recording that is not stored."""
        rows = np.array([(n, 0, t.start, t.end, t.box, t.doubtful, NOBODY) for n, t in enumerate(tracks)], TRACK)
        portraits = [row for row, track in enumerate(tracks) if track.still]
        return cls(rows, track_pools(rows, network.pools([track.mean for track in tracks])), portraits)

    def __len__(self) -> int:
        return len(self.tracks)

    def as_photos(self, rows: Integers) -> Floats:
        """The pools of these tracks, each counted as one view."""
        weights = self.qualities.clip(LEAST_WEIGHT) / self.pools[:, -1]
        return np.asarray(self.pools[rows] * weights[rows, None])

    @property
    def directions(self) -> Floats:
        """(n, d) unit vectors."""
        return self.pools[:, :-3] / self.pools[:, -1:]

    @property
    def qualities(self) -> Floats:
        return self.pools[:, -3] / self.pools[:, -1]

    @property
    def clarities(self) -> Floats:
        return self.qualities - self.pools[:, -2] / self.pools[:, -1] / 2

    @cached_property
    def seen_together(self) -> Integers:
        """(pairs, 2) the rows of every two tracks that share a frame. Anybody may stand beside their own portrait."""
        order = np.lexsort((self.tracks["start"], self.tracks["recording"]))
        recordings, starts, ends = (self.tracks[field][order] for field in ("recording", "start", "end"))
        ends = np.maximum(ends - _INSTANT, starts + _INSTANT)
        pairs, earlier, step = [np.zeros((0, 2), int)], np.arange(len(order)), 1
        while len(earlier := earlier[earlier + step < len(order)]):
            later = earlier + step
            earlier = earlier[(recordings[later] == recordings[earlier]) & (starts[later] < ends[earlier])]
            pairs.append(np.column_stack([order[earlier], order[earlier + step]]))
            step += 1
        together = np.concatenate(pairs)
        return np.asarray(together[np.isin(together, self.portraits).sum(axis=1) != 1])


def views_in(tracks: np.ndarray) -> Floats:
    """How many each of these TRACK counts for. A blend of two people may take a name, and gives the others none."""
    seconds = tracks["end"] - tracks["start"]
    return np.where(tracks["doubtful"], SILENT, 1 + VIEWS_A_SECOND * seconds).astype(np.float32)


def track_pools(tracks: np.ndarray, means: Floats) -> Floats:
    """The pools of (n,) of TRACK, from those of their mean views."""
    return as_tracks(means * views_in(tracks)[:, None])
