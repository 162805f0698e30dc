"""Get the model files ahead of time, as for a machine that will be offline."""

import argparse

from app.commands import options
from app.commands.console import say
from app.faces.model_files import ALL_FILES, ModelMissingError
from app.faces.networks import BY_NAME
from app.faces.reader import FaceReader


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("action", choices=["fetch"])
    options.add_models(parser)


def run(given: argparse.Namespace) -> int:
    finder, missing = options.model_finder(given), False
    for file in ALL_FILES:
        try:
            print(finder.find(file), flush=True)
        except ModelMissingError as error:
            say(str(error))
            missing = True
    if not missing:
        for network in BY_NAME.values():
            FaceReader.load(network, "yunet", finder)  # converts them, which would otherwise slow the first start
    return int(missing)
