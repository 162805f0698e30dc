"""The whole job in small, for `doctor`: enrol, decode, name, save and encode, in a folder that is then deleted."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from app.commands.demo import ENROLLED, NAME, write_clip
from app.errors import FamiliarError
from app.faces.reader import FaceReader
from app.media.files.photos import read_photo
from app.media.frame import Frame
from app.media.sources.opening import Feed, Source, SourceOptions, open_sources
from app.outputs.videos import Videos
from app.people.enrolment import Enroller, choose_face
from app.runtime.engine import Engine, Options
from app.runtime.loop import Loop
from app.store.store import Store

FRAMES = 15
_CURE = "Install Familiar again, as docs/install.md says. If that does not help, report this line."


def run_trial(reader: FaceReader) -> str:
    with _doing("make a store"), tempfile.TemporaryDirectory() as scratch:
        clip, named = Path(scratch, "clip.mp4"), Path(scratch, "named.mp4")
        with Store(Path(scratch, "store"), lambda: reader.network) as store:
            with _doing("enrol a photo"):
                Enroller(store).enrol(NAME, choose_face(reader, read_photo(ENROLLED), "largest"))
            with _doing("encode a video"):
                write_clip(clip, FRAMES)
            with _doing("decode a video"):
                sources = open_sources([str(clip)], SourceOptions())
            with _doing("name the faces in a video, and write it"):
                names = _watch(Engine(store, reader, Options(save=True)), sources[0], named)
        with _doing("read the video that it wrote"):
            written = _count_frames(named)
    if names != {NAME} or written != FRAMES:
        found = ", ".join(sorted(names)) or "nobody"
        cause = f"It named {found} and wrote {written} frames, where it should name {NAME} and write {FRAMES}."
        raise FamiliarError(cause, _CURE)
    return "a photo was enrolled, and a video was decoded, named and encoded"


@contextmanager
def _doing(step: str) -> Iterator[None]:
    try:
        yield
    except FamiliarError:
        raise
    except Exception as error:  # A library that is too old or too new may raise anything.
        raise FamiliarError(f"Familiar cannot {step} here ({type(error).__name__}: {error}).", _CURE) from error


def _watch(engine: Engine, source: Source, output: Path) -> set[str]:
    names: set[str] = set()
    with closing(Loop(engine, Feed([source]))) as loop, closing(Videos({source: output}, raw=False)) as video:
        for result in loop.run():
            video.write(result)
            names.update(sighting.name for sighting in result.sightings if sighting.name)
    return names


def _count_frames(video: Path) -> int:
    count = 0
    with Feed(open_sources([str(video)], SourceOptions())) as feed:
        while not feed.finished:
            count += isinstance(feed.next(1), Frame)
    return count
