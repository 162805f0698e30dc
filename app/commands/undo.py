"""Take back the last answer, wherever it was made. Run it again for the one before."""

import argparse

from app.commands import options
from app.commands.answering import tell
from app.people.roster import Roster


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_store(parser)


def run(given: argparse.Namespace) -> None:
    with options.existing_store(given) as store:
        tell(store, Roster(store).undo)
