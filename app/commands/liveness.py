"""--liveness: the sources in which pictures of faces are told from people."""

import argparse
from collections.abc import Callable, Sequence
from typing import Any

from app.commands import options
from app.commands.console import say
from app.commands.sources import share_out
from app.errors import UsageError
from app.faces.liveness import Liveness
from app.faces.model_files import ModelMissingError
from app.media.source import Source
from app.visits.results import Result

FIRST_PICTURE = "That face looks like a photo or a screen, so it gets no name. --no-liveness turns this check off."


class _Choose(argparse._AppendAction):
    """Adds the source's name, or None for all, and whether it is to be checked."""

    def __call__(self, parser: Any, given: argparse.Namespace, name: Any, flag: str | None = None) -> None:
        super().__call__(parser, given, (name and name.removesuffix("=").strip(), flag == "--liveness"))


def add_option(group: "argparse._ActionsContainer") -> None:
    purpose = "give no name to a photo or a screen (default: for cameras and streams)"
    group.add_argument("--liveness", "--no-liveness", action=_Choose, nargs="?", metavar="NAME=", help=purpose)


def chosen_sources(given: argparse.Namespace, sources: list[Source]) -> dict[Source, bool]:
    """The user's choice for each source that they made one for."""
    chosen = dict(given.liveness or ())
    if not sources and any(chosen.values()):
        raise UsageError("--liveness needs a --source. Frigate's snapshots are photos, and are not checked.")
    return share_out("liveness", list(chosen.items()), sources)


def load(given: argparse.Namespace, sources: Sequence[Source], chosen: dict[Source, bool]) -> dict[str, Liveness]:
    """The check for each source that gets one, by name."""
    checked = [source.name for source in sources if chosen.get(source, not (source.is_file or given.demo))]
    insist = any(chosen.values())
    try:
        return dict.fromkeys(checked, Liveness(options.model_finder(given), insist=insist)) if checked else {}
    except ModelMissingError:
        if insist:
            raise
        say(
            "A photo held up will get a name, as the check's files are missing. `python -m app models fetch` gets them."
        )
        return {}


class FirstPicture:
    """An output that explains the first picture of a run, since many people try the app with a photo."""

    def __init__(self, tell: Callable[[str], None]) -> None:
        self._tell, self._told = tell, False

    def write(self, result: Result) -> None:
        if not self._told and any(face.reason == "picture" for face in result.sightings):
            self._told = True
            self._tell(FIRST_PICTURE)

    def close(self) -> None:
        """It holds nothing."""
