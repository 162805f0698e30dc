"""Print who was seen where and when, as CSV, oldest first."""

import argparse
import math
import sys
import time

from app.commands import options
from app.outputs.history import write_history
from app.people.roster import Roster
from app.store.store import DAY


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--days", type=options.amount, default=math.inf, help="only the last so many")
    options.add_store(parser)
    options.add_retention(parser)


def run(given: argparse.Namespace) -> None:
    with options.existing_store(given) as store:
        options.set_retention(given, store)
        roster, now = Roster(store), time.time()
        visits, since = roster.visits(since=now - given.days * DAY), now - roster.retention().keep_history * DAY
        write_history(sys.stdout, reversed(options.unexpired(visits, lambda visit: visit.end >= since, "visits")))
