"""A folder of clips and photo sequences by person, read one frame at a time."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from app.errors import FamiliarError
from app.media.files.folders import find_files
from app.media.files.photos import is_photo, read_photo
from app.media.frame import ArrayPicture, Frame
from app.media.sources.opening import Feed, SourceOptions, open_sources

log = logging.getLogger(__name__)

PHOTO_FPS = 5  # the pace at which a sequence of photos is played, unless the user says


@dataclass(frozen=True)
class Clip:
    path: Path

    def frames(self) -> Iterator[Frame]:
        with Feed(open_sources([str(self.path.absolute())], SourceOptions())) as feed:
            while not feed.finished:
                if isinstance(frame := feed.next(timeout=1), Frame):
                    yield frame


@dataclass(frozen=True)
class PhotoSequence:
    paths: list[Path]
    fps: float

    def frames(self) -> Iterator[Frame]:
        for index, path in enumerate(self.paths):
            try:
                yield Frame(path.name, index, index / self.fps, ArrayPicture(read_photo(path)))
            except FamiliarError as error:
                log.warning("Skipped: %s", error)


Recording = Clip | PhotoSequence


def find_footage(folder: Path, photo_fps: float = PHOTO_FPS) -> dict[str, list[Recording]]:
    """Each person's recordings, by the name of their folder. Files beside those folders are nobody's."""
    if not folder.is_dir():
        raise FamiliarError(f"{folder} is not a folder. Give one that holds a folder of clips for each person.")
    footage: dict[str, list[Recording]] = defaultdict(list)
    photos: dict[tuple[str, Path], list[Path]] = defaultdict(list)
    for path in find_files(folder, lambda path, reason: log.warning("Skipped %s: %s.", path, reason)):
        person, *below = path.relative_to(folder).parts
        if below and is_photo(path):
            photos[person, path.parent].append(path)
        elif below:
            footage[person].append(Clip(path))
    for (person, _), paths in photos.items():
        footage[person].append(PhotoSequence(sorted(paths, key=_numbers_in_order), photo_fps))
    if len(footage) < 2:
        raise FamiliarError(
            f"{folder} must hold two people or more, so that one can be a stranger. "
            f"Give each a folder of clips or photos, as in {folder / 'Ann' / 'door.mp4'}."
        )
    return dict(sorted(footage.items()))


def _numbers_in_order(path: Path) -> list[str]:
    """9.jpg comes before 10.jpg."""
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", path.name)]
