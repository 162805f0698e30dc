"""List the moments in the library at which people are in view. With several, they have to be in view together."""

import argparse
import json
import sys

from app.commands import options
from app.commands.console import clock, say, table
from app.commands.tags import day, explain_days
from app.errors import UsageError
from app.library.moments import Moment, Query
from app.library.periods import period
from app.media.files.photos import read_photo
from app.outputs.moments import moment_record, write_moments
from app.people.library_answers import face_to_look_for
from app.people.roster import Roster


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_filters(parser)
    parser.add_argument("--json", action="store_true", help="print a JSON list")
    parser.add_argument("--csv", action="store_true", help="print CSV")


def add_filters(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: everybody")
    parser.add_argument("--without", action="append", default=[], metavar="NAME", help="not in view; may be repeated")
    parser.add_argument("--photo", type=options.path, metavar="FILE", help="the person in it, enrolled or not")
    parser.add_argument("--face", choices=("largest", "central"), help="which one, where the photo has several")
    parser.add_argument("--unknown", action="store_true", help="faces with no name")
    parser.add_argument("--group", type=options.number, metavar="ID", help="one group of those")
    parser.add_argument("--since", metavar="DATE", help="shot in or after 2019, 2019-07 or 2019-07-14")
    parser.add_argument("--until", metavar="DATE", help="shot in or before that year, month or day")
    options.add_store(parser)
    options.add_reader(parser)


def find_moments(given: argparse.Namespace) -> list[Moment]:
    since, until = period(given.since, given.until)
    with options.existing_store(given) as store, Roster(store).library() as library:
        like = None
        if given.photo:
            like = face_to_look_for(options.face_reader(given, store.network), read_photo(given.photo), given.face)
        moments = library.find(
            Query(given.names, like, given.group, given.unknown, since, until, without=given.without)
        )
        if not (moments or library.catalogue.paths()):
            say("The library is empty. `python -m app library add PATH` scans videos, photos and folders.")
        return moments


def run(given: argparse.Namespace) -> None:
    if given.json and given.csv:
        raise UsageError("Give --json or --csv, not both.")
    moments = find_moments(given)
    if given.json:
        print(json.dumps(list(map(moment_record, moments)), ensure_ascii=False))
    elif given.csv:
        write_moments(sys.stdout, moments)
    elif moments:
        print(table(("moment", "who", "date", "start", "end", "file"), list(map(_row, moments))))
        explain_days(moment.dated_by for moment in moments)
    else:
        say("Nothing was found.")


def _row(moment: Moment) -> tuple[object, ...]:
    times = ("", "") if moment.is_photo else (clock(moment.start), clock(moment.end))
    file = f"{moment.file} (missing)" if moment.missing else moment.file
    return moment.id, moment.name or f"group {moment.group}", day(moment.local_date, moment.dated_by), *times, file
