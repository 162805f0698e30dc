"""Following Frigate's events, each on a thread of its own, so that a slow answer holds up nothing else."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

from app.errors import FamiliarError, NotFoundError
from app.faces.reader import FaceReader
from app.home.frigate.client import Camera, Client, NoAccessError
from app.home.frigate.errand import Errand
from app.home.frigate.followed import FollowedEvent
from app.home.frigate.messages import Message, read_message
from app.home.frigate.snapshot import of_ended_event, of_open_event
from app.home.mqtt.link import Link
from app.media.files.photos import read_photo
from app.media.frame import ArrayPicture
from app.media.sources.feed import SourceState
from app.runtime.engine import Engine
from app.runtime.loop import Loop
from app.tracking.photo import read_faces
from app.visits.reports import Report
from app.visits.results import Result

log = logging.getLogger(__name__)

TICK = 0.5  # seconds between an event's reports, and between tries
MOST_FOLLOWED = 64  # events at once
CHECK_WHEN_UP, CHECK_WHEN_DOWN = 60, 10  # seconds


class Follower:
    """Makes a visit of each person event, and writes the name back. It is closed like an output."""

    def __init__(self, client: Client, loop: Loop, reader: FaceReader) -> None:
        self._client, self._loop, self._reader = client, loop, reader
        self._began = time.monotonic()
        self._events: dict[str, FollowedEvent] = {}  # It is replaced and never changed, as many threads go through it.
        self._cameras: dict[str, Camera | None] = {}  # None until Frigate has listed it
        self._state = SourceState("connecting")
        self._stopped = self._closing = False  # Frigate, and we
        self._said: set[str] = set()
        self._check_now = threading.Event()
        self._reading = threading.Lock()  # one snapshot at a time, as each takes a core from the cameras
        self._places = threading.Semaphore(MOST_FOLLOWED)

    def start(self, link: Link, prefix: str) -> None:
        link.listen(f"{prefix}/events", lambda _, payload, retained: None if retained else self._on_event(payload))
        link.listen(f"{prefix}/available", lambda _, payload, __: self._on_available(payload))
        threading.Thread(target=self._keep_checking, name="frigate", daemon=True).start()

    def cameras(self) -> dict[str, SourceState]:
        """Those known so far. Each is up while Frigate is."""
        return dict.fromkeys(self._cameras.copy(), SourceState("down") if self._stopped else self._state)

    def write(self, result: Result) -> None:
        pass

    def close(self) -> None:
        with self._reading:  # Python must not end while a thread is inside the network.
            self._closing = True
        self._check_now.set()

    # On the broker's thread

    def _on_available(self, payload: bytes) -> None:
        self._stopped = payload in (b"offline", b"stopped")
        if self._stopped:
            log.warning("Frigate is not running. Familiar carries on, and waits for it.")
            for followed in self._events.values():
                followed.cut_short = True
        else:
            self._check_now.set()

    def _on_event(self, payload: bytes) -> None:
        try:
            message = read_message(payload)
        except ValueError:
            self._say_once("A message on Frigate's topic of events could not be read, and was passed over.")
            return
        if message is None:
            return
        self._stopped = False
        self._events = {event: followed for event, followed in self._events.items() if not followed.is_lost}
        if followed := self._events.get(message.event):
            followed.hear(message)
        elif self._places.acquire(blocking=False):
            self._cameras.setdefault(message.camera)
            self._events = self._events | {message.event: (followed := FollowedEvent(message))}
            threading.Thread(target=self._follow, args=[followed], name="frigate event", daemon=True).start()

    # On threads of their own

    def _keep_checking(self) -> None:
        while not self._closing:
            self._check_now.clear()
            before, self._state = self._state, self._check()
            if self._state.error and str(self._state.error) != str(before.error):  # It may be back, but untrusted.
                log.warning("Carrying on without Frigate, and trying again. %s", self._state.error)
            elif before.error and not self._state.error:
                log.warning("Frigate answers again.")
            self._check_now.wait(CHECK_WHEN_DOWN if self._state.error else CHECK_WHEN_UP)

    def _check(self) -> SourceState:
        try:
            self._cameras.update(self._client.cameras())
        except NoAccessError as error:
            return SourceState("down", error)
        except FamiliarError as error:
            self._say_once(error)
        return SourceState("up")

    def _follow(self, followed: FollowedEvent) -> None:
        with suppress(FamiliarError):  # The loop has ended, or is about to and will say why.
            try:
                self._name_until_over(followed)
            finally:
                self._places.release()
                self._loop.call(lambda engine: engine.end_report(followed.message.event))

    def _name_until_over(self, followed: FollowedEvent) -> None:
        snapshot, label = Errand(), Errand(done="")
        ours: set[str | None] = {None, ""}  # Any other label is somebody else's, and stays.
        while not self._is_paused(followed):
            followed.news.clear()
            message, has_failed = followed.message, False
            report = followed.report(message, self._began)
            if message.has_snapshot and snapshot.is_due(message.snapshot_time or message, message):
                with self._trying(snapshot):
                    report = self._with_face(report, message)
                has_failed = snapshot.pending
            if self._is_paused(followed):
                return
            name, confidence = self._loop.call(partial(Engine.follow, report=report)) or ("", 0)
            if followed.message.sub_label in ours and label.is_due(name, message):
                ours.add(name)
                with self._trying(label):
                    self._client.label(message.event, name, confidence)
                has_failed |= label.pending
            if followed.is_lost or (message.over and not has_failed):
                return
            followed.news.wait(TICK)

    def _is_paused(self, followed: FollowedEvent) -> bool:
        return followed.message.camera in self._loop.pauses.sources

    def _with_face(self, report: Report, message: Message) -> Report:
        camera = self._cameras[message.camera] or self._client.cameras().get(message.camera)
        if not camera:
            raise FamiliarError(f"Frigate does not list the camera {message.camera}. Check the topic's prefix.")
        whole = self._client.snapshot(message.event, crop=False)
        crop = None if message.over else self._client.snapshot(message.event, crop=True)
        with self._reading:
            if self._closing:
                return report
            if crop is None:
                cutout = of_ended_event(read_photo(whole), message.snapshot_box, camera)
            else:
                cutout = of_open_event(read_photo(whole), read_photo(crop), message.snapshot_box, camera)
            faces = read_faces(self._reader, cutout.pixels)
        others = [box for followed in self._events.values() if (box := followed.box_beside(message))]
        return replace(report, face=cutout.own_face(faces, others), picture=ArrayPicture(cutout.pixels))

    @contextmanager
    def _trying(self, errand: Errand) -> Iterator[None]:
        """A failure is said once, and stops nothing."""
        try:
            yield
            errand.succeed()
        except NotFoundError as error:
            log.debug("%s", error)
        except FamiliarError as error:
            if not self._state.error:
                self._say_once(error)
                self._check_now.set()

    def _say_once(self, problem: FamiliarError | str) -> None:
        if str(problem) not in self._said:
            self._said.add(str(problem))
            log.warning("%s", problem)
