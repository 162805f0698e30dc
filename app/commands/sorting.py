"""The actions of `library` that sort its faces: listing them, and naming, merging or ignoring many at once."""

import argparse
import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import islice

from app.commands import options
from app.commands.answering import tell
from app.commands.console import clock, say, table
from app.commands.pictures import leave_picture
from app.commands.unknown import MOST_ON_THE_SHEET, add_yes
from app.errors import NotFoundError
from app.faces.geometry import Rect
from app.library.library import Library
from app.library.marking import mark
from app.library.moments import Moment, Query
from app.outputs.contact_sheet import contact_sheet
from app.outputs.moments import moment_record
from app.people.library_answers import GRID
from app.people.roster import Roster
from app.store.store import CONTACT_SHEET, Store

FACES_IN_A_ROW = 8  # of the contact sheet


def add_actions(add_action: Callable[[str, options.Action, str], argparse.ArgumentParser]) -> None:
    def add(name: str, action: options.Action, purpose: str, ids: str | None = None) -> argparse.ArgumentParser:
        parser = add_action(name, action, purpose)
        if ids:
            parser.add_argument("ids", nargs="+", type=options.number, metavar=ids)
        return parser

    groups = add("groups", _groups, "the groups of unknown faces, the most seen first, and a sheet of their faces")
    name = add("name", _name, "say who one or more groups are", "GROUP")
    suggestions = add("suggestions", _suggestions, "the unnamed moments likeliest to be somebody, and a sheet of them")
    suggestions.add_argument("name", metavar="NAME")
    confirm = add("confirm", _confirm, "say who is in one or more moments", "MOMENT")
    add("reject", _reject, "say that moments are not the person named or suggested", "MOMENT")
    add("merge", _merge, "make several groups one, with no name yet", "GROUP")
    ignore = add("ignore", _ignore, "leave groups or moments out of every list and question", "ID")
    ignore.add_argument("--moments", action="store_true", help="the ids are those of moments, and not of groups")
    ignore.add_argument("--not-a-face", action="store_true", help="they show no face")
    ignored = add("ignored", _ignored, "the ignored moments, and a sheet of their faces")
    add("restore", _restore, "bring ignored moments back", "MOMENT")
    marking = add("mark", _mark, "add a face that was missed in a photo")
    marking.add_argument("photo", type=options.path, metavar="PHOTO")
    box = partial(options.whole_numbers, count=4, example="270,64,52,68")
    marking.add_argument("box", type=box, metavar="X,Y,WIDTH,HEIGHT", help="in pixels of the upright photo")
    options.add_reader(marking)
    for parser in name, confirm:
        parser.add_argument("name", metavar="NAME")
        add_yes(parser)
    for parser in name, confirm, ignore:
        others = "moments that show somebody else"
        parser.add_argument(
            "--except", dest="but", nargs="+", default=(), type=options.number, metavar="ID", help=others
        )
    for parser in groups, suggestions, ignored:
        parser.add_argument("--json", action="store_true", help="print a JSON list")


def _with_library(action: Callable[[Library, argparse.Namespace], None]) -> options.Action:
    def run(store: Store, given: argparse.Namespace) -> None:
        with Roster(store).library() as library:
            action(library, given)

    return run


@_with_library
def _groups(library: Library, given: argparse.Namespace) -> None:
    found: dict[int, list[Moment]] = defaultdict(list)
    for moment in library.find(Query(unknown=True)):
        if moment.group is not None:
            found[moment.group].append(moment)
    groups = dict(sorted(found.items(), key=lambda group: -len(group[1])))
    if given.json:
        records = [{"group": group, "moments": list(map(moment_record, seen))} for group, seen in groups.items()]
        print(json.dumps(records, ensure_ascii=False))
    elif groups:
        rows = [(group, len(seen), len({m.file for m in seen}), *_where(seen[0])) for group, seen in groups.items()]
        print(table(("group", "moments", "files", "first at", "in"), rows))
        _leave_sheet(library, groups)
    else:
        say("The library has no unknown faces.")


@_with_library
def _suggestions(library: Library, given: argparse.Namespace) -> None:
    grid = library.suggestions(library.store.people.named(given.name))[:GRID]
    _list(library, library.moments(grid), given, f"No unnamed face is much like {given.name}.")


@_with_library
def _ignored(library: Library, given: argparse.Namespace) -> None:
    _list(library, library.find(Query(ignored=True)), given, "No face is ignored.")


def _list(library: Library, moments: Sequence[Moment], given: argparse.Namespace, if_none: str) -> None:
    if given.json:
        print(json.dumps(list(map(moment_record, moments)), ensure_ascii=False))
    elif moments:
        print(table(("moment", "at", "in"), [(moment.id, *_where(moment)) for moment in moments]))
        _leave_sheet(library, {moment.id: [moment] for moment in moments})
    else:
        say(if_none)


def _where(moment: Moment) -> tuple[object, ...]:
    return "" if moment.is_photo else clock(moment.start), moment.file


def _leave_sheet(library: Library, rows: Mapping[int, Sequence[Moment]]) -> None:
    """A long row is sampled from end to end, since a wrong face may be anywhere in it."""
    crops = {
        number: [crop for each in seen[:: -(-len(seen) // FACES_IN_A_ROW)] if (crop := library.tracks.crop(each.id))]
        for number, seen in islice(rows.items(), MOST_ON_THE_SHEET)
    }
    if folder := library.store.folder:
        leave_picture(folder / CONTACT_SHEET, contact_sheet(crops), "their faces")


def _name(store: Store, given: argparse.Namespace) -> None:
    tell(store, lambda: Roster(store).name_library_group(given.ids, given.name, but=given.but, insist=given.yes))


def _confirm(store: Store, given: argparse.Namespace) -> None:
    tell(store, lambda: Roster(store).name_moment(given.ids, given.name, but=given.but, insist=given.yes))


def _reject(store: Store, given: argparse.Namespace) -> None:
    tell(store, lambda: Roster(store).reject_moment(given.ids))


def _merge(store: Store, given: argparse.Namespace) -> None:
    say(Roster(store).sort_library("join", groups=given.ids).sentence)


def _ignore(store: Store, given: argparse.Namespace) -> None:
    chosen = {"moments" if given.moments else "groups": given.ids}
    tell(store, lambda: Roster(store).sort_library("no-face" if given.not_a_face else "hide", **chosen, but=given.but))


def _restore(store: Store, given: argparse.Namespace) -> None:
    tell(store, lambda: Roster(store).sort_library("restore", moments=given.ids))


@_with_library
def _mark(library: Library, given: argparse.Namespace) -> None:
    if (recording := library.catalogue.recording_at(given.photo.resolve())) is None:
        raise NotFoundError(f"{given.photo} is not in the library. Add it first.")
    moment = mark(library, options.face_reader(given, library.store.network), recording, Rect(*given.box))
    say(f"That is moment {moment}. `library confirm {moment} NAME` names it.")
