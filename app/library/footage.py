"""Many tracks at once, as the arrays that naming works on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from app.faces.network import Network
from app.learn.arrays import Floats, Integers
from app.library.track import Track
from app.naming.labels import NOBODY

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
_INSTANT = 1e-4  # seconds that a photo lasts


@dataclass(frozen=True)
class Footage:
    tracks: np.ndarray  # (n,) of TRACK, by id
    pools: Floats  # (n, d + 3) of each track's mean

    @classmethod
    def of(cls, network: Network, tracks: Sequence[Track]) -> Self:
        """Those of one recording that is not stored."""
        rows = [(index, 0, t.start, t.end, t.box, t.doubtful, NOBODY) for index, t in enumerate(tracks)]
        return cls(np.array(rows, TRACK), network.pools([track.mean for track in tracks]))

    def __len__(self) -> int:
        return len(self.tracks)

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
        """(pairs, 2) the rows of every two tracks that share a frame."""
        order = np.lexsort((self.tracks["start"], self.tracks["recording"]))
        recordings, starts, ends = (self.tracks[field][order] for field in ("recording", "start", "end"))
        ends = np.maximum(ends - _INSTANT, starts + _INSTANT)
        pairs, earlier, step = [np.zeros((0, 2), int)], np.arange(len(order)), 1
        while len(earlier := earlier[earlier + step < len(order)]):
            later = earlier + step
            earlier = earlier[(recordings[later] == recordings[earlier]) & (starts[later] < ends[earlier])]
            pairs.append(np.column_stack([order[earlier], order[earlier + step]]))
            step += 1
        return np.concatenate(pairs)
