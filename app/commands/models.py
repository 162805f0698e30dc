"""Get the model files ahead of time, as for a machine that will be offline, or move the store to another network."""

import argparse
import sys
import time
from collections.abc import Callable
from functools import partial

from app.commands import options
from app.commands.console import counted, progress, say
from app.errors import UsageError
from app.faces.liveness import Liveness
from app.faces.model_files import ALL_FILES, LIVENESS_FILES, YUNET, ModelMissingError
from app.faces.networks import BY_NAME
from app.faces.reader import FaceReader
from app.people.reembedding import Move
from app.people.roster import Roster
from app.store.people import Example, Person
from app.store.store import Store

FACES_A_LINE = 200


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=["fetch", "use"])
    parser.add_argument("network", nargs="?", choices=BY_NAME, type=str.lower, help="for `use`")
    options.add_store(parser)
    options.add_reader(parser)


def run(given: argparse.Namespace) -> int:
    if (given.action == "use") != bool(given.network):
        raise UsageError(f"Write `models fetch`, or {' or '.join(f'`models use {name}`' for name in BY_NAME)}.")
    return _use(given) if given.network else _fetch(given)


def _fetch(given: argparse.Namespace) -> int:
    finder, found = options.model_finder(given), set()
    for file in ALL_FILES:
        try:
            print(finder.find(file), flush=True)
            found.add(file)
        except ModelMissingError as error:
            say(str(error))
    for network in BY_NAME.values():
        if {YUNET, network.model} <= found:
            FaceReader.load(network, "yunet", finder, given.provider)  # converts them, which would slow the first start
    if found.issuperset(LIVENESS_FILES):
        Liveness(finder)
    return int(len(found) < len(ALL_FILES))


def _use(given: argparse.Namespace) -> int:
    reader = options.face_reader(given, network := options.announced(BY_NAME[given.network]))
    with Store(options.store_folder(given), lambda: network) as store:
        if (roster := Roster(store)).network is network:
            say(f"The store in {roster.folder} is on {network.title}.")
            return 0
        say(f"Moving the store in {roster.folder} to {network.title}. Nothing changes until every face is done.")
        with progress("Embedding", 1) as show:
            moved = roster.move_to(reader, partial(_show_progress, show))
        say(f"The store is on {network.title}, with {counted(moved.carried, 'face')} embedded again.")
        _tell_losses(moved, roster.people())
        with roster.library() as library:
            if outdated := library.outdated():
                say(f"The library must scan {counted(outdated, 'file')} again: run `python -m app library add`.")
    return 0


def _show_progress(show: Callable[[float], None], done: int, total: int) -> None:
    show(done / total)
    if done % FACES_A_LINE == 0 and not sys.stderr.isatty():  # A log gets no bar, and a move may take minutes.
        say(f"Embedded {done} of {counted(total, 'face')}.")


def _tell_losses(moved: Move, people: list[Person]) -> None:
    def described(example: Example) -> str:
        name, day = moved.names[example.person], time.strftime("%Y-%m-%d", time.localtime(example.view.date))
        return f'the answer "not {name}" of {day}' if example.veto else f"{name}'s reference of {day}"

    for example in moved.lost_examples:
        say(f"Not carried: {described(example)}. Its picture is damaged, or no face is found in it.")
    for person in sorted({each.person for each in moved.lost_examples} - {p.id for p in people if p.references}):
        say(f"{moved.names[person]} has no reference left, and will not be named. Enrol a photo of them.")
    for example in moved.poor_references:
        say(f"Kept, but too poor for this network: {described(example)}. Enrol a better photo, and remove that one.")
    for number, thing, why in (
        (moved.lost_unknown_faces, "unknown face", "Their pictures are damaged, or no face is found in them."),
        (moved.lost_learned_views, "learned view", "They are damaged, or too poor for this network."),
        (moved.lost_removals, "removed view", "No picture was kept of those, so they may be learned again."),
    ):
        if number:
            say(f"Not carried: {counted(number, thing)}. {why}")
