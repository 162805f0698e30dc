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

Progress: TypeAlias = Callable[[float], None]  # takes how much is done

# In seconds of video, for the progress alone.
PHOTO_EFFORT, BYTES_A_SECOND = 3, 10**6


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def scan_all(
    parts: Sequence[Part], load_reader: Callable[[], FaceReader], processes: int, progress: Progress
) -> Iterator[tuple[Part, Scan]]:
    """Each part as it is finished, while `progress` is told the share done. `load_reader` is sent to the processes."""
    total, done = sum(map(_effort, parts)), 0.0

    def under_way(effort: float) -> None:
        progress((done + effort) / total)

    scan_with = _scan_in_processes if min(processes, len(parts)) > 1 else _scan_here
    for part, found in scan_with(parts, load_reader, processes, under_way):
        done += _effort(part)
        yield part, found


def _scan_here(
    parts: Sequence[Part], load_reader: Callable[[], FaceReader], processes: int, under_way: Progress
) -> Iterator[tuple[Part, Scan]]:
    load_once = cache(load_reader)
    for part in parts:
        under_way(0)
        yield part, scan(load_once(), part, under_way)


def _scan_in_processes(
    parts: Sequence[Part], load_reader: Callable[[], FaceReader], processes: int, under_way: Progress
) -> Iterator[tuple[Part, Scan]]:
    """If a process dies, the parts that were under way are tried one by one, to find the file that did it."""
    waiting, suspects = deque(parts), deque[Part]()
    while waiting or suspects:
        alone = bool(suspects)
        pool = _Pool(load_reader, 1 if alone else min(processes, len(waiting)))
        for part, found in pool.run(suspects or waiting, under_way):
            if found or alone:
                yield part, found or Scan(None, problem=f"Reading {part.path} crashed, or took all the memory.")
            else:
                suspects.append(part)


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

    def run(self, waiting: deque[Part], under_way: Progress) -> Iterator[tuple[Part, Scan | None]]:
        """Each part as it is finished, or with None if a process died meanwhile."""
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
                for future in wait(running, 0.25, FIRST_COMPLETED).done:
                    part, slot = running.pop(future)
                    died = isinstance(future.exception(), BrokenProcessPool)
                    free.append(slot)
                    broken |= died
                    yield part, None if died else future.result()
                under_way(sum(min(self._seconds[slot].value, _effort(part)) for part, slot in running.values()))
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
    def reached(seconds: float) -> None:
        if _worker.stopped.value:
            raise KeyboardInterrupt
        _worker.seconds[slot].value = seconds

    return scan(_worker.load_reader(), part, reached)
