"""What every kind of source has in common."""

import math
from abc import ABC, abstractmethod
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from app.errors import FamiliarError, OptionError
from app.media.frame import Frame
from app.media.playback import Playback

DEFAULT_TIMEOUT = 10.0  # Shorter finds a dead camera sooner, but gives up on one that is slow to wake.
MAX_FRAME_PIXELS = 8192 * 4352  # 8K, with the rows that codecs add to fill their last block
MOST_STRETCH = 4  # A wilder shape is a mistake, and would stretch a frame past any memory.


@dataclass(frozen=True)
class SourceOptions:
    """How the user wants a source to be read."""

    start: float | None = None  # seconds into a video file
    end: float | None = None  # seconds into any source; a frame at exactly this time is left out
    sample_fps: float | None = None  # keep the first frame of each 1 / sample_fps seconds
    realtime: bool = False  # play files at their own pace, as live sources
    size: tuple[int, int] | None = None  # width and height to ask of a camera
    rate: float | None = None  # frames a second to ask of a camera
    mirror: bool = False
    timeout: float | None = None  # seconds that a camera, stream or pipe may stay silent
    rotate: int = 0  # degrees clockwise: 0, 90, 180 or 270
    aspect: float | None = None  # the picture's true width over its height, before it is rotated
    verify_tls: bool = True  # refuse a stream whose certificate is neither signed by an authority nor trusted
    source_ca: Path | None = None  # the authorities to take in place of the system's

    def __post_init__(self) -> None:
        for name in ("end", "sample_fps", "rate", "timeout"):
            value = getattr(self, name)
            if value is not None and not 0 < value < math.inf:
                raise OptionError(name, f"must be a number above 0, not {value:g}.")
        if self.start is not None and not 0 <= self.start < (self.end or math.inf):
            raise OptionError("start", f"must be 0 or more and come before the end, which {self.start:g} does not.")
        if self.size and not (min(self.size) > 0 and math.prod(self.size) <= MAX_FRAME_PIXELS):
            raise OptionError("size", f"must be from 1x1 up to 8K (8192x4320), not {self.size[0]}x{self.size[1]}.")
        if self.aspect is not None and not 1 / MOST_STRETCH <= self.aspect <= MOST_STRETCH:
            raise OptionError("aspect", f"must be from 1:{MOST_STRETCH} to {MOST_STRETCH}:1, as in 4:3 or 16:9.")


class Source(ABC):
    """Somewhere that frames come from. A Feed plays it."""

    honours: ClassVar[frozenset[str]]  # the fields of SourceOptions that only some kinds heed, and this one does
    is_file: ClassVar[bool] = False  # even when it is played at its own pace
    reconnects: ClassVar[bool] = False  # whether it is worth trying again after a failure

    def __init__(self, name: str, options: SourceOptions, path: Path | None = None) -> None:
        self.name = name  # never holds a password
        self.options = options
        self.path = path
        self.fps: float | None = None  # of the source itself, before sampling; known once a live source is open
        self.duration: float | None = None  # of the part to be played

    @property
    def live(self) -> bool:
        """A live source does not wait for its reader, so it may drop frames."""
        return not self.is_file or self.options.realtime

    @property
    def timeout(self) -> float:
        return self.options.timeout or DEFAULT_TIMEOUT

    @property
    def patience(self) -> float:
        """Seconds to wait for the first frame."""
        return math.inf if self.is_file else self.timeout

    def silence(self) -> FamiliarError:
        """What to tell the user when no frame comes."""
        cause = f"{self.name} sent no picture for {self.timeout:g} s."
        return FamiliarError(cause, "Check that it is on, and can be reached.", code="silent-source")

    def prepare(self) -> None:  # noqa: B027  Most kinds have nothing to do here.
        """The part of opening that must happen on the main thread."""

    @abstractmethod
    def frames(self, playback: Playback) -> Generator[Frame, None, None]:
        """Runs on a thread of the Feed. After a FamiliarError, a source that reconnects may be asked again."""
