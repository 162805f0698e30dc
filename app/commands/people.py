"""See and change who is enrolled. A running app follows within a second."""

import argparse
import json
import zipfile
from functools import cache
from pathlib import Path

from app.commands import options
from app.commands.console import agrees, counted, say, table
from app.errors import FamiliarError, UsageError
from app.people.roster import Roster
from app.store.names import clean_name
from app.store.store import Store


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = options.actions(parser)
    add("list", _list, "everybody, with their number of references").add_argument("--json", action="store_true")
    rename = add("rename", _rename, "change a name")
    rename.add_argument("name", metavar="OLD")
    rename.add_argument("new", metavar="NEW")
    merge = add("merge", _merge, "make two people one")
    merge.add_argument("name", metavar="NAME")
    merge.add_argument("into", metavar="INTO", help="the name that stays")
    forget = add("forget", _forget, "erase a person, their visits and all that was learned of them")
    forget.add_argument("name", metavar="NAME")
    forget.add_argument("--yes", action="store_true", help="do not ask first")
    reset = add("reset-learning", _reset, "go back to the references, for one person or for all")
    reset.add_argument("name", nargs="?", metavar="NAME")
    add("export", _export, "write everything to one archive").add_argument("file", type=options.path, metavar="FILE")
    importing = add("import", _import, "add all that an archive holds")
    importing.add_argument("file", type=options.path, metavar="FILE")
    options.add_reader(importing)


def run(given: argparse.Namespace) -> None:
    with options.open_store(given) if given.action is _import else options.existing_store(given) as store:
        given.action(store, given)


def _list(store: Store, given: argparse.Namespace) -> None:
    people = Roster(store).people()
    if given.json:
        print(
            json.dumps([{"id": p.id, "name": p.name, "references": p.references} for p in people], ensure_ascii=False)
        )
    elif people:
        print(table(("name", "references"), [(person.name, person.references) for person in people]))
    else:
        say(f"Nobody is enrolled in {options.store_folder(given)}. Run `python -m app.enroll NAME PHOTO`.")


def _rename(store: Store, given: argparse.Namespace) -> None:
    roster = Roster(store)
    roster.rename(roster.named(given.name), given.new)
    say(f"{clean_name(given.name)} is now {clean_name(given.new)}.")


def _merge(store: Store, given: argparse.Namespace) -> None:
    roster = Roster(store)
    say(roster.merge(roster.named(given.name), roster.named(given.into)).sentence)


def _forget(store: Store, given: argparse.Namespace) -> None:
    roster = Roster(store)
    erasure = roster.forgetting(person := roster.named(given.name))
    if not (given.yes or agrees(f"{erasure.sentence} Go on?")):
        raise FamiliarError("Nothing was erased. Answer y, or add --yes.")
    roster.forget(person)
    say(f"{erasure.name} is forgotten.")


def _reset(store: Store, given: argparse.Namespace) -> None:
    roster = Roster(store)
    roster.reset_learning(None if given.name is None else roster.named(given.name))
    say("Back to the references.")


def _export(store: Store, given: argparse.Namespace) -> None:
    if store.folder is None:
        raise FamiliarError(f"There is no store in {options.store_folder(given)}. Give its folder with --store.")
    if not _is_replaceable(given.file):
        raise UsageError(f"{given.file} exists, and is no earlier export. Choose another name.")
    Roster(store).export(given.file)
    say(f"Exported {counted(len(Roster(store).names()), 'person', 'people')} to {given.file}. It holds their faces.")


def _is_replaceable(path: Path) -> bool:
    return not path.exists() or (path.is_file() and (not path.stat().st_size or zipfile.is_zipfile(path)))


def _import(store: Store, given: argparse.Namespace) -> None:
    reader = cache(lambda: options.face_reader(given, store.network))  # Only an export from another network needs it.
    people = Roster(store).import_(given.file, convert=lambda view: reader().read_again(view))
    say(f"Imported {counted(people, 'person', 'people')}.")
