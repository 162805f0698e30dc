"""See and change who is enrolled. A running app follows within a second."""

import argparse
import json
import sys
from functools import cache, partial

from app.commands import options
from app.commands.console import agrees, counted, say, table
from app.commands.destinations import Destinations, add_overwrite
from app.commands.pictures import leave_picture
from app.commands.unknown import MOST_ON_THE_SHEET
from app.errors import FamiliarError
from app.outputs.contact_sheet import contact_sheet
from app.people.forgetting import Erasure
from app.people.roster import Roster
from app.store.names import clean_name
from app.store.store import NUMBERED_FACES, Store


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
    forget.add_argument("--yes", action="store_true", help="do not ask, and erase only what has the name")
    options.add_reader(forget)
    reset = add("reset-learning", _reset, "go back to the references, for one person or for all")
    reset.add_argument("name", nargs="?", metavar="NAME")
    export = add("export", _export, "write everything to one archive")
    export.add_argument("file", type=options.path, metavar="FILE")
    add_overwrite(export)
    importing = add("import", _import, "add all that an archive holds")
    importing.add_argument("file", type=options.path, metavar="FILE")
    importing.add_argument("--yes", action="store_true", help="make namesakes one even if they look nothing alike")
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
    roster, load_reader = Roster(store), cache(partial(options.face_reader, given))
    erasure = roster.forgetting(person := roster.named(given.name), load_reader)
    picked = [] if given.yes else _pick(roster, erasure)
    erasure = erasure.including(picked)
    if not (given.yes or agrees(f"{erasure.sentence} Go on?")):
        store.discard_pictures()
        raise FamiliarError("Nothing was erased. Answer y, or add --yes.")
    roster.forget(person, picked, load_reader)
    say(erasure.outcome)


def _pick(roster: Roster, erasure: Erasure) -> list[str]:
    """Shows the groups that may be the person, a sheet at a time. Returns the keys of those that the user picks."""
    numbered, picked = list(enumerate(erasure.lookalikes, start=1)), []
    for first in range(0, len(numbered), MOST_ON_THE_SHEET):
        shown = dict(numbered[first : first + MOST_ON_THE_SHEET])
        say(f"These groups have no name, and may be {erasure.name}:")
        say(table(("number", "holds"), [(number, each.description) for number, each in shown.items()]))
        if roster.folder:
            sheet = contact_sheet({number: roster.lookalike_crops(each) for number, each in shown.items()})
            leave_picture(roster.folder / NUMBERED_FACES, sheet, "their faces")
        say("Type the numbers of those to erase too, or `all`. Enter alone erases none of them.")
        keys = {str(number): each.key for number, each in shown.items()}
        typed = sys.stdin.readline().lower().replace(",", " ").split()
        if wrong := [word for word in typed if word not in (*keys, "all")]:
            raise FamiliarError(f"{wrong[0]} is not one of those numbers. Nothing was erased.")
        picked += [key for number, key in keys.items() if number in typed or "all" in typed]
    return picked


def _reset(store: Store, given: argparse.Namespace) -> None:
    roster = Roster(store)
    roster.reset_learning(None if given.name is None else roster.named(given.name))
    say("Back to the references.")


def _export(store: Store, given: argparse.Namespace) -> None:
    if store.folder is None:
        raise FamiliarError(f"There is no store in {options.store_folder(given)}. Give its folder with --store.")
    with Destinations(given).draft(given.file) as draft:
        Roster(store).export(draft)
    say(f"Exported {counted(len(Roster(store).names()), 'person', 'people')} to {given.file}. It holds their faces.")


def _import(store: Store, given: argparse.Namespace) -> None:
    reader = cache(lambda: options.face_reader(given, store.network))  # Only an export from another network needs it.
    people = Roster(store).import_(given.file, convert=lambda view: reader().read_again(view), insist=given.yes)
    say(f"Imported {counted(people, 'person', 'people')}.")
