"""One upright picture from a source, converted to colour only if somebody asks."""

import time
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[np.uint8]  # (height, width, 3) in BGR order, or (height, width) for grey
Box: TypeAlias = tuple[int, int, int, int]  # x, y, width, height


class Picture(Protocol):
    """Upright, with square pixels. Readers share the arrays, so nobody writes to them."""

    @property
    def luma(self) -> Pixels:
        """(height, width) brightness. Most frames need nothing else, and a video has it for free."""

    @property
    def bgr(self) -> Pixels:
        """(height, width, 3)."""


@dataclass(frozen=True)
class ArrayPicture:
    """A picture that is in colour already, as cameras and photos give it."""

    bgr: Pixels

    @cached_property
    def luma(self) -> Pixels:
        return np.asarray(cv2.cvtColor(self.bgr, cv2.COLOR_BGR2GRAY), np.uint8)


@dataclass(frozen=True)
class Frame:
    """One picture of a source, with its times."""

    source: str  # the source's name, which never holds a password
    index: int  # position in the source, counting frames that were skipped or dropped
    time: float  # seconds within the source; recognition uses no other clock, so a replay is repeatable
    picture: Picture
    date: float = field(default_factory=lambda: time.time())  # seconds since 1970, for history and expiry
    received: float = field(default_factory=lambda: time.monotonic())  # for measuring lag


@dataclass(frozen=True)
class SourceEnded:
    """Follows a source's last frame."""

    source: str
