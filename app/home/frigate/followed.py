"""One of Frigate's person events, from its first message to its last."""

import threading
import time
from collections import deque

from app.faces.geometry import Rect
from app.home.frigate.messages import Message
from app.visits.reports import Report

SILENCE = 150  # seconds after which an event's end must have been missed. Frigate speaks of each once a minute.
_UNNOTICED = 2  # seconds for which somebody may be in view before their event starts
_KEPT_BOXES = 200


class FollowedEvent:
    """Messages come in on the broker's thread, and any thread may read. Times are those of `time.monotonic`."""

    def __init__(self, message: Message) -> None:
        self.news = threading.Event()
        self.cut_short = False
        self._ahead = time.monotonic() - message.time  # Frigate's clock need not agree with ours.
        self._boxes: deque[tuple[float, Rect]] = deque(maxlen=_KEPT_BOXES)
        self.hear(message)

    def hear(self, message: Message) -> None:
        self._boxes.append((message.time, message.box))
        if message.snapshot_time is not None:
            self._boxes.append((message.snapshot_time, message.snapshot_box))
        self.message, self.heard_at = message, time.monotonic()
        self.news.set()

    @property
    def is_lost(self) -> bool:
        """Whether its last message will never come."""
        return self.cut_short or time.monotonic() > self.heard_at + SILENCE

    def report(self, message: Message, began: float) -> Report:
        """With no face yet. The source's time is 0 at `began`."""
        now = time.monotonic()
        end = message.time + self._ahead if message.over else self.heard_at if self.is_lost else now
        start = max(began, message.start + self._ahead)
        return Report(message.event, message.camera, start - began, end - began, time.time() - (now - began))

    def box_beside(self, other: Message) -> Rect | None:
        """Where this person was in the frame of another's snapshot, if they were in it."""
        own, moment = self.message, other.snapshot_time or other.time
        was_there = own.start - _UNNOTICED < moment and not (own.over and own.time <= moment)
        if own.camera != other.camera or own.event == other.event or not was_there:
            return None
        return min(self._boxes.copy(), key=lambda each: abs(each[0] - moment))[1]
