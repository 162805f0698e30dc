"""List the cameras, with the number to give to --source."""

import argparse

from app.commands.console import table
from app.errors import FamiliarError
from app.media.cameras import list_cameras, why_unavailable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(given: argparse.Namespace) -> None:
    cameras = list_cameras()
    if not cameras:
        raise FamiliarError(why_unavailable())
    rows = [(c.index, c.name, f"{c.size[0]}x{c.size[1]}" if c.size else c.problem) for c in cameras]
    print(table(("source", "camera", "picture"), rows))
