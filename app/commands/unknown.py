"""See and settle the groups of unknown faces that were seen."""

import argparse
import json
from pathlib import Path

from app.commands import options
from app.commands.console import say, table
from app.media.photos import encode_jpeg
from app.outputs.contact_sheet import contact_sheet
from app.outputs.history import local_time
from app.people.roster import Roster
from app.store.groups import Group
from app.store.store import CONTACT_SHEET, Store

MOST_ON_THE_SHEET = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = options.actions(parser)
    add("list", _list, "the groups, most useful first, and a sheet of their faces").add_argument(
        "--json", action="store_true"
    )
    name = add("name", _name, "say who a group is; its past visits get the name too")
    name.add_argument("group", type=int, metavar="ID")
    name.add_argument("name", metavar="NAME")
    add("reject", _reject, "say that a group is not the person suggested").add_argument("group", type=int, metavar="ID")
    add("ignore", _ignore, "stop listing a group").add_argument("group", type=int, metavar="ID")


def run(given: argparse.Namespace) -> None:
    with options.existing_store(given) as store:
        options.expire(store)
        given.action(store, given)


def _list(store: Store, given: argparse.Namespace) -> None:
    groups = store.groups.waiting()
    header = "id", "first_seen", "last_seen", "visits", "suggestion"
    rows = [(g.id, local_time(g.first_seen), local_time(g.last_seen), g.visits, g.suggestion) for g in groups]
    if given.json:
        print(json.dumps([dict(zip(header, row, strict=True)) for row in rows], ensure_ascii=False))
    elif groups and store.folder:
        print(table([title.replace("_", " ") for title in header], [(*row[:-1], row[-1] or "") for row in rows]))
        _write_sheet(store, groups[:MOST_ON_THE_SHEET], store.folder / CONTACT_SHEET)
    else:
        say("No unknown face is waiting. They are gathered from cameras and streams, and from files with --save.")


def _write_sheet(store: Store, groups: list[Group], sheet: Path) -> None:
    crops = {group.id: [crop for crop in map(store.groups.crop, group.faces) if crop] for group in groups}
    try:
        sheet.touch(mode=0o600)
        sheet.write_bytes(encode_jpeg(contact_sheet(crops)))
    except OSError as error:
        say(f"Cannot write their faces to {sheet}: {error.strerror}. Free some space, or check its permissions.")
    else:
        say(f"Their faces are in {sheet}")


def _name(store: Store, given: argparse.Namespace) -> None:
    say(Roster(store).name_group(given.group, given.name).sentence)


def _reject(store: Store, given: argparse.Namespace) -> None:
    say(Roster(store).reject_group(given.group).sentence)


def _ignore(store: Store, given: argparse.Namespace) -> None:
    say(Roster(store).ignore_group(given.group).sentence)
