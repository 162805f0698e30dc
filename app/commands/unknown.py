"""See and settle the groups of unknown faces that were seen."""

import argparse
import json
import time
from datetime import datetime

from app.commands import options
from app.commands.answering import tell
from app.commands.console import say, table
from app.commands.pictures import leave_picture
from app.errors import NotFoundError
from app.outputs.contact_sheet import contact_sheet
from app.outputs.history import local_time
from app.people.roster import Roster
from app.store.groups import Group
from app.store.store import CONTACT_SHEET, DAY, Store

MOST_ON_THE_SHEET = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = options.actions(parser)
    add("list", _list, "the groups, most useful first, and a sheet of their faces").add_argument(
        "--json", action="store_true"
    )
    name = add("name", _name, "say who a group is; its past visits get the name too")
    name.add_argument("group", type=int, metavar="ID")
    name.add_argument("name", metavar="NAME")
    others = "faces that show somebody else, counted from the left on the sheet"
    name.add_argument("--except", dest="but", nargs="+", default=(), type=int, metavar="N", help=others)
    add_yes(name)
    add("reject", _reject, "say that a group is not the person suggested").add_argument("group", type=int, metavar="ID")
    add("ignore", _ignore, "stop listing a group").add_argument("group", type=int, metavar="ID")


def add_yes(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--yes", action="store_true", help="even if the face looks nothing like that person's others")


def run(given: argparse.Namespace) -> None:
    with options.existing_store(given) as store:
        given.action(store, given)


def _list(store: Store, given: argparse.Namespace) -> None:
    roster = Roster(store)
    since = time.time() - roster.retention().keep_strangers * DAY
    groups = options.unexpired(roster.groups(), lambda group: group.pictured >= since, "groups")
    header = "id", "first_seen", "last_seen", "visits", "suggestion"
    rows = [(g.id, _when(g, g.first_seen), _when(g, g.last_seen), g.visits, g.suggestion) for g in groups]
    if given.json:
        print(json.dumps([dict(zip(header, row, strict=True)) for row in rows], ensure_ascii=False))
    elif groups and store.folder:
        print(table([title.replace("_", " ") for title in header], [(*row[:-1], row[-1] or "") for row in rows]))
        crops = {g.id: list(filter(None, map(roster.group_crop, g.faces))) for g in groups[:MOST_ON_THE_SHEET]}
        leave_picture(store.folder / CONTACT_SHEET, contact_sheet(crops), "their faces")
    else:
        say("No unknown face is waiting. They are gathered from cameras and streams, and from files with --save.")


def _when(group: Group, date: float | None) -> str:
    """Where history is not kept, only the day of the newest face is told."""
    return local_time(date or datetime.fromtimestamp(group.pictured).replace(hour=0, minute=0, second=0).timestamp())


def _name(store: Store, given: argparse.Namespace) -> None:
    roster = Roster(store)
    faces = dict(enumerate(roster.group(given.group).faces, start=1))
    if lost := set(given.but) - faces.keys():
        raise NotFoundError(f"Group {given.group} has no face {min(lost)}. Count from 1, left to right on the sheet.")
    tell(store, lambda: roster.name_group(given.group, given.name, but=[faces[n] for n in given.but], insist=given.yes))


def _reject(store: Store, given: argparse.Namespace) -> None:
    tell(store, lambda: Roster(store).reject_group(given.group))


def _ignore(store: Store, given: argparse.Namespace) -> None:
    say(Roster(store).ignore_group(given.group).sentence)
