"""Asking Frigate again after a failure, but not for ever."""

from app.home.frigate.messages import Message

TRIES = 4  # Just after an event's end, Frigate has neither the live snapshot nor the kept one.


class Errand:
    """Something to ask of Frigate whenever it changes. Until that succeeds, each message brings a few tries.

    Before 0.16, Frigate takes no label for an event that is not in its database, as before a required zone is entered.
    """

    def __init__(self, done: object = None) -> None:
        self._wanted, self._is_done, self._tries_left = done, True, 0
        self._message: Message | None = None

    @property
    def pending(self) -> bool:
        return not self._is_done and self._tries_left > 0

    def is_due(self, wanted: object, message: Message) -> bool:
        """Counts a try."""
        if wanted != self._wanted:
            self._wanted, self._is_done, self._tries_left = wanted, False, TRIES
        if message is not self._message:
            self._message, self._tries_left = message, TRIES
        is_due = self.pending
        self._tries_left -= 1
        return is_due

    def succeed(self) -> None:
        self._is_done = True
