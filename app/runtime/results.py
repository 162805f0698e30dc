"""What recognition tells the outputs."""

from dataclasses import dataclass, field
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
    person: int | None = field(default=None, compare=False, repr=False)  # the id of the name, which a rename keeps
    track_id: int | None = field(default=None, compare=False, repr=False)  # unlike `track`, no other run shares it


@dataclass(frozen=True)
class Visit:
    """One person's stay in front of one source, with short gaps joined."""

    id: str
    source: str
    name: str | None
    start: float  # seconds within the source
    end: float
    void: bool = False  # it proved to be a portrait, part of another visit, or somebody else's
    person: int | None = None  # the id that goes with the name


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
class Status:
    """How the loop is doing."""

    fps: float  # frames a second over all sources, lately
    frame_age: float  # seconds since the newest processed frame came in
    people: int
    centroids: int
    saving: bool  # whether visits and strangers reach the store
