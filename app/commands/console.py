"""Messages, tables and progress bars. All but results go to standard error."""

import logging
import os
import sys
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TextIO

from app.commands.cures import worded
from app.errors import FamiliarError


def say(message: str) -> None:
    try:
        print(_harmless(message), file=sys.stderr, flush=True)
    except OSError:  # The work matters more than the messages, as after `2>&1 | head` or on a full disk.
        abandon(sys.stderr)


def agrees(question: str) -> bool:
    print(f"{_harmless(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def abandon(stream: TextIO) -> None:
    """Python would otherwise try what is buffered again at exit, and complain."""
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), stream.fileno())


class Messages(logging.Handler):
    """What the lower layers log. An error among the values gets the command line's cure."""

    def emit(self, record: logging.LogRecord) -> None:
        values = record.args if isinstance(record.args, tuple) else ()
        cured = tuple(worded(value) if isinstance(value, FamiliarError) else value for value in values)
        say(record.msg % cured if cured else record.getMessage())


def table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    """Plain columns, in which no cell is wrapped or cut."""
    from rich.cells import cell_len, set_cell_size

    lines = [[_harmless(str(cell)) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(set_cell_size, line, widths)).rstrip() for line in lines)


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number} {one if number == 1 else many or one + 's'}"


def clock(seconds: float) -> str:
    """As a video player shows a time: 12:34 or 1:02:03."""
    minutes, seconds = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


@contextmanager
def progress(title: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Gives a function that takes how much is done. Only a terminal gets a bar."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False, refresh_per_second=4) as bar:
        task = bar.add_task(escape(title), total=total)
        yield lambda done: bar.update(task, completed=done)


class DownloadBar:
    """A progress bar with the members that pooch drives."""

    def __init__(self, name: str) -> None:
        self.total = self._done = 0
        self._title, self._bar = f"Downloading {name}", ExitStack()

    def update(self, more: int) -> None:
        if not self._done:
            say(self._title)
            self._show = self._bar.enter_context(progress("", self.total or None))
        self._done += more
        self._show(self._done)

    def reset(self) -> None:
        """pooch calls this just before it fills the bar once more, and closes it."""

    def close(self) -> None:
        self._bar.close()


def _harmless(text: str) -> str:
    """A file's name may hold escape codes, which a terminal would obey."""
    return "".join("?" if letter != "\n" and unicodedata.category(letter) == "Cc" else letter for letter in text)
