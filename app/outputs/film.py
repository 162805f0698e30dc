"""Moments from the library, joined into one film."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path

from app.errors import FamiliarError
from app.library.moments import Moment
from app.media.files.video_picture import true_colours
from app.media.frame import Frame, Picture, Pixels
from app.media.sources.reel import SHORTEST, Reel, Stretch
from app.outputs.encoder import KEEPSAKE, fit
from app.outputs.video import VideoWriter

log = logging.getLogger(__name__)


def reel_of(moments: Sequence[Moment], margin: float = 0) -> Reel:
    """In the order given, with `margin` seconds more before and after each."""
    for file in dict.fromkeys(moment.file for moment in moments if moment.missing):
        log.warning("Left out: %s is not there now.", file)
    reel = Reel(_stretches((moment for moment in moments if not moment.missing), margin))
    if not reel.pieces:
        raise FamiliarError(
            "None of the files with those moments can be read.", "Plug their disk in, or add them from where they are."
        )
    return reel


def write_film(path: Path, reel: Reel, frames: Iterable[Frame]) -> None:
    """`frames` are the reel's, which the caller may count as they go by."""
    fitted: Pixels | None = None
    last: Picture | None = None
    with closing(VideoWriter(path, reel, KEEPSAKE)) as writer:
        for frame in frames:
            if frame.picture is not last:  # A photo is scaled once for all its frames.
                last = frame.picture
                fitted = (
                    None if last.luma.shape[::-1] == reel.size else fit(true_colours(last, max(reel.size)), *reel.size)
                )
            writer.write(frame, fitted)


def _stretches(moments: Iterable[Moment], margin: float) -> Iterator[Stretch]:
    """Moments that overlap or are near become one. So nothing is shown twice, even once short ones are lengthened."""
    by_file: dict[Path, list[Moment]] = {}
    for moment in moments:
        by_file.setdefault(moment.file, []).append(moment)
    for file, its in by_file.items():
        spans: list[list[float]] = []
        for moment in sorted(its, key=lambda moment: moment.start):
            start, end = (0, 0) if moment.is_photo else (max(0, moment.start - margin), moment.end + margin)
            if spans and start <= spans[-1][1] + 2 * SHORTEST:
                spans[-1][1] = max(spans[-1][1], end)
            else:
                spans.append([start, end])
        yield from (Stretch(file, start, end) for start, end in spans)
