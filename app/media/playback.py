"""The clock that sources play by, which can be paused and stopped from another thread."""

import threading
import time


class Playback:
    """Tells the threads that read sources when to pause and when to stop."""

    def __init__(self) -> None:
        self.stopped = False
        self._changed = threading.Condition()
        self._paused_at: float | None = None
        self._time_paused = 0.0

    @property
    def paused(self) -> bool:
        return self._paused_at is not None

    def pause(self, paused: bool) -> None:
        with self._changed:
            if paused and self._paused_at is None:
                self._paused_at = time.monotonic()
            elif not paused and self._paused_at is not None:
                self._time_paused += time.monotonic() - self._paused_at
                self._paused_at = None
            self._changed.notify_all()

    def stop(self) -> None:
        with self._changed:
            self.stopped = True
            self._changed.notify_all()

    def sleep(self, seconds: float) -> None:
        """Returns early on a stop."""
        with self._changed:
            self._changed.wait_for(lambda: self.stopped, seconds)

    def now(self) -> float:
        """Seconds on a clock that stands still while paused."""
        with self._changed:
            return (self._paused_at or time.monotonic()) - self._time_paused

    def wait_until(self, moment: float) -> float:
        """Waits for `now()` to reach the moment, or for a stop. Returns the moment as time.monotonic() has it."""
        with self._changed:
            while not self.stopped and (self.paused or self.now() < moment):
                self._changed.wait(None if self.paused else moment - self.now())
            return moment + self._time_paused


class Pacer:
    """Holds recorded frames back until they are due. The first is due at once."""

    def __init__(self, playback: Playback) -> None:
        self._playback = playback
        self._origin: float | None = None

    def wait_for(self, frame_time: float) -> float:
        """Returns when the frame was due, as time.monotonic() has it."""
        if self._origin is None:
            self._origin = self._playback.now() - frame_time
        return self._playback.wait_until(self._origin + frame_time)
