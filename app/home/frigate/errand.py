"""Asking Frigate again after a failure, but not for ever."""

TRIES = 4  # Just after an event's end, Frigate has neither the live snapshot nor the kept one.


class Errand:
    """Something to ask of Frigate whenever it changes, with a few tries each time."""

    def __init__(self, done: object = None) -> None:
        self._wanted, self._tries_left = done, 0

    @property
    def pending(self) -> bool:
        return self._tries_left > 0

    def is_due(self, wanted: object) -> bool:
        """Counts a try."""
        if wanted != self._wanted:
            self._wanted, self._tries_left = wanted, TRIES
        self._tries_left -= 1
        return self._tries_left >= 0

    def succeed(self) -> None:
        self._tries_left = 0
