"""Reading a whole source behind a progress bar."""

from collections.abc import Iterator

from app.commands.console import progress
from app.media.frame import Frame
from app.media.playback import Playback
from app.media.read_ahead import read_ahead
from app.media.source import Source


def frames_with_progress(source: Source, title: str) -> Iterator[Frame]:
    with progress(title, source.duration) as reached:
        for frame in read_ahead(source.frames(Playback())):
            reached(frame.time)
            yield frame
