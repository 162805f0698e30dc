"""Scanning on every core, in processes of their own: the tracker holds Python's lock for much of its time."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from ctypes import c_bool, c_double
from functools import cache
from typing import TypeAlias

from app.faces.reader import FaceReader
from app.library.catalogue import Part
from app.library.scanning import Scan, scan

Progress: TypeAlias = Callable[[float], None]  # takes the share that is done

# In seconds of video, for the progress alone.
PHOTO_EFFORT, BYTES_A_SECOND = 3, 10**6


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def scan_all(
    parts: Sequence[Part], load_reader: Callable[[], FaceReader], processes: int, progress: Progress
) -> Iterator[tuple[Part, Scan]]:
    """Each part as it is finished. `load_reader` is sent to the processes. A file that crashes one stops no other."""
    waiting, total, done = deque(parts), sum(map(_effort, parts)), 0.0
    suspects: deque[Part] = deque()
    while waiting or suspects:
        alone = bool(suspects)
        pool = _Pool(load_reader, 1 if alone else min(processes, len(waiting)))
        for finished, under_way in pool.run(suspects or waiting):
            for part, found in finished:
                if found is None and not alone:
                    suspects.append(part)
                else:
                    done += _effort(part)
                    yield part, found or Scan(None, problem=f"Reading {part.path} crashed, or took all the memory.")
            progress((done + under_way) / total)


def _effort(part: Part) -> float:
    if part.duration is None:
        return 1 + part.stamp.size / BYTES_A_SECOND
    return part.duration / part.count or PHOTO_EFFORT


class _Pool:
    """It lasts until its parts are scanned, or one of its processes dies."""

    def __init__(self, load_reader: Callable[[], FaceReader], processes: int) -> None:
        context = multiprocessing.get_context("spawn")
        self._stopped = context.RawValue(c_bool)
        # How much is scanned of each part that has been handed over. Some wait, so that no process has to.
        self._seconds = [context.RawValue(c_double) for _ in range(2 * processes - 1)]
        self._load_reader = load_reader
        self._executor = ProcessPoolExecutor(processes, context, _begin, (load_reader, self._stopped, self._seconds))

    def run(self, waiting: deque[Part]) -> Iterator[tuple[list[tuple[Part, Scan | None]], float]]:
        """Now and then, the parts just finished, with None where a process died, and the effort spent on the rest."""
        running: dict[Future[Scan], tuple[Part, int]] = {}
        free = list(range(len(self._seconds)))
        try:
            for _ in free:
                self._executor.submit(int)  # They start up while the models are fetched, which is done once, here.
            self._load_reader()
            broken = False
            while running or (waiting and not broken):
                while waiting and free and not broken:
                    part, slot = waiting.popleft(), free.pop()
                    self._seconds[slot].value = 0
                    running[self._submit(part, slot)] = part, slot
                finished = []
                for future in wait(running, 0.25, FIRST_COMPLETED).done:
                    part, slot = running.pop(future)
                    died = isinstance(future.exception(), BrokenProcessPool)
                    finished.append((part, None if died else future.result()))
                    free.append(slot)
                    broken |= died
                yield finished, sum(min(self._seconds[slot].value, _effort(part)) for part, slot in running.values())
        finally:
            self._stopped.value = True
            self._executor.shutdown(cancel_futures=True)

    def _submit(self, part: Part, slot: int) -> Future[Scan]:
        try:
            return self._executor.submit(_scan, part, slot)
        except BrokenProcessPool as error:
            failed: Future[Scan] = Future()
            failed.set_exception(error)
            return failed


class _Worker:
    """What one process knows."""

    load_reader: Callable[[], FaceReader]
    stopped: c_bool
    seconds: list[c_double]


_worker = _Worker()


def _begin(load_reader: Callable[[], FaceReader], stopped: c_bool, seconds: list[c_double]) -> None:
    _worker.load_reader, _worker.stopped, _worker.seconds = cache(load_reader), stopped, seconds
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches every process, and is the parent's to answer.
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _scan(part: Part, slot: int) -> Scan:
    def reached(time: float) -> None:
        if _worker.stopped.value:
            raise KeyboardInterrupt
        _worker.seconds[slot].value = time - part.start

    return scan(_worker.load_reader(), part, reached)
