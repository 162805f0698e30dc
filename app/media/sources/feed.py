"""Frames from any number of sources, read on threads and handed to one consumer."""

import logging
import math
import threading
import time
from collections import deque
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from app.errors import FamiliarError
from app.media.frame import Frame, SourceEnded
from app.media.playback import Playback
from app.media.source import Source
from app.media.sources.correction import corrected

log = logging.getLogger(__name__)

# A file is decoded so far ahead that the decoder has work while a face is embedded. More takes more memory.
_PIXELS_AHEAD, _FEWEST_AHEAD, _MOST_AHEAD = 10_000_000, 6, 32  # The last two are in frames.
_FIRST_RETRY, _LONGEST_RETRY = 0.5, 15.0
_STEADY = 10.0  # A connection that lasted this long starts the back-off afresh.
_CLOSING_TIME = 1.0  # A reader that is stuck in a driver or on the network is left behind after this.
_READER = "source"  # the name of each lane's thread


@dataclass(frozen=True)
class SourceState:
    """How a source is doing. One that is down stays so while it is tried again, until a frame comes."""

    status: Literal["connecting", "up", "down", "ended"]
    error: FamiliarError | None = None  # why it is down; it never holds a password
    since: float = field(default_factory=lambda: time.time())  # when the status began, in seconds since 1970


@dataclass(eq=False)
class _Lane:
    """One thread's sources, and what it has ready: a live source alone, or all the other files in turn."""

    sources: list[Source]
    ready: deque[Frame | SourceEnded] = field(default_factory=deque)
    deadline: float = math.inf  # for the first frame
    done: bool = False
    capacity: int = _FEWEST_AHEAD  # of `ready`

    @property
    def live(self) -> bool:
        return self.sources[0].live


