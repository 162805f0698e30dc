"""The one check of every file that the user asks a command to write, and drafts that take its place once whole."""

import argparse
import os
import shutil
import signal
import stat
import sys
import tempfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

from filelock import FileLock

from app.commands.console import say
from app.commands.options import store_folder
from app.errors import FamiliarError, UsageError
from app.library.library import LIBRARY, Library
from app.store.database import FILE_NAME
from app.store.store import Store

_DRAFTS = ".familiar-"


def add_overwrite(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument("--overwrite", action="store_true", help="replace a file that exists, but never an original")


class Destinations:
    """An existing file stays unless --overwrite is given. An input, the store and the library's files always stay."""

    def __init__(self, given: argparse.Namespace, inputs: Iterable[Path | None] = ()) -> None:
        self._overwrite, self._store = given.overwrite, store_folder(given)
        self._reserved: dict[object, str] = {}  # what each file is, by its identity
        self.reserve([self._store / FILE_NAME, self._store / LIBRARY.file_name], "part of the store")
        self.reserve([*inputs, getattr(given, "config", None)], "being read")

    def reserve(self, paths: Iterable[Path | int | None], what: str) -> None:
        """A number is the descriptor of an open file."""
        self._reserved |= {_identity(path): what for path in paths if path is not None}

    def check(self, path: Path, endings: Collection[str] = (), *, renumber: bool = False) -> Path:
        """The file to write. With `renumber`, for a run that nobody watches start, a name in use becomes a free one."""
        if path == Path("-"):
            raise UsageError("This output needs a file, and cannot go to standard output. Give a file's name.")
        if what := self._reserved.get(_identity(path)):
            raise UsageError(f"{path} is {what}, and writing would destroy it. Choose another name.")
        if endings and path.suffix.lower() not in endings:
            raise UsageError(f"Cannot write that kind of file to {path}. End the name with: {', '.join(endings)}.")
        if renumber and not self._overwrite and os.path.isfile(path):  # noqa: PTH113  Path's own raises on long names.
            wanted, path = path, self._free_name(path)
            say(f"{wanted} exists, so this run writes {path}.")
        _check_writable(path)
        if path.is_file():
            if self._is_in_library(path):
                raise UsageError(f"{path} is in the library, and writing would destroy it. Choose another name.")
            if not self._overwrite:
                raise UsageError(f"{path} exists. Choose another name, or add --overwrite to replace it.")
        if path.is_file() or not path.exists():  # Any number of outputs may go to a device.
            self.reserve([path], "another output of this run")
        return path

    @contextmanager
    def draft(self, path: Path, endings: Collection[str] = ()) -> Iterator[Path]:
        """Checks `path`, and gives the file to write, which takes its place if all goes well. Enter it early."""
        target = self.check(path, endings).resolve()
        if target.exists() and not target.is_file():
            raise UsageError(f"{path} is a device or a pipe. Name a file.")
        with _stops_as_exceptions(), _drafting_folder(target.parent) as folder:
            draft = folder / path.name
            yield draft
            if target.exists() and not self._overwrite:
                other = draft.replace(self._free_name(target))
                raise FamiliarError(f"{path} was made by something else meanwhile, so the result is in {other}.")
            with suppress(OSError):  # There may be no earlier file, or a disk that knows no permissions.
                shutil.copymode(target, draft)
                if sys.platform != "win32":
                    os.chown(draft, -1, target.stat().st_gid)
            draft.replace(target)

    def _free_name(self, path: Path) -> Path:
        names = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
        return next(name for name in names if not os.path.lexists(name) and _identity(name) not in self._reserved)

    def _is_in_library(self, path: Path) -> bool:
        if not (self._store / LIBRARY.file_name).exists():
            return False
        with Store(self._store) as store, Library(store) as library:
            return _identity(path) in map(_identity, library.catalogue.paths())


def _identity(path: Path | int) -> object:
    """The same for two names of one file."""
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return os.path.normcase(os.path.realpath(str(path)))
    return status.st_dev, status.st_ino


def _check_writable(path: Path) -> None:
    try:
        if stat.S_ISDIR(path.stat().st_mode):
            raise FamiliarError(f"Cannot write {path}: it is a folder. Name a file.")
    except FileNotFoundError:
        if not path.parent.is_dir():
            raise FamiliarError(f"Cannot write {path}: there is no folder {path.parent}. Make it first.") from None
    except OSError as error:
        raise FamiliarError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise FamiliarError(f"Cannot write {path}: it or its folder is read-only. Choose another place.")


@contextmanager
def _drafting_folder(parent: Path) -> Iterator[Path]:
    """It holds a lock of its own name. The system frees that of a killed run, whose folder the next run clears."""
    for folder in parent.glob(f"{_DRAFTS}*"):
        with suppress(OSError, NotImplementedError):  # It is in use, or its disk knows no locks.
            if (folder / folder.name).exists():
                FileLock(folder / folder.name, timeout=0).acquire().lock.release()
                shutil.rmtree(folder)
    with tempfile.TemporaryDirectory(prefix=_DRAFTS, dir=parent) as name, ExitStack() as held:
        folder = Path(name)
        with suppress(OSError, NotImplementedError):
            held.enter_context(FileLock(folder / folder.name))
        yield folder


@contextmanager
def _stops_as_exceptions() -> Iterator[None]:
    """Lets `kill` and a closed terminal unwind the command as Ctrl-C does, so that its draft is removed."""
    with ExitStack() as restore:
        for number in signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM):
            if signal.getsignal(number) == signal.SIG_DFL:
                restore.callback(signal.signal, number, signal.signal(number, signal.default_int_handler))
        yield
