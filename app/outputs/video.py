"""Writes a source's frames to a video file, on a thread of its own."""

import logging
import queue
import threading
from pathlib import Path

from app.media.frame import Frame, Pixels
from app.media.source import Source
from app.outputs.encoder import RECORDING, Encoder, Purpose

log = logging.getLogger(__name__)

_MOST_WAITING = 8  # Frames. More rides out a slower disk, and takes 6 MB apiece at 1080p.


class VideoWriter:
    """H.264 with the source's timing and sound. The file is made, or replaced, when the first frame comes."""

    def __init__(self, path: Path, source: Source, purpose: Purpose = RECORDING) -> None:
        self._path = path
        self._live = source.live
        self._encoder = Encoder(path, source, purpose)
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
