"""What recognition tells the outputs."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from app.media.frame import Box, Frame, Pixels

Reason: TypeAlias = Literal["small", "dark", "turned", "no match", "picture"]
VisitReason: TypeAlias = Reason | Literal["unsure"]  # here "no match" takes a good look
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
    suggested: int | None = field(default=None, compare=False, repr=False)  # the id of the suggestion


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
    confidence: float = 0  # when the face was last seen
    reason: VisitReason | None = None  # why it is unnamed
    suggestion: str | None = None
    suggested: int | None = None  # the id that goes with the suggestion
    group: int | None = None  # of unknown faces
    ignored: bool = False  # the user has said so of this visitor


@dataclass(frozen=True)
class Shot:
    """A picture of the scene, and where one face is in it."""

    bgr: Pixels
    box: Box


@dataclass(frozen=True)
class Event:
    """A visit is `arrived`, then `recognized` or `stranger` (which `recognized` may still follow), then `left`."""

    kind: EventKind
    visit: Visit  # as it stood at that moment
    date: float  # seconds since 1970
    snapshot: bytes | None = None  # JPEG of the face
    scene: Shot | None = None  # in an alert, of the same moment


@dataclass(frozen=True)
class Result:
    """One turn of the loop. There is no frame while sources are silent or paused, or when one has ended."""

    frame: Frame | None
    sightings: tuple[Sighting, ...] = ()
    events: tuple[Event, ...] = ()
    alerts: tuple[Event, ...] = ()  # the strangers who are worth telling somebody about


@dataclass(frozen=True)
class Status:
    """How the loop is doing."""

    fps: float  # frames a second over all sources, lately
    frame_age: float  # seconds since the newest processed frame came in
    people: int
    centroids: int
    saving: bool  # whether visits and strangers reach the store
