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
from app.library.hindsight import name_tracks
from app.media.playback import Playback
from app.media.sources.opening import Source, SourceOptions, open_sources
from app.media.sources.still import Still
from app.outputs.covered import PHOTO_ENDINGS, write_photo, write_video
from app.outputs.encoder import FORMATS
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
        detector = YuNet(models, min_score=FAINT, frugal=False)  # dlib's detector misses too many faces.
        reader = FaceReader.load(store.network, YuNet.name, models) if rule.people else None
        if isinstance(source, Still):
            bgr = next(source.frames(Playback())).picture.bgr
            covers = (survey := survey_photo(detector, reader, bgr)).covers(store, rule)
            write_photo(draft, bgr, covers[0])
        else:
            survey = survey_video(detector, reader, frames_with_progress(source, "Finding faces"))
            covers = survey.covers(store, rule)
            write_video(draft, source, frames_with_progress(source, "Covering them"), covers)
        found = name_tracks(store, survey.tracks) if survey.tracks else []
        never_found = sorted(store.people.names()[person] for person in rule.people.difference(found))
    say(f"Wrote {given.output}: {_outcome(covers)}. A face that was missed still shows, so look before you share it.")
    for name in never_found:
        harm = "may show" if given.only else "are covered"
        say(f"No face was surely {name}. If they are in it, they {harm}: enrol them from this file, and try again.")


def _open(path: Path) -> Source:
    if path.exists() and not path.is_file():
        raise FamiliarError(f"{path} is not a file. Name one video or photo.")
    return open_sources([f"in={path.absolute()}"], SourceOptions())[0]  # Even a file called 0 is then no camera.


def _outcome(covers: list[Covers]) -> str:
    """It tells only of the faces that were found, as nothing is known of the others."""
    if len(covers) == 1:
        covered, spared = counted(len(covers[0].found), "face"), len(covers[0].spared)
        return f"{covered} covered" + f", {spared} spared" * bool(spared)
    frames, spared = sum(bool(each.found or each.guessed) for each in covers), sum(bool(each.spared) for each in covers)
    return f"faces are covered in {frames} of {len(covers)} frames" + f", and spared in {spared}" * bool(spared)
