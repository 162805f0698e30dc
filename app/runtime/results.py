"""What recognition tells the outputs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

from app.media.frame import Box, Frame

Reason: TypeAlias = Literal["small", "dark", "turned", "no match"]
EventKind: TypeAlias = Literal["arrived", "recognized", "stranger", "left"]


@dataclass(frozen=True)
class Sighting:
    """One face in one frame."""

    track: int
    box: Box
    name: str | None
    confidence: float  # the best person's score minus the runner-up's
    suggestion: str | None = None  # who an unnamed face probably is
    reason: Reason | None = None  # why it is unnamed


@dataclass(frozen=True)
class Visit:
    """One person's stay in front of one source, with short gaps joined."""

    id: str
    source: str
    name: str | None
    start: float  # seconds within the source
    end: float
    void: bool = False  # it proved to be a portrait, part of another visit, or somebody else's


@dataclass(frozen=True)
class Event:
    """A visit is `arrived`, then `recognized` or `stranger` (which `recognized` may still follow), then `left`."""

    kind: EventKind
    visit: Visit  # as it stood at that moment
    date: float  # seconds since 1970
    snapshot: bytes | None = None  # JPEG of the face


@dataclass(frozen=True)
class Result:
    """One turn of the loop. There is no frame while sources are silent or paused, or when one has ended."""

    frame: Frame | None
    sightings: tuple[Sighting, ...] = ()
    events: tuple[Event, ...] = ()


@dataclass(frozen=True)
class NodeSummary:
    """A node of the graph, for showing."""

    id: int  # stable, and distinct between references and centroids
    thumbnail: bytes | None  # JPEG
    multiplicity: int
    taboo: bool  # a reference
    name: str | None  # a reference's person, or the person whom a centroid scores for


@dataclass(frozen=True)
class GraphSummary:
    """The learner at one moment, for showing."""

    nodes: tuple[NodeSummary, ...]  # references first, then centroids in their slots
    merged: tuple[NodeSummary, NodeSummary] | None  # the last merge: the node that stayed, and the one that left
    settings: Mapping[str, str]  # such as {"learner": "plain", "k": "20", "sigma": "0.1"}
    scores: Mapping[str, float]  # of the face that was judged last, by name, best first


@dataclass(frozen=True)
class Status:
    fps: float  # frames a second over all sources, lately
    frame_age: float  # seconds since the newest processed frame came in
    people: int
    centroids: int
    saving: bool  # whether visits and strangers reach the store
