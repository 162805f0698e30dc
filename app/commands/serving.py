"""What `webcam` and `web` share: the page, and driving the loop until it ends or is told to."""

import argparse
import importlib.util
import os
import re
import signal
import stat
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager

from app.commands.console import say
from app.errors import FamiliarError
from app.outputs.output import Output
from app.runtime.loop import Loop
from app.web.token import VARIABLE, token_of


def web_address(text: str) -> tuple[str, int]:
    match = re.fullmatch(r"(?:\[?([^\[\]/]+?)\]?:)?([0-9]{1,5})", text.strip())
    if not match or int(match[2]) > 65535:
        raise argparse.ArgumentTypeError("write a port, or HOST:PORT, as in 8000 or 0.0.0.0:8000")
    return match[1] or "127.0.0.1", int(match[2])


def open_web(loop: Loop, host: str, port: int) -> Output:
    if not all(map(importlib.util.find_spec, ("fastapi", "uvicorn", "python_multipart"))):
        raise FamiliarError('The page needs the extra "web". In the project\'s folder, run: pip install ".[web]"')
    from app.web.server import WebServer

    server = WebServer(loop, host, port, token_of(loop.engine.store.folder))
    if os.environ.get(VARIABLE):
        say(f"The page is at {server.url} and asks for {VARIABLE}.")
    elif _others_can_read_messages():
        say(f"The page is at {server.url} and asks for the token that `familiar token` prints for this store.")
    else:
        say(f"The page is at {server.link}")
    return server


def _others_can_read_messages() -> bool:
    """As in a shared log file or the system's journal, and unlike a terminal or a pipe."""
    return bool(os.fstat(2).st_mode & stat.S_IROTH)


def drive(loop: Loop, opening: Iterator[Output]) -> None:
    """Whatever ends the run, the store is saved and every output gets the last events and is closed."""
    outputs: list[Output] = []

    def finish() -> None:
        last = loop.close()
        for output in outputs:
            output.write(last)

    with _stopped_by_signals(loop), ExitStack() as ending:
        try:
            for output in opening:
                ending.callback(output.close)
                outputs.append(output)
        finally:
            ending.callback(finish)
        for result in ending.enter_context(closing(loop.run())):
            for output in outputs:
                output.write(result)


@contextmanager
def _stopped_by_signals(loop: Loop) -> Iterator[None]:
    """The first Ctrl-C ends the run in good order, and a second does not wait for that."""

    def stop(*_: object) -> None:
        loop.stop()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    numbers = [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as under nohup
        numbers.append(signal.SIGHUP)
    before = {number: signal.signal(number, stop) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
