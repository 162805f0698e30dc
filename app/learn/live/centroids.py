"""The unlabelled nodes of a quantized graph, and the track edges between them."""

from collections import OrderedDict
from dataclasses import dataclass

import numpy as np

from app.learn.arrays import Floats, Mask
from app.learn.live.examples import NOBODY
from app.learn.live.points import Points

NODE = np.dtype(
    [
        ("id", np.int64),  # stable, unlike the slot
        ("multiplicity", np.int64),
        ("used", np.int64),  # the step at which it was last added to or passed by
        ("track", np.int64),  # on which it was seen
        ("rival", np.int64),  # a person whom it was seen beside, and so is not
        ("owner", np.int64),  # the person whom it scored for when last solved
    ]
)
OPEN_TRACKS = 512  # whose latest node is remembered: 64 faces for each of 8 cameras


@dataclass(frozen=True)
class Link:
    """A track edge between two centroids."""

    a: int  # node ids
    b: int
    weight: float
    track: int


class Centroids:
    """Slots 0 to n - 1 are in use. A new node takes the next slot, or the one that another has just left."""

    def __init__(self, capacity: int, dimensions: int) -> None:
        self.capacity = capacity
        self._count = 0
        self._nodes = np.zeros(capacity, NODE)
        self._points = Points.euclidean(np.zeros((capacity, dimensions), np.float32))
        self._distances = np.full((capacity, capacity), np.inf, np.float32)
        self._links = np.zeros((capacity, capacity), np.float32)
        self._link_tracks = np.zeros((capacity, capacity), np.int64)
        self._latest: OrderedDict[int, int] = OrderedDict()  # track -> slot

    def __len__(self) -> int:
        return self._count

    @property
    def nodes(self) -> np.ndarray:
        """(n,) of NODE."""
        return self._nodes[: self._count]

    @property
    def points(self) -> Points:
        return self._points[: self._count]

    @property
    def distances(self) -> Floats:
        """(n, n), with inf on the diagonal."""
        return self._distances[: self._count, : self._count]

    @property
    def link_weights(self) -> Floats:
        """(n, n), symmetric."""
        return self._links[: self._count, : self._count]

    def latest(self, track: int) -> int | None:
        """The slot of the node that stands for a track's last learned face."""
        return self._latest.get(track)

    def put(self, slot: int, point: Points, node: tuple[int, ...]) -> None:
        """`node` has the fields of NODE."""
        self._count = max(self._count, slot + 1)
        self._nodes[slot], self._points[[slot]] = node, point
        self.distances[slot] = self.distances[:, slot] = point.distances(self.points)[0]
        self.distances[slot, slot] = np.inf

    def continue_track(self, track: int, slot: int) -> None:
        self._latest[track] = slot
        self._latest.move_to_end(track)
        if len(self._latest) > OPEN_TRACKS:
            self._latest.popitem(last=False)

    def link(self, a: int, b: int, weight: float, track: int) -> None:
        if a != b and weight > self._links[a, b]:
            self._links[a, b] = self._links[b, a] = weight
            self._link_tracks[a, b] = self._link_tracks[b, a] = track

    def links(self) -> list[Link]:
        a, b = np.nonzero(np.triu(self.link_weights))
        columns = self.nodes["id"][a], self.nodes["id"][b], self._links[a, b], self._link_tracks[a, b]
        return [Link(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]

    def on_tracks(self, tracks: set[int]) -> Mask:
        """(n,) the nodes that were seen on these tracks, or are linked by them."""
        wanted = list(tracks - {NOBODY})
        linked = np.isin(self._link_tracks[: self._count, : self._count], wanted) & (self.link_weights > 0)
        return np.asarray(np.isin(self.nodes["track"], wanted) | linked.any(axis=1))

    def cut(self, track: int, spared: Mask) -> None:
        """Take back a track's edges, but for those between two spared nodes."""
        self.link_weights[(self._link_tracks[: self._count, : self._count] == track) & ~np.outer(spared, spared)] = 0
        self._latest.pop(track, None)

    def merge(self, stays: int, leaves: int) -> None:
        """The one that stays does not move. It gains the other's multiplicity and track edges."""
        self._nodes["multiplicity"][stays] += self._nodes["multiplicity"][leaves]
        self._nodes["used"][stays] = self._nodes["used"][[stays, leaves]].max()
        for neighbour in np.flatnonzero(self._links[leaves]).tolist():
            self.link(stays, neighbour, self._links[leaves, neighbour], self._link_tracks[leaves, neighbour])
        self._vacate(leaves, heir=stays)

    def forget(self, slot: int) -> None:
        """Each two of its track neighbours are joined by the smaller of their edges, so that no chain breaks."""
        neighbours = np.flatnonzero(self._links[slot])
        weights = self._links[slot, neighbours]
        among = np.ix_(neighbours, neighbours)
        bridges = np.minimum.outer(weights, weights) * (1 - np.eye(len(neighbours)))
        tracks = self._link_tracks[slot, neighbours]
        weaker_tracks = np.where(weights[:, None] < weights, tracks[:, None], tracks)
        self._link_tracks[among] = np.where(bridges > self._links[among], weaker_tracks, self._link_tracks[among])
        self._links[among] = np.maximum(bridges, self._links[among])
        self._vacate(slot, heir=None)

    def keep(self, wanted: Mask) -> None:
        """Delete the other nodes with their edges, and close up the slots."""
        slots = np.flatnonzero(wanted)
        count = self._count = len(slots)
        self._nodes[:count], self._points[np.arange(count)] = self._nodes[slots], self._points[slots]
        for matrix in self._distances, self._links, self._link_tracks:
            matrix[:count, :count] = matrix[np.ix_(slots, slots)]
        self._links[count:] = self._links[:, count:] = 0
        moved = {old: new for new, old in enumerate(slots.tolist())}
        self._latest = OrderedDict((track, moved[slot]) for track, slot in self._latest.items() if slot in moved)

    def _vacate(self, slot: int, heir: int | None) -> None:
        self._links[slot] = self._links[:, slot] = 0
        for track in [track for track, latest in self._latest.items() if latest == slot]:
            if heir is None:
                del self._latest[track]
            else:
                self._latest[track] = heir
