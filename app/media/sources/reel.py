"""Stretches of many files, played one after another as if they were one video."""

import logging
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from app.errors import FamiliarError
from app.media.frame import Frame
from app.media.playback import Playback
from app.media.source import Source, SourceOptions
from app.media.sources.still import Still
from app.media.sources.video_file import VideoFile

log = logging.getLogger(__name__)

PHOTO_LASTS = 2  # seconds
_PHOTO_FPS = 25  # Some players stall on a frame that lasts for seconds.
_PHOTO_ROOM = 1920, 1080  # the size of a reel of photos alone


@dataclass(frozen=True)
class Stretch:
    """Of one file, in its own seconds. Both are 0 for a photo."""

    file: Path
    start: float
    end: float


@dataclass(frozen=True)
class Piece:
    """A stretch in its place on the reel."""

    stretch: Stretch
    video: VideoFile | None  # None for a photo, which is read only when it is due
    at: float
    until: float

    @property
    def shift(self) -> float:
        """From the file's time to the reel's."""
        return self.at - self.stretch.start

    def frames(self, playback: Playback) -> Iterator[Frame]:
        if self.video:
            yield from (replace(frame, time=frame.time + self.shift) for frame in self.video.frames(playback))
        else:
            (photo,) = Still("", SourceOptions(), self.stretch.file).frames(playback)
            yield from (replace(photo, time=self.at + n / _PHOTO_FPS) for n in range(PHOTO_LASTS * _PHOTO_FPS))


class Reel(Source):
    """Each frame keeps its own size and timing. What cannot be read is left out, with a warning."""

    honours = frozenset()
    is_file = True
    duration: float

    def __init__(self, stretches: Iterable[Stretch]) -> None:
        super().__init__("reel", SourceOptions())
        self.pieces: list[Piece] = []
        self.duration = 0.0
        shown = Counter[tuple[int, int]]()  # milliseconds of video at each size
        for stretch in stretches:
            try:
                piece = _place(stretch, self.duration)
                height, width = next(piece.frames(Playback())).picture.luma.shape
            except FamiliarError as error:
                log.warning("Left out: %s", error.cause)
                continue
            self.pieces.append(piece)
            self.duration = piece.until
            if piece.video:
                shown[width, height] += round(1000 * (piece.until - piece.at))
        self.size = max(shown, key=shown.__getitem__, default=_PHOTO_ROOM)  # the one that most of it has
        self.fps = max(((piece.video and piece.video.fps) or _PHOTO_FPS for piece in self.pieces), default=None)

    def frames(self, playback: Playback) -> Generator[Frame, None, None]:
        indices = count()
        for piece in self.pieces:
            for frame in piece.frames(playback):
                yield replace(frame, source=self.name, index=next(indices))


def _place(stretch: Stretch, at: float) -> Piece:
    if not stretch.end:
        return Piece(stretch, None, at, at + PHOTO_LASTS)
    video = VideoFile("", SourceOptions(start=stretch.start, end=stretch.end), stretch.file)
    return Piece(stretch, video, at, at + (video.duration or stretch.end - stretch.start))
