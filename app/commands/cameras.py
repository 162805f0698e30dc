"""List the cameras, with the number to give to --source."""

import argparse

from app.commands.console import table
from app.commands.cures import worded
from app.media.sources.cameras import list_cameras, why_unavailable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    pass


def run(given: argparse.Namespace) -> None:
    cameras = list_cameras()
    if not cameras:
        raise why_unavailable()
    rows = [(c.index, c.name, worded(c.problem) if c.problem else "x".join(map(str, c.size or ()))) for c in cameras]
    print(table(("source", "camera", "picture"), rows))
