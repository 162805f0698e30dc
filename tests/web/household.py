"""The real loop and server on loopback, watching a camera that shows whom the test says."""

import itertools
import json
import math
import time
import uuid
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace

import cv2
import httpx
import numpy as np

from app.errors import FamiliarError
from app.media.files.photos import encode_jpeg, read_photo
from app.media.frame import ArrayPicture, Frame
from app.media.source import Source, SourceOptions
from app.media.sources.feed import Feed
from app.people.grouping import Filing, SeenVisit
from app.runtime.engine import Engine, Options
from app.runtime.loop import Loop
from app.store.store import Store
from app.visits.visits import GAP
from app.web.server import WebServer
from tests import material

COLLINS, HOPPER = read_photo(material.COLLINS)[:340, 60:400], read_photo(material.HOPPER)[:512]
TOKEN = "open-sesame"
_THUMBNAIL = encode_jpeg(cv2.resize(HOPPER, (96, 96), interpolation=cv2.INTER_AREA), 80)
_visit_numbers = itertools.count()


def pictured(view, date=0):
    """A made-up face with a crop that a browser can show, and that no other has."""
    return replace(view, crop=_THUMBNAIL + view.crop, date=date)


def picture(*portraits, sway=0.0):
    """(360, 640, 3) up to two square portraits, side by side."""
    pixels = np.full((360, 640, 3), (52, 42, 34), np.uint8)
    for place, portrait in enumerate(portraits):
        left = 20 + 310 * place + round(10 * sway)
        pixels[35:325, left : left + 290] = cv2.resize(portrait, (290, 290), interpolation=cv2.INTER_AREA)
    return pixels


def photo(*portraits):
    return encode_jpeg(picture(*portraits), 92)


class Camera(Source):
    """Its clock races while nobody is in front of it, so that a visit ends without a wait."""

    reconnects = True

    def __init__(self, name="door"):
        super().__init__(name, SourceOptions())
        self.showing, self.plugged_in = (), True
        self._indices, self._clock = itertools.count(), 0

    def frames(self, playback):
        for index in self._indices:
            if not self.plugged_in:
                raise FamiliarError(f"{self.name} is not plugged in.")
            showing = self.showing
            self._clock += 0.2 if showing else GAP / 2
            yield Frame(self.name, index, self._clock, ArrayPicture(picture(*showing, sway=math.sin(index / 3))))
            playback.sleep(0.2 if showing else 0.1)


@dataclass
class Household:
    loop: Loop
    server: WebServer
    client: httpx.Client

    def get(self, path, **query):
        return self.client.get(path, params=query).raise_for_status().json()

    def enrol(self, name, *portraits, **fields):
        return self.client.post("/api/people", data={"name": name, **fields}, files={"photo": photo(*portraits)})

    def recognize(self, *portraits, **fields):
        answer = self.client.post("/api/recognize", data=fields, files={"photo": photo(*portraits)})
        return sorted(answer.raise_for_status().json()["faces"], key=lambda face: face["box"])

    def names(self):
        return [person["name"] for person in self.get("/api/people")]

    def visits(self):
        return self.get("/internal/visits")["visits"]

    def in_view(self):
        return self.get("/internal/why")["faces"]

    def ask(self, question):
        return self.loop.call(lambda engine: question(engine.roster))

    def file(self, view, start=None, lasting=5, person=None, source="door"):
        """A past visit, of a made-up face. Returns its group."""
        start = start or time.time() - 3600 + 10 * next(_visit_numbers) % 3000
        visit = SeenVisit(uuid.uuid4().hex, [pictured(view, start)], source, start, start + lasting, person)
        return self.loop.call(lambda engine: Filing(engine.store).file(visit, finished=True))

    def add(self, name, view):
        return self.ask(lambda roster: roster.enrol(name, pictured(view))).person

    def groups(self):
        return self.get("/internal/groups")["groups"]

    @contextmanager
    def events(self):
        with self.client.stream("GET", "/api/events") as answer:
            lines = answer.iter_lines()
            next(lines)  # Nothing is missed from here on.
            yield (json.loads(line.removeprefix("data:")) for line in lines if line.startswith("data:"))


@contextmanager
def household(folder, reader, cameras=(), token=TOKEN, port=0):
    started = Future()

    def own():
        with Store(folder) as store:
            feed = Feed(cameras, wait=True) if cameras else None
            loop = Loop(Engine(store, reader, Options(save=True)), feed, [camera.name for camera in cameras])
            with closing(WebServer(loop, "127.0.0.1", port, token)) as server, closing(loop):
                started.set_result((loop, server))
                for result in loop.run():
                    server.write(result)

    with ThreadPoolExecutor(1) as owner:
        running = owner.submit(own)
        running.add_done_callback(lambda _: started.done() or started.set_exception(running.exception()))
        loop, server = started.result()
        headers = {"Authorization": f"Bearer {token}"}
        try:
            with httpx.Client(base_url=server.url, headers=headers, timeout=30, trust_env=False) as client:
                yield Household(loop, server, client)
        finally:
            loop.stop()
            running.result()
