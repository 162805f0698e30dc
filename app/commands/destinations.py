"""Refusing, before anything is written, an output that would destroy an input or another output."""

import argparse
import os
from pathlib import Path

from app.commands.options import store_folder
from app.errors import UsageError
from app.library.library import LIBRARY
from app.media.source import Source
from app.store.database import FILE_NAME


def check_destinations(given: argparse.Namespace, sources: list[Source]) -> dict[str, dict[Source, Path]]:
    """Returns each source's file, for those of --output and --record that were given."""
    videos = {}
    for option in "output", "record":
        if getattr(given, option):
            from app.outputs.videos import video_paths

            videos[option] = video_paths(getattr(given, option), sources)
    taken = {_identity(source.path): "the video being read" for source in sources if source.path}
    if "-" in (given.source or ()):
        taken[os.fstat(0).st_dev, os.fstat(0).st_ino] = "the video being read"
    taken[_identity(store_folder(given) / FILE_NAME)] = "the store"
    taken[_identity(store_folder(given) / LIBRARY.file_name)] = "the store's library"
    if given.config:
        taken[_identity(given.config)] = "the file of --config"
    wanted = [(option, path) for option, paths in videos.items() for path in paths.values()]
    for option, path in [*wanted, ("jsonl", given.jsonl), ("visits", given.visits)]:
        if path == Path("-") and option != "jsonl":
            raise UsageError(f"--{option} needs a file. Only --jsonl writes to standard output.")
        if path and path != Path("-") and (path.is_file() or not path.exists()):
            if (identity := _identity(path)) in taken:
                raise UsageError(f"--{option} {path} is {taken[identity]}, and would destroy it. Choose another name.")
            taken[identity] = f"also the file of --{option}"
    return videos


def _identity(path: Path) -> object:
    """The same for two names of one file."""
    return (path.stat().st_dev, path.stat().st_ino) if path.exists() else os.path.normcase(os.path.realpath(path))
