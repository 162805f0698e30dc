"""The one thread that owns recognition: it takes frames from the sources, and commands from everybody else."""

import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Collection, Generator, Iterator, Mapping
from concurrent.futures import Future
from contextlib import nullcontext
from typing import Any, TypeVar

from app.errors import FamiliarError
from app.media.frame import Frame, SourceEnded
from app.media.sources.feed import Feed, SourceState
from app.naming.summary import GraphSummary, graph_summary
from app.people.roster import Roster
from app.runtime.engine import Engine
from app.runtime.outages import Outages
from app.runtime.pauses import Pauses
from app.visits.results import Result, Sighting, Status

T = TypeVar("T")

TICK = 0.03  # seconds that a command or a key may wait while no frame comes
SILENCE = 5  # seconds without a frame that end a live source's visits
FPS_OVER = 2  # seconds


class StoppedError(FamiliarError):
    """The loop has ended, and serves no more commands."""

    def __init__(self) -> None:
        super().__init__("Familiar is shutting down.")


class Loop:
    """With no feed it only serves commands. `call` and `stop` are for any thread, and the rest for the owner."""

    def __init__(
        self,
        engine: Engine,
        feed: Feed | None,
        live: Collection[str] = (),
        pauses: Pauses | None = None,
        endless: bool = False,
    ) -> None:
        """`live` names the sources that may fall silent. An `endless` loop outlasts its feed, to serve commands."""
        self.engine = engine
        self.pauses = pauses or Pauses()
        self.live = live
        self._feed, self._endless = feed, endless or not feed
        self._outages = Outages(engine.store)
        self._paused = self._stopping = self._over = False
        self._commands: queue.SimpleQueue[tuple[Callable[[Engine], Any], Future[Any]]] = queue.SimpleQueue()
        self._door = threading.Lock()  # so that no command slips in after the last were refused
        self._began = self._received = time.monotonic()
        self._processed: deque[float] = deque(maxlen=4096)
        self._heard: dict[str, float] = {}  # when each source's last frame was processed

    def run(self) -> Generator[Result, None, None]:
        """Starts the feed, and runs until it ends or `stop` is called. Call `close` afterwards."""
        with self._feed or nullcontext():
            yield from self._turns()

    def _turns(self) -> Iterator[Result]:
        while not self._stopping:
            feed = self._feed if self._feed and not self._feed.finished else None
            if not feed and not self._endless:
                return
            self._serve(wait=0 if feed else TICK)
            item = feed.next(TICK) if feed else None
            if feed and self.engine.saving:
                self._outages.note(feed.states())
            if isinstance(item, Frame) and item.source not in self.pauses.sources:
                result = self.engine.process(item)
                self._received, self._heard[item.source] = item.received, time.monotonic()
                self._processed.append(self._heard[item.source])
                yield result
            elif not isinstance(item, SourceEnded):
                yield self.engine.idle()
            for source in [item.source] if isinstance(item, SourceEnded) else self._fallen_silent():
                self._heard.pop(source, None)
                yield self.engine.end_source(source)

    def close(self) -> Result:
        """The last events."""
        with self._door:
            self._over = True
        while not self._commands.empty():
            self._commands.get()[1].set_exception(StoppedError())
        return self.engine.close()

    def stop(self) -> None:
        self._stopping = True

    def call(self, command: Callable[[Engine], T]) -> T:
        """Runs `command` on the owner's thread between two frames, and waits. Keep it short."""
        answer: Future[T] = Future()
        with self._door:
            if self._over:
                raise StoppedError
            self._commands.put((command, answer))
        return answer.result()

    @property
    def paused(self) -> bool:
        return self._paused

    @paused.setter
    def paused(self, paused: bool) -> None:
        self._paused = paused
        self._heard.clear()
        if self._feed:
            self._feed.pause(paused)

    def names(self) -> Mapping[int, str]:
        return self.engine.names()

    def sources(self) -> dict[str, SourceState]:
        """How each is doing, by its name. Any thread may ask."""
        return self._outages.dated(self._feed.states()) if self._feed else {}

    def status(self) -> Status:
        now, gallery = time.monotonic(), self.engine.gallery
        while self._processed and self._processed[0] < now - FPS_OVER:
            self._processed.popleft()
        fps = len(self._processed) / max(0.2, min(FPS_OVER, now - self._began))
        return Status(fps, now - self._received, len(gallery.names), len(gallery.centroids), self.engine.saving)

    def paused_sources(self) -> frozenset[str]:
        return self.pauses.sources

    def sightings(self, source: str) -> tuple[Sighting, ...]:
        return self.engine.sightings(source)

    def frame_at(self, source: str, time: float) -> Frame:
        assert self._feed
        return self._feed.frame_at(source, time)

    def graph_summary(self, track: int | None) -> GraphSummary:
        return graph_summary(self.engine.gallery, self.engine.namer, track)

    def ask(self, question: Callable[[Roster], T]) -> T:
        return self._at_once(lambda engine: question(engine.roster))

    def _at_once(self, command: Callable[[Engine], T]) -> T:
        """Whatever it changes takes effect on the next frame."""
        self.engine.sync()
        answer = command(self.engine)
        self.engine.sync()
        return answer

    def _serve(self, wait: float) -> None:
        """Only those that are waiting now, so that no number of callers can keep frames out."""
        for _ in range(self._commands.qsize() or bool(wait)):
            try:
                command, answer = self._commands.get(timeout=wait)
            except queue.Empty:
                return
            try:
                answer.set_result(self._at_once(command))
            except Exception as error:
                answer.set_exception(error)

    def _fallen_silent(self) -> list[str]:
        """A source's own time stands still while it is silent or paused, so its visits would never end."""
        return [
            source
            for source, heard in self._heard.items()
            if source in self.pauses.sources or (time.monotonic() - heard > SILENCE and source in self.live)
        ]
