"""What a stretch of work took. Only the standard library is used, as dlib's Python imports this too."""

import json
import sys
import time
from typing import Any


class Stopwatch:
    """Adds up the `with` blocks. CPU time is that of all threads."""

    def __init__(self) -> None:
        self.seconds = self.cpu = 0.0

    def __enter__(self) -> None:
        self._began = time.perf_counter(), time.process_time()

    def __exit__(self, *exception: object) -> None:
        self.seconds += time.perf_counter() - self._began[0]
        self.cpu += time.process_time() - self._began[1]

    def report(self, **figures: Any) -> None:
        """One line of JSON, for the process that started this one."""
        print(json.dumps({"seconds": self.seconds, "cpu": self.cpu, "megabytes": _peak_megabytes(), **figures}))


def _peak_megabytes() -> float | None:
    """Linux starts this count at the parent's size, so the parent must import nothing heavy."""
    if sys.platform == "win32":
        return None
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
