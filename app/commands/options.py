"""Options that several commands share, and what is made from them."""

import argparse
import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from app.commands.console import DownloadBar, say
from app.commands.parser import path as path
from app.errors import UsageError
from app.faces.model_files import ModelFinder
from app.faces.network import Network
from app.faces.networks import default_network, wanted_network
from app.faces.providers import PROVIDERS
from app.faces.reader import DETECTORS, FaceReader
from app.media.times import parse_time
from app.naming.settings import DEFAULTS, Settings
from app.people.roster import Roster
from app.store.database import FILE_NAME
from app.store.store import KEEP_HISTORY, KEEP_STRANGERS, Store, default_folder

T = TypeVar("T")
Action = Callable[[Store, argparse.Namespace], None]

_RETENTION = "keep_strangers", "keep_history"


def amount(text: str) -> float:
    """A finite number from 0 up."""
    if not 0 <= (number := float(text)) < math.inf:
        raise argparse.ArgumentTypeError(f"it must be 0 or more, not {text}")
    return number


def number(text: str) -> int:
    """A whole number from 1 up, as ids and counts are."""
    if not 0 < (whole := int(text)) < 2**53:
        raise argparse.ArgumentTypeError(f"it must be 1 or more, not {text}")
    return whole


def moment(text: str) -> float:
    return parse_time(text)


def whole_numbers(text: str, count: int, example: str) -> tuple[int, ...]:
    parts = re.split(r"\s*[,xX×]\s*", text.strip())
    if len(parts) != count or not all(part.isdecimal() for part in parts):
        raise argparse.ArgumentTypeError(f"write it as in {example}")
    return tuple(map(int, parts))


def add_store(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--store", type=path, metavar="DIR", help="the store's folder (default: your data folder)")


def store_folder(given: argparse.Namespace) -> Path:
    return Path(getattr(given, "store", None) or default_folder())


def new_network(given: argparse.Namespace) -> Network:
    """The network of a store that this command makes."""
    return announced(default_network(model_finder(given) if "models" in given else None))


def announced(network: Network) -> Network:
    """Tells the user of any limit on a network that they have chosen, before its file is downloaded."""
    if network.terms:
        say(f"You have chosen {network.title}. {network.terms}")
    return network


def open_store(given: argparse.Namespace) -> Store:
    """It is made if there is none."""
    return Store(store_folder(given), lambda: new_network(given))


def existing_store(given: argparse.Namespace) -> Store:
    """Where there is none, an empty one in memory, so that only adding something makes a folder."""
    folder = store_folder(given)
    to_remember = any(getattr(given, key, None) is not None for key in _RETENTION)
    if to_remember or folder.is_file() or (folder / FILE_NAME).exists():
        return open_store(given)
    # A command that reads no faces has no reason to download a network.
    return Store(None, (lambda: new_network(given)) if "detector" in given else wanted_network)


def store_network(given: argparse.Namespace) -> Network:
    """The network of the store, or of the one that would be made."""
    with existing_store(given) as store:
        return store.network


def add_retention(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("how long to keep (the store remembers these; 0 stores none)")
    group.add_argument("--keep-strangers", type=amount, metavar="DAYS", help=f"their faces (at first {KEEP_STRANGERS})")
    group.add_argument("--keep-history", type=amount, metavar="DAYS", help=f"visits (at first {KEEP_HISTORY})")


def set_retention(given: argparse.Namespace, store: Store) -> None:
    Roster(store).set_retention(given.keep_history, given.keep_strangers)


def unexpired(items: list[T], is_recent: Callable[[T], bool], what: str) -> list[T]:
    """A command that only reads deletes nothing, since the clock may be wrong. It only leaves the old ones out."""
    recent = list(filter(is_recent, items))
    if len(recent) < len(items):
        say(f"By this computer's clock, some {what} are too old to keep, and are left out: {len(items) - len(recent)}.")
    return recent


def add_models(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--models", type=path, metavar="DIR", help="look here first for the model files")


def model_finder(given: argparse.Namespace) -> ModelFinder:
    if given.models and not given.models.is_dir():
        raise UsageError(f"There is no folder {given.models}. Give --models the folder that holds the model files.")
    return ModelFinder(given.models, DownloadBar)


def add_reader(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--detector", choices=DETECTORS, help="default: yunet, or dlib if its file cannot be had")
    parser.add_argument("--provider", choices=PROVIDERS, type=str.lower, help="what runs the network (default: cpu)")
    add_models(parser)


def face_reader(given: argparse.Namespace, network: Network) -> FaceReader:
    return FaceReader.load(network, given.detector, model_finder(given), given.provider)


def add_strictness(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--strictness", type=float, metavar="S", help="0 to 1; higher names fewer (default: 0.5)")


def add_learner(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--learner", choices=DEFAULTS, default="graph", help="default: graph")
    parser.add_argument(
        "--centroids", type=int, metavar="K", help="how many learned views to keep (graph: 400, plain: 200)"
    )
    parser.add_argument("--sigma", type=float, help="the plain learner's kernel width")
    parser.add_argument("--gamma", type=float, help="the sink; higher leaves more faces unknown")
    add_strictness(parser)


def learner_settings(given: argparse.Namespace) -> Settings:
    names = "learner", "centroids", "sigma", "gamma", "strictness"
    try:
        return Settings(**{name: getattr(given, name) for name in names if name in given})
    except ValueError as error:
        raise UsageError(f"{str(error).capitalize()}. Change that option, or leave it out.") from None


def actions(parser: argparse.ArgumentParser) -> Callable[[str, Action, str], argparse.ArgumentParser]:
    """Gives a function that adds a subcommand. --store may come before or after its name."""
    add_store(parser)
    subcommands = parser.add_subparsers(required=True, metavar="ACTION")

    def add(name: str, action: Action, purpose: str) -> argparse.ArgumentParser:
        subparser: argparse.ArgumentParser = subcommands.add_parser(name, help=purpose, description=purpose)
        subparser.add_argument(
            "--store", type=path, metavar="DIR", default=argparse.SUPPRESS, help="the store's folder"
        )
        subparser.set_defaults(action=action)
        return subparser

    return add
