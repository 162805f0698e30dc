"""A video file for each source."""

import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from app.errors import UsageError
from app.media.files.video_picture import true_colours
from app.media.frame import ArrayPicture
from app.media.source import Source
from app.outputs.drawing import annotate
from app.outputs.video import VideoWriter
from app.visits.results import Result


def video_paths(given: Sequence[Path], sources: Sequence[Source]) -> dict[Source, Path]:
    """One path is shared out by adding each source's name to it."""
    if len(given) in (0, len(sources)):
        return dict(zip(sources, given, strict=False))
    if len(given) > 1:
        raise UsageError(f"There are {len(sources)} sources and {len(given)} videos to write. Give one, or one each.")
    paths: dict[Source, Path] = {}
    for number, source in enumerate(sources, start=1):
        name = source.name.removesuffix(source.path.suffix) if source.path else source.name
        path = given[0].with_stem(given[0].stem + "-" + re.sub(r"[^\w-]+", "_", name)[:50])
        taken = any(path.name.casefold() == other.name.casefold() for other in paths.values())
        paths[source] = path.with_stem(f"{path.stem}-{number}") if taken else path
    return paths


class Videos:
    """`raw` writes the pictures as they came, with no names."""

    def __init__(self, paths: Mapping[Source, Path], raw: bool) -> None:
        self._raw = raw
        self._writers = {source.name: VideoWriter(path, source) for source, path in paths.items()}
        self._in_turn = {source.name for source in paths if not source.live}
        self._playing: str | None = None

    def write(self, result: Result) -> None:
        frame = result.frame
        if frame is None:
            return
        if frame.source in self._in_turn and frame.source != self._playing:
            if self._playing:
                self._writers.pop(self._playing).close()
            self._playing = frame.source
        pixels = None
        if result.sightings and not self._raw:
            pixels = annotate(replace(frame, picture=ArrayPicture(true_colours(frame.picture))), result.sightings)
        self._writers[frame.source].write(frame, pixels)

    def close(self) -> None:
        with ExitStack() as each:
            for writer in self._writers.values():
                each.callback(writer.close)
