"""Join the moments that `find` lists into one film, with sound."""

import argparse

from app.commands import find, options
from app.commands.console import clock, counted, say
from app.commands.destinations import Destinations, add_overwrite
from app.commands.playing import frames_with_progress
from app.errors import FamiliarError
from app.outputs.encoder import FORMATS
from app.outputs.film import reel_of, write_film


def add_arguments(parser: argparse.ArgumentParser) -> None:
    find.add_filters(parser)
    parser.add_argument("--output", type=options.path, required=True, metavar="VIDEO", help="the film, as H.264")
    add_overwrite(parser)
    parser.add_argument(
        "--margin", type=options.amount, default=0, metavar="SECONDS", help="show so much more around each moment"
    )


def run(given: argparse.Namespace) -> None:
    with Destinations(given, [given.photo]).draft(given.output, FORMATS) as draft:
        if not (moments := find.find_moments(given)):
            raise FamiliarError("Nothing was found, so there is no film. `python -m app find` shows who appears.")
        reel = reel_of(moments, given.margin)
        write_film(draft, reel, frames_with_progress(reel, "Joining"))
    files = len({piece.stretch.file for piece in reel.pieces})
    moments_shown = f"{counted(len(reel.pieces), 'moment')} from {counted(files, 'file')}"
    say(f"Wrote {given.output}: {moments_shown}, {clock(reel.duration)} long.")
