"""Scan videos and photos once, so that `find` can list who is in them. Your files are never changed or copied."""

import argparse
import json
from functools import partial

from app.commands import options, sorting, tags
from app.commands.console import clock, counted, progress, say, table
from app.errors import FamiliarError, UsageError
from app.library.adding import Addition
from app.library.catalogue import Entry
from app.library.library import Library
from app.library.marking import mark_again
from app.library.workers import cores
from app.people.roster import Roster
from app.store.store import Store

_TO_DO = {
    "unfinished": "Some scans are unfinished.",
    "changed": "Some files have changed.",
    "outdated": "Some files were scanned by another network.",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = options.actions(parser)
    adding = add("add", _add, "scan videos, photos and folders, or finish scanning them")
    adding.add_argument("paths", nargs="*", type=options.path, metavar="PATH", help="default: all the listed files")
    adding.add_argument("--jobs", type=options.number, metavar="N", help="processes to scan with (default: all cores)")
    adding.add_argument("--with-forgotten", action="store_true", help="scan again the faces that forgetting erased")
    adding.set_defaults(adds=True)
    options.add_reader(adding)
    add("list", _list, "the files, and how far each is scanned").add_argument("--json", action="store_true")
    remove = add("remove", _remove, "erase what was scanned of files and folders")
    remove.add_argument("paths", nargs="+", type=options.path, metavar="PATH")
    sorting.add_actions(add)
    tags.add_actions(add)


def run(given: argparse.Namespace) -> None:
    adds = "adds" in given and any(path.exists() for path in given.paths)
    with Store(options.store_folder(given)) if adds else options.existing_store(given) as store:
        given.action(store, given)


def _add(store: Store, given: argparse.Namespace) -> None:
    with Roster(store).library(create=True) as library:
        _tell(_scan(library, given))


def _scan(library: Library, given: argparse.Namespace) -> Addition:
    if not (paths := given.paths or library.catalogue.paths()):
        raise UsageError("The library is empty. Give the videos, photos or folders to add.")
    addition = Addition(library)
    with progress("Looking through the files", 1) as advance:
        addition.survey(paths, advance)
    if given.with_forgotten:
        addition.allow_forgotten()
    load_reader = partial(options.face_reader, given, library.store.network)
    with progress("Scanning", 1) as advance:
        addition.scan(load_reader, given.jobs or cores(), advance)
    mark_again(library, load_reader, addition.scanned)
    return addition


def _tell(addition: Addition) -> None:
    for _, problem in sorted(addition.problems.items()):
        say(problem)
    if addition.missing:
        say(f"Missing, and kept in the library: {counted(len(addition.missing), 'file')}.")
    usable = addition.files - addition.failed
    if not (usable or addition.missing):
        raise FamiliarError(
            "No video or photo could be added." if addition.problems else "There is no video or photo there."
        )
    known, failed = len(usable - addition.scanned), len(addition.problems.keys() - usable)
    counts = [f"Scanned {counted(len(addition.scanned), 'file')}."]
    counts += [f"Known already: {known}."] * bool(known) + [f"Could not be read: {failed}."] * bool(failed)
    say(" ".join(counts))
    if addition.tagged:
        tagged = counted(len(addition.tagged), "photo")
        say(f"Another program has named faces in {tagged}. `python -m app library import-tags` takes those names.")


def _list(store: Store, given: argparse.Namespace) -> None:
    with Roster(store).library() as library:
        entries = library.catalogue.entries()
    if given.json:
        print(json.dumps(list(map(_record, entries)), ensure_ascii=False))
    elif entries:
        print(table(("state", "date", "length", "tracks", "file"), list(map(_row, entries))))
        tags.explain_days(entry.dated_by for entry in entries)
        for entry in entries:
            if entry.problem:
                say(entry.problem)
        if to_do := [words for state, words in _TO_DO.items() if any(entry.state == state for entry in entries)]:
            say(" ".join([*to_do, "`python -m app library add` scans what is left."]))
    else:
        say("The library is empty. `python -m app library add PATH` scans videos, photos and folders.")


def _record(entry: Entry) -> dict[str, object]:
    date = entry.local_date and entry.local_date.isoformat(timespec="seconds")
    details = {"problem": entry.problem, "date": date, "duration": entry.duration, "tracks": entry.tracks}
    return {"file": str(entry.path), "state": entry.state, **details, "dated_by": entry.dated_by}


def _row(entry: Entry) -> tuple[object, ...]:
    date = tags.day(entry.local_date, entry.dated_by)
    length = "" if entry.duration is None else clock(entry.duration) if entry.duration else "photo"
    return entry.state, date, length, entry.tracks, entry.path


def _remove(store: Store, given: argparse.Namespace) -> None:
    with Roster(store).library() as library:
        library.remove(files := tags.listed_files(library, given.paths))
    say(f"Removed {counted(len(files), 'file')} from the library. The files themselves are untouched.")
