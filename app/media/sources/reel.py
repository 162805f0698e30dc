"""Stretches of many files, played one after another as if they were one video."""

import logging
import math
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import count, groupby
from pathlib import Path

from app.errors import FamiliarError
from app.media.frame import Frame
from app.media.playback import Playback
from app.media.source import Source, SourceOptions
from app.media.sources.still import Still
from app.media.sources.video_file import VideoFile

log = logging.getLogger(__name__)

PHOTO_LASTS = 2  # seconds
SHORTEST = 1  # seconds. A shorter piece would be a flicker.
_PHOTO_FPS = 25  # Some players stall on a frame that lasts for seconds.
_FULL_HD = 1920, 1080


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
        """The first is at the piece's start, and a photo or a short file's last frame is repeated up to its end."""
        source = self.video or Still("", SourceOptions(), self.stretch.file)
        for number, frame in enumerate(source.frames(playback)):
            yield (last := replace(frame, time=frame.time + self.shift if number else self.at))
        if not self.video or (source.duration or SHORTEST) < SHORTEST:
            held = max(last.time + 1 / _PHOTO_FPS, self.at + (source.duration or 0))
            for number in range(round((self.until - held) * _PHOTO_FPS)):
                yield replace(last, time=held + number / _PHOTO_FPS)


class Reel(Source):
    """Each frame keeps its own size and timing. What cannot be read is left out, with a warning."""

    honours = frozenset()
    is_file = True
    duration: float

    def __init__(self, stretches: Iterable[Stretch]) -> None:
        super().__init__("reel", SourceOptions())
        self.pieces: list[Piece] = []
        self.duration = 0.0
        sizes = []
        for stretch in stretches:
            try:
                piece = _place(stretch, self.duration)
                height, width = next(piece.frames(Playback())).picture.luma.shape
            except FamiliarError as error:
                log.warning("Left out: %s", error.cause)
                continue
            self.pieces.append(piece)
            self.duration = piece.until
            sizes.append((width, height))
        self.size = _size_for(self.pieces, sizes)
        self.fps = max(((piece.video and piece.video.fps) or _PHOTO_FPS for piece in self.pieces), default=None)

    def frames(self, playback: Playback) -> Generator[Frame, None, None]:
        indices = count()
        for piece in self.pieces:
            for frame in piece.frames(playback):
                yield replace(frame, source=self.name, index=next(indices))

    def chapters(self) -> Iterator[tuple[str, float, float]]:
        """Each file's name, with where it begins and ends on the reel."""
        for file, its in groupby(self.pieces, key=lambda piece: piece.stretch.file):
            pieces = list(its)
            yield file.stem.encode(errors="replace").decode(), pieces[0].at, pieces[-1].until


def _place(stretch: Stretch, at: float) -> Piece:
    if not stretch.end:
        return Piece(stretch, None, at, at + PHOTO_LASTS)
    end = min(stretch.end, length := VideoFile("", SourceOptions(), stretch.file).duration or math.inf)
    if (lacking := SHORTEST - (end - stretch.start)) > 0:  # It grows both ways, as far as the file goes.
        start = round(max(0, min(stretch.start - lacking / 2, length - SHORTEST)), 3)
        stretch = replace(stretch, start=start, end=start + SHORTEST)
    video = VideoFile("", SourceOptions(start=stretch.start, end=stretch.end), stretch.file)
    return Piece(stretch, video, at, at + max(SHORTEST, video.duration or stretch.end - stretch.start))


def _size_for(pieces: list[Piece], sizes: list[tuple[int, int]]) -> tuple[int, int]:
    """The size that most of the time has, with photos counted as Full HD. It grows up to that for larger pieces."""
    seconds = defaultdict[tuple[int, int], float](float)
    for piece, size in zip(pieces, sizes, strict=True):
        seconds[size if piece.video else _FULL_HD] += piece.until - piece.at
    usual = max(seconds, key=seconds.__getitem__, default=_FULL_HD)
    wanted = max((side / room for size in sizes for side, room in zip(size, usual, strict=True)), default=1)
    scale = max(1, min(wanted, max(_FULL_HD) / max(usual), min(_FULL_HD) / min(usual)))
    return round(usual[0] * scale), round(usual[1] * scale)
