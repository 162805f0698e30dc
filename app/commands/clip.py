"""Join the moments that `find` lists into one film, with sound."""

import argparse

from app.commands import find, options
from app.commands.console import clock, counted, say
from app.commands.playing import frames_with_progress
from app.errors import FamiliarError
from app.library.library import Library
from app.outputs.drafts import draft_of
from app.outputs.film import reel_of, write_film
from app.outputs.video import FORMATS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    find.add_filters(parser)
    parser.add_argument("--output", type=options.path, required=True, metavar="VIDEO", help="the film, as H.264")
    parser.add_argument(
        "--margin", type=options.amount, default=0, metavar="SECONDS", help="show so much more around each moment"
    )


def run(given: argparse.Namespace) -> None:
    with options.existing_store(given) as store, Library(store) as library:
        originals = library.catalogue.paths()
    with draft_of(given.output, FORMATS, originals) as draft:
        if not (moments := find.find_moments(given)):
            raise FamiliarError("Nothing was found, so there is no film. `python -m app find` shows who appears.")
        reel = reel_of(moments, given.margin)
        write_film(draft, reel, frames_with_progress(reel, "Joining"))
    files = len({piece.stretch.file for piece in reel.pieces})
    moments_shown = f"{counted(len(reel.pieces), 'moment')} from {counted(files, 'file')}"
    say(f"Wrote {given.output}: {moments_shown}, {clock(reel.duration)} long.")
