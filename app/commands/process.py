"""A command as a process of its own, which ends with the right status however it is stopped."""

import atexit
import os
import signal
import sys
from contextlib import suppress
from typing import NoReturn

from app.commands.main import INTERRUPTED, command_in, main

_RUN_UNTIL_STOPPED = "webcam", "web"


def run(*command: str) -> NoReturn:
    """With the process's arguments, after `command` if one is given."""
    arguments = [*command, *sys.argv[1:]]
    stop_is_the_end = command_in(arguments) in _RUN_UNTIL_STOPPED
    if stop_is_the_end:
        for number in signal.SIGINT, signal.SIGTERM:
            # The loop has handlers of its own. Before and after it nothing is unsaved, and an exception
            # raised inside an import could be swallowed, or come out as another.
            signal.signal(number, lambda *_: os._exit(0))
            atexit.register(signal.signal, number, signal.SIG_IGN)  # Shutting down, Python would drop that handler.
    status = main(arguments)
    if stop_is_the_end and status == INTERRUPTED:
        status = 0
    if (feed := sys.modules.get("app.media.sources.feed")) and feed.has_stuck_reader():
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(status)
    sys.exit(status)
