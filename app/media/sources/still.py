"""A photo as a source of one frame."""

from collections.abc import Generator
from pathlib import Path

from app.media.files.photos import read_photo
from app.media.frame import ArrayPicture, Frame
from app.media.playback import Playback
from app.media.source import Source, SourceOptions


class Still(Source):
    """A photo as a source of one frame."""

    honours = frozenset({"realtime"})
    is_file = True

    def __init__(self, name: str, options: SourceOptions, path: Path) -> None:
        super().__init__(name, options, path)
        self._picture = ArrayPicture(read_photo(path, true_colours=True))

    def frames(self, playback: Playback) -> Generator[Frame, None, None]:
        yield Frame(self.name, 0, 0.0, self._picture)
