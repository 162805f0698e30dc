"""Name the faces in photos: a row of CSV for each face. Each photo is judged alone, and nothing is stored."""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from app.commands import options
from app.commands.console import say
from app.commands.enroll import enrol_photos, photos_by_name
from app.errors import FamiliarError, UsageError
from app.media.files.folders import find_files
from app.media.files.photos import read_photo
from app.outputs.spreadsheet import write_csv
from app.people.roster import Roster
from app.runtime.engine import Engine, Options
from app.store.store import Store
from app.tracking.photo import read_faces

HANDICAPS = {"small": "small", "dark": "dark or grainy", "turned": "turned away"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("photos", nargs="+", type=options.path, metavar="PHOTO|DIR")
    parser.add_argument("--known", type=options.path, metavar="DIR", help="people to use instead of the store's")
    parser.add_argument("--reasons", action="store_true", help="add a column that says why a face has no name")
    options.add_store(parser)
    options.add_reader(parser)
    options.add_strictness(parser)


def run(given: argparse.Namespace) -> int:
    if given.known and given.store:
        raise UsageError("--known takes the place of the store. Leave out --store.")
    settings = options.learner_settings(given)
    with Store(None, lambda: options.new_network(given)) if given.known else options.existing_store(given) as store:
        reader = options.face_reader(given, store.network)
        if given.known:
            enrol_photos(Roster(store), reader, list(photos_by_name(given.known)), None, quiet=True, insist=True)
        if not store.people.names():
            say("Nobody is enrolled, so every face is unknown. Enrol somebody, or give --known a folder of photos.")
        read: set[Path] = set()
        header = "file", "name", "confidence", "x", "y", "width", "height", *["reason"] * given.reasons
        rows = _rows(Engine(store, reader, Options(settings)), given.photos, read)
        write_csv(sys.stdout, header, (row[: len(header)] for row in rows))
    return 0 if read and all(path in read or path.is_dir() for path in given.photos) else 1


def _rows(engine: Engine, paths: list[Path], read: set[Path]) -> Iterator[tuple[object, ...]]:
    for path in paths:
        for photo in find_files(path, lambda where, why: say(f"Skipped {where}: {why}.")) if path.is_dir() else [path]:
            try:
                sightings = engine.identify(read_faces(engine.reader, read_photo(photo), str(photo)))
            except FamiliarError as error:
                say(f"Skipped: {error}")
                continue
            read.add(photo)
            if not sightings:
                say(f"No face in {photo}.")
            for face in sightings:
                if face.reason in HANDICAPS:
                    say(f"The unknown face at {face.box[0]},{face.box[1]} in {photo} is {HANDICAPS[face.reason]}.")
                yield str(photo), face.name or "unknown", round(face.confidence, 4), *face.box, face.reason or ""
