"""The actions of `library` that set dates, and that exchange names with other photo programs."""

import argparse
from collections.abc import Callable, Iterable
from datetime import datetime
from itertools import chain
from pathlib import Path

from app.commands import options
from app.commands.console import counted, say
from app.errors import FamiliarError, UsageError
from app.library.dates import DatedBy
from app.library.face_tags import Exchange
from app.library.library import Library
from app.library.periods import typed_date
from app.people.library_answers import answer
from app.store.store import Store


def add_actions(add: Callable[[str, options.Action, str], argparse.ArgumentParser]) -> None:
    dating = add("date", _date, "say when files, or all those in a folder, were shot")
    dating.add_argument("date", metavar="DATE", help="1987, 1987-06, 1987-06-21, 1987-06-21T15:30 or auto")
    dating.add_argument("paths", nargs="+", type=options.path, metavar="PATH")
    for parser in (
        add("import-tags", _import, "take the names that other programs have given to faces"),
        add("export-tags", _export, "write the sure names to XMP sidecars, for other programs"),
    ):
        parser.add_argument("paths", nargs="*", type=options.path, metavar="PATH", help="default: all the listed files")


def day(date: datetime | None, dated_by: DatedBy | None) -> str:
    return f"{date:%Y-%m-%d}{'?' * (dated_by == 'file')}" if date else ""


def explain_days(dated_by: Iterable[DatedBy | None]) -> None:
    if "file" in dated_by:
        say("A date with ? is only the file's last change. `python -m app library date DATE PATH` sets the true one.")


def listed_files(library: Library, paths: list[Path]) -> set[Path]:
    """Those that are these paths or lie in them. With no path, all."""
    # A link in a folder is listed under its own name, and one that was added by itself under its target's.
    spellings = {path: (path.resolve(), path.parent.resolve() / path.name) for path in paths}
    found = library.files_under(chain(*spellings.values()))
    if unlisted := [path for path, roots in spellings.items() if not any(found[root] for root in roots)]:
        raise FamiliarError(f"{unlisted[0]} is not in the library. Nothing was changed. `library list` shows what is.")
    if not (files := set(chain(*found.values()) if paths else library.catalogue.paths())):
        raise UsageError("The library is empty. `python -m app library add PATH` scans videos, photos and folders.")
    return files


def _date(store: Store, given: argparse.Namespace) -> None:
    date = None if given.date == "auto" else typed_date(given.date)
    with Library(store) as library:
        files = counted(library.set_date(listed_files(library, given.paths), date), "file")
    said = f"Dated {files} {date:%Y-%m-%d %H:%M}." if date else f"Took your date off {files}."
    say(f"{said} The files themselves are untouched.")


def _import(store: Store, given: argparse.Namespace) -> None:
    with Library(store) as library:
        exchange = Exchange(library, listed_files(library, given.paths))
        if named := exchange.named_tracks():
            answer(library, named)
    faces = counted(sum(map(len, named.values())), "face")
    _tell(exchange, f"Named {faces}. `python -m app undo` takes that back." if named else "No new name was found.")


def _export(store: Store, given: argparse.Namespace) -> None:
    with Library(store) as library:
        exchange = Exchange(library, listed_files(library, given.paths))
        _tell(exchange, f"Wrote {counted(exchange.write_sidecars(), 'sidecar')}.")
    if exchange.problems:
        raise FamiliarError(f"{counted(len(exchange.problems), 'sidecar')} could not be written.")


def _tell(exchange: Exchange, outcome: str) -> None:
    for problem in exchange.problems:
        say(problem)
    counts = {
        "Faces that you have answered for already": exchange.answered,
        "Tags that lie on no face, or contradict each other": exchange.astray,
        "Files that are missing, changed or not scanned": exchange.passed_over,
    }
    say(" ".join([outcome, *(f"{words}: {count}." for words, count in counts.items() if count)]))
