"""Writes a source's frames to a video file, on a thread of its own."""

import logging
import os
import queue
import stat
import threading
from contextlib import suppress
from pathlib import Path

from app.errors import FamiliarError, UsageError
from app.media.frame import Frame, Pixels
from app.media.source import Source

log = logging.getLogger(__name__)

FORMATS = {".mp4": "mp4", ".m4v": "mp4", ".mov": "mov", ".mkv": "matroska"}  # those that hold H.264 at any timing
_MOST_WAITING = 8  # Frames. More rides out a slower disk, and takes 6 MB apiece at 1080p.


class VideoWriter:
    """H.264 with the source's timing and sound. The file is made, or replaced, when the first frame comes."""

    def __init__(self, path: Path, source: Source, *, keepsake: bool = False) -> None:
        """A `keepsake` takes more CPU, for a better picture in a smaller file."""
        _check_destination(path, source)
        from app.outputs.encoder import Encoder  # It loads PyAV, which only a run that writes should pay for.

        self._path = path
        self._live = source.live
        self._encoder = Encoder(path, FORMATS[path.suffix.lower()], source, keepsake)
        self._waiting: queue.Queue[tuple[Frame, Pixels | None] | None] = queue.Queue(_MOST_WAITING)
        self._dropped = 0
        self._error: Exception | None = None
        self._error_raised = False
        self._closed = False
        self._thread = threading.Thread(target=self._encode, name="video writer", daemon=True)
        self._thread.start()

    def write(self, frame: Frame, pixels: Pixels | None) -> None:
        """`pixels` is BGR and must not change afterwards; None stands for the frame's own picture."""
        self._raise_new_error()
        if self._closed:
            raise ValueError("The video is closed.")
        try:
            self._waiting.put((frame, pixels), block=not self._live)
        except queue.Full:
            self._dropped += 1

    def close(self) -> None:
        """Writes what is waiting and completes the file. Calling it again does no harm."""
        if not self._closed:
            self._waiting.put(None)
            self._closed = True
            if self._dropped:
                log.warning("%s lacks %d frames, as writing could not keep up.", self._path, self._dropped)
        self._thread.join()
        self._raise_new_error()

    def _encode(self) -> None:
        # After an error the queue is still emptied, so that nobody waits on it for ever.
        while (item := self._waiting.get()) is not None:
            try:
                if not self._error:
                    self._encoder.write(*item)
            except Exception as error:
                self._error = error
        try:
            self._encoder.close()
        except Exception as error:
            self._error = self._error or error

    def _raise_new_error(self) -> None:
        if self._error and not self._error_raised:
            self._error_raised = True
            raise self._error


def _check_destination(path: Path, source: Source) -> None:
    if path.suffix.lower() not in FORMATS:
        raise UsageError(f"Cannot write H.264 video to {path}. End the name with one of: {', '.join(FORMATS)}.")
    try:
        if not path.parent.is_dir():
            raise FamiliarError(f"Cannot write {path}: there is no folder {path.parent}. Make it, or choose another.")
        with suppress(FileNotFoundError):
            if stat.S_ISDIR(path.stat().st_mode):  # From Python 3.14, `is_dir` would hide that a name is too long.
                raise FamiliarError(f"Cannot write {path}: it is a folder. Name a file.")
            if _is_read_by(source, path):
                raise UsageError(f"{path} is the video being read, and writing would destroy it. Choose another name.")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise FamiliarError(f"Cannot write {path}: it or its folder is read-only. Choose another place.")
    except OSError as error:
        raise FamiliarError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error


def _is_read_by(source: Source, path: Path) -> bool:
    if source.path:
        return path.samefile(source.path)
    # Of the sources with no path, only standard input does not reconnect. The shell may have opened it from a file.
    return not source.reconnects and os.path.samestat(path.stat(), os.fstat(0))
