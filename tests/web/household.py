"""The real loop and server on loopback, watching a camera that shows whom the test says."""

import itertools
import json
import math
import time
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass

import cv2
import httpx
import numpy as np

from app.media.feed import Feed
from app.media.frame import ArrayPicture, Frame
from app.media.photos import encode_jpeg, read_photo
from app.media.source import Source, SourceOptions
from app.runtime.engine import Engine, Options
from app.runtime.loop import Loop
from app.runtime.visits import GAP
from app.store.store import Store
from app.web.server import WebServer
from tests import material

COLLINS, HOPPER = read_photo(material.COLLINS)[:340, 60:400], read_photo(material.HOPPER)[:512]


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

    def __init__(self, name="door"):
        super().__init__(name, SourceOptions())
        self.showing = ()

    def frames(self, playback):
        clock = 0
        for index in itertools.count():
            showing = self.showing
            clock += 0.1 if showing else GAP / 2
            yield Frame(self.name, index, clock, ArrayPicture(picture(*showing, sway=math.sin(index / 3))))
            playback.sleep(0.1)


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
        return self.get("/internal/visits", since=0, until=time.time() + 3600)["visits"]

    def groups(self):
        return self.get("/internal/groups")["groups"]

    @contextmanager
    def events(self):
        with self.client.stream("GET", "/api/events") as answer:
            lines = answer.iter_lines()
            next(lines)  # Nothing is missed from here on.
            yield (json.loads(line.removeprefix("data:")) for line in lines if line.startswith("data:"))


@contextmanager
def household(folder, reader, cameras=(), token=None):
    started = Future()

    def own():
        with Store(folder) as store:
            loop = Loop(Engine(store, reader, Options(save=True)), Feed(cameras) if cameras else None)
            with closing(WebServer(loop, "127.0.0.1", 0, token)) as server, closing(loop):
                started.set_result((loop, server))
                for result in loop.run():
                    server.write(result)

    with ThreadPoolExecutor(1) as owner:
        running = owner.submit(own)
        running.add_done_callback(lambda _: started.done() or started.set_exception(running.exception()))
        loop, server = started.result()
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        try:
            with httpx.Client(base_url=server.url, headers=headers, timeout=30, trust_env=False) as client:
                yield Household(loop, server, client)
        finally:
            loop.stop()
            running.result()
