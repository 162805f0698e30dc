"""Cover the faces in a video or a photo. With no names, all of them are covered."""

import argparse
from pathlib import Path

from app.blur.covers import Covers
from app.blur.sparing import AllExcept, Only
from app.blur.survey import survey_photo, survey_video
from app.blur.sweep import FAINT
from app.commands import options
from app.commands.console import counted, say
from app.commands.destinations import Destinations, add_overwrite
from app.commands.playing import frames_with_progress
from app.errors import FamiliarError
from app.faces.reader import FaceReader
from app.faces.yunet import YuNet
from app.media.playback import Playback
from app.media.sources.opening import Source, SourceOptions, open_sources
from app.media.sources.still import Still
from app.outputs.covered import PHOTO_ENDINGS, write_photo, write_video
from app.outputs.video import FORMATS
from app.people.roster import Roster


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", type=options.path, metavar="IN", help="a video or a photo, which is not changed")
    parser.add_argument("--output", type=options.path, required=True, metavar="OUT", help="the covered copy")
    add_overwrite(parser)
    add = parser.add_mutually_exclusive_group().add_argument
    add("--except", dest="spare", action="append", default=[], metavar="NAME", help="leave this person clear")
    add("--only", action="append", default=[], metavar="NAME", help="cover this person, and any face that may be them")
    options.add_store(parser)
    options.add_models(parser)


def run(given: argparse.Namespace) -> None:
    source = _open(given.input)
    endings = PHOTO_ENDINGS if isinstance(source, Still) else FORMATS
    with (
        Destinations(given, [given.input]).draft(given.output, endings) as draft,
        options.existing_store(given) as store,
    ):
        rule = (Only if given.only else AllExcept)(frozenset(map(Roster(store).named, given.only or given.spare)))
        models = options.model_finder(given)
        detector = YuNet(models, min_score=FAINT)  # dlib's detector misses too many faces.
        reader = FaceReader.load(store.network, YuNet.name, models) if rule.people else None
        if isinstance(source, Still):
            bgr = next(source.frames(Playback())).picture.bgr
            covers = survey_photo(detector, reader, bgr).covers(store, rule)
            write_photo(draft, bgr, covers[0])
        else:
            covers = survey_video(detector, reader, frames_with_progress(source, "Finding faces")).covers(store, rule)
            write_video(draft, source, frames_with_progress(source, "Covering them"), covers)
    say(f"Wrote {given.output}: {_outcome(covers)}. Look through it before you share it.")
    if given.spare and not any(frame.spared for frame in covers):
        say(f"No face was surely {' or '.join(given.spare)}. Enrol a picture from this file, and try again.")


def _open(path: Path) -> Source:
    if path.exists() and not path.is_file():
        raise FamiliarError(f"{path} is not a file. Name one video or photo.")
    return open_sources([f"in={path.absolute()}"], SourceOptions())[0]  # Even a file called 0 is then no camera.


def _outcome(covers: list[Covers]) -> str:
    if len(covers) == 1:
        return f"{counted(len(covers[0].found), 'face')} covered, {len(covers[0].spared)} left clear"
    covered = sum(bool(frame.found or frame.guessed) for frame in covers)
    clear = sum(bool(frame.spared) for frame in covers)
    return f"of {len(covers)} frames, {covered} have a face covered and {clear} a face left clear"
