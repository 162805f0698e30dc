"""For tests that work with other processes."""

import subprocess
import time
from contextlib import contextmanager


def wait_for(condition, what="the condition", seconds=20):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, **{"stderr": subprocess.DEVNULL, **options}) as process:
        try:
            yield process
        finally:
            process.terminate()