class Feed:
    """Files give every frame, in order. Live sources run all at once, and each keeps only its newest frame."""

    def __init__(self, sources: Sequence[Source], wait: bool = False) -> None:
        """With `wait`, a camera or stream that is down from the start is tried for ever, and the run goes on."""
        self.dropped = 0  # live frames that a newer one replaced; those of a pause do not count
        self._sources = list(sources)
        self._wait = wait
        self._states = {source: SourceState("connecting") for source in sources}
        self._lanes = [_Lane([source]) for source in sources if source.live]
        if files := [source for source in sources if not source.live]:
            self._lanes.append(_Lane(files))
        self._playback = Playback()
        self._threads: list[threading.Thread] = []
        lock = threading.RLock()
        self._news, self._room = threading.Condition(lock), threading.Condition(lock)
        self._turns: deque[_Lane] = deque()  # the lanes with something ready, longest wait first
        self._started: dict[Source, float] = {}  # when each gave its first frame
        self._failures: dict[Source, FamiliarError] = {}  # those that are given up, or have yet to work at all
        self._crash: Exception | None = None

    def __enter__(self) -> Self:
        for source in self._sources:
            try:
                source.prepare()
            except FamiliarError as error:
                self._fail(source, error)
        self._raise_if_hopeless()
        for lane in self._lanes:
            lane.deadline = time.monotonic() + lane.sources[0].patience
            self._threads.append(threading.Thread(target=self._run, args=[lane], name=_READER, daemon=True))
            self._threads[-1].start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._playback.stop()
        with self._room:
            self._room.notify_all()
            self._news.notify_all()
        deadline = time.monotonic() + _CLOSING_TIME
        for thread in self._threads:
            thread.join(max(0.0, deadline - time.monotonic()))

    @property
    def finished(self) -> bool:
        """Nothing more will come, and `next` has no error left to raise."""
        with self._news:
            return self._playback.stopped or (self._exhausted() and not self._crash and not self._all_failed())

    def states(self) -> dict[str, SourceState]:
        """By the source's name, in the order given. Any thread may ask."""
        with self._news:
            return {source.name: state for source, state in self._states.items()}

    def next(self, timeout: float) -> Frame | SourceEnded | None:
        """None if nothing came in time. Raises FamiliarError once every source has failed."""
        deadline = time.monotonic() + timeout
        with self._news:
            while not (self._turns and not self._playback.paused):
                next_check = self._give_up_on_the_silent()
                if not self._turns:
                    self._raise_if_hopeless()
                now = time.monotonic()
                if self.finished or now >= deadline:
                    return None
                self._news.wait(min(deadline, next_check, now + 1) - now)
            return self._take()

    def pause(self, paused: bool) -> None:
        """Files stop where they are. Cameras and streams run on, and their frames are lost."""
        self._playback.pause(paused)
        with self._news:
            self._news.notify_all()

    def frame_at(self, name: str, time: float) -> Frame:
        """An earlier frame of a video file, once more."""
        from app.media.sources.video_file import VideoFile  # PyAV is slow to load, and a camera needs none.

        (file,) = (source for source in self._sources if source.name == name and isinstance(source, VideoFile))
        frame = file.frame_at(time)
        return replace(frame, picture=corrected(frame.picture, file.options))

    def _take(self) -> Frame | SourceEnded:
        lane = self._turns.popleft()
        item = lane.ready.popleft()
        if lane.ready:
            self._turns.append(lane)
        if not lane.live and len(lane.ready) <= lane.capacity * 3 // 4:  # Waking the reader for each frame costs more.
            self._room.notify()
        return item

    def _exhausted(self) -> bool:
        """A source that has never worked is tried again only for as long as others keep the run going."""
        return not self._turns and all(
            lane.done or (lane.live and lane.sources[0] in self._failures) for lane in self._lanes
        )

    def _all_failed(self) -> bool:
        return bool(self._sources) and len(self._failures) == len(self._sources)

    def _raise_if_hopeless(self) -> None:
        if self._crash:
            raise self._crash
        if self._all_failed():
            raise list(self._failures.values())[-1]  # The others were logged as they happened.

    def _give_up_on_the_silent(self) -> float:
        """Returns when to look again. A driver may block for ever, so its own thread cannot do this."""
        for lane in self._lanes:
            if lane.deadline <= time.monotonic():
                lane.deadline = math.inf
                self._fail(lane.sources[0], lane.sources[0].silence())
        return min((lane.deadline for lane in self._lanes), default=math.inf)

    def _fail(self, source: Source, error: FamiliarError) -> None:
        with self._news:
            if self._playback.stopped:
                return
            is_news = self._states[source].status != "down"
            self._set_state(source, SourceState("down", error))
            if self._wait and source.reconnects:
                if is_news:
                    log.warning("%s Waiting for it.", error)
            elif source not in self._failures:
                self._failures[source] = error
                if not self._all_failed():
                    log.warning("%s", error)
                self._news.notify_all()

    def _set_state(self, source: Source, state: SourceState) -> None:
        with self._news:
            before = self._states[source]
            self._states[source] = replace(state, since=before.since) if state.status == before.status else state

    # The rest runs on the lanes' threads.

    def _run(self, lane: _Lane) -> None:
        try:
            for source in lane.sources:
                if not self._playback.stopped:
                    self._play_to_the_end(lane, source)
        except Exception as error:  # A fault of ours must reach the consumer, not end a thread unseen.
            self._crash = error
        finally:
            with self._news:
                lane.done, lane.deadline = True, math.inf
                self._news.notify_all()

    def _play_to_the_end(self, lane: _Lane, source: Source) -> None:
        delay = _FIRST_RETRY
        while not self._playback.stopped:
            began = time.monotonic()
            try:
                self._play(lane, source)
                break
            except FamiliarError as error:
                if not source.reconnects:
                    with self._news:  # together, so that the end is delivered before the error is raised
                        self._end(lane, source)
                        self._fail(source, error)
                    return
                if time.monotonic() - began > source.timeout + _STEADY:
                    delay = _FIRST_RETRY
                if source not in self._started:
                    self._fail(source, error)
                elif time.monotonic() - self._started[source] > (source.options.end or math.inf):
                    break
                elif not self._playback.stopped:
                    self._set_state(source, SourceState("down", error))
                    log.warning("%s Trying again in %g s.", error, delay)
            self._playback.sleep(delay)
            delay = min(2 * delay, _LONGEST_RETRY)
        self._end(lane, source)

    def _play(self, lane: _Lane, source: Source) -> None:
        with closing(source.frames(self._playback)) as frames:
            for sent in frames:
                frame = replace(sent, picture=corrected(sent.picture, source.options))
                with self._room:
                    if self._states[source].status != "up":
                        self._come_up(lane, source, frame)
                    if lane.live and lane.ready:
                        lane.ready[0] = frame
                        self.dropped += not self._playback.paused
                    else:
                        self._offer(lane, frame)
                    while len(lane.ready) >= lane.capacity and not self._playback.stopped:
                        self._room.wait()
                if self._playback.stopped:
                    return

    def _come_up(self, lane: _Lane, source: Source, frame: Frame) -> None:
        if self._states[source].status == "down":
            log.info("%s is sending pictures now.", source.name)
        self._set_state(source, SourceState("up"))
        self._started.setdefault(source, frame.received)
        self._failures.pop(source, None)
        lane.deadline = math.inf
        lane.capacity = min(max(_PIXELS_AHEAD // frame.picture.luma.size, _FEWEST_AHEAD), _MOST_AHEAD)

    def _end(self, lane: _Lane, source: Source) -> None:
        with self._news:
            if source not in self._failures:
                self._set_state(source, SourceState("ended"))
            if source in self._started:
                self._offer(lane, SourceEnded(source.name))

    def _offer(self, lane: _Lane, item: Frame | SourceEnded) -> None:
        if not lane.ready:
            self._turns.append(lane)
        lane.ready.append(item)
        self._news.notify()


def has_stuck_reader() -> bool:
    """Whether a closed Feed left a thread inside FFmpeg or a driver. Python crashes if it shuts down under one."""
    return any(thread.name == _READER for thread in threading.enumerate())
