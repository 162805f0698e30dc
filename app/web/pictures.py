"""The newest picture of each source, encoded once for all viewers and only while one is asking.

A viewer asks again when it has shown the last answer. So a slow one skips pictures, nothing queues for a stalled
one, and no tab holds on to one of the six connections that a browser allows.
"""

import asyncio
import time
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from app.media.files.photos import encode_jpeg
from app.media.frame import Frame
from app.outputs.records import face_record
from app.visits.results import Result, Sighting

MOST_RATE = 12  # pictures a second from each source
CORE_SHARE = 0.1  # the most that encoding may take. Many or large pictures come less often instead.
LONGEST_SIDE, QUALITY = 960, 75
MOST_FILES = 16  # whose last picture is kept. A folder may bring thousands, one after another.
SILENCE = 3  # seconds without a frame after which nobody counts as in view, and without a turn after which it is frozen
LONGEST_WAIT = 1  # seconds after which a viewer is told that nothing is new


@dataclass(frozen=True, eq=False)
class Shot:
    frame: Frame
    sightings: tuple[Sighting, ...]
    taken: float

    @property
    def silent(self) -> bool:
        return time.monotonic() - self.taken > SILENCE


@dataclass(frozen=True)
class Encoded:
    shot: Shot
    serial: int
    size: tuple[int, int]  # the frame's width and height, in which boxes are given
    faces: list[dict[str, Any]]
    jpeg: bytes


class Pictures:
    """`put` is for the loop's thread, and the rest for the web's event loop."""

    def __init__(self, live: Collection[str]) -> None:
        self.shots: dict[str, Shot] = {}  # by source; replaced and never changed, so any thread may read it
        self._live, self._turned = live, time.monotonic()
        self._encoded: dict[str, Encoded] = {}
        self._serial = 0
        self._due = 0.0
        self._round: asyncio.Task[None] | None = None

    @property
    def frozen(self) -> bool:
        """The loop turns many times a second, with or without frames."""
        return time.monotonic() - self._turned > SILENCE

    def put(self, result: Result) -> None:
        self._turned = time.monotonic()
        if frame := result.frame:
            shots = self.shots | {frame.source: Shot(frame, result.sightings, time.monotonic())}
            if len(files := [source for source in shots if source not in self._live]) > MOST_FILES:
                del shots[min(files, key=lambda source: shots[source].taken)]
            self.shots = shots

    async def newer_than(self, serial: int) -> tuple[int, dict[str, Encoded]]:
        """The present serial, and every source's picture."""
        deadline = time.monotonic() + LONGEST_WAIT
        await self._next_round()
        while serial == self._serial and time.monotonic() < deadline:
            await self._next_round()
        return self._serial, self._encoded

    async def _next_round(self) -> None:
        if self._round is None or self._round.done():
            self._round = asyncio.create_task(self._refresh())
        await asyncio.shield(self._round)

    async def _refresh(self) -> None:
        await asyncio.sleep(self._due - time.monotonic())
        began, cost = time.monotonic(), 0.0
        if (shots := self.shots) != {source: each.shot for source, each in self._encoded.items()}:
            self._encoded, cost = await asyncio.to_thread(self._encode_new, shots, self._serial + 1)
            self._serial += 1
        self._due = began + max(1 / MOST_RATE, cost / CORE_SHARE)

    def _encode_new(self, shots: dict[str, Shot], serial: int) -> tuple[dict[str, Encoded], float]:
        began, done = time.thread_time(), {each.shot: each for each in self._encoded.values()}
        encoded = {source: done.get(shot) or _encode(shot, serial) for source, shot in shots.items()}
        return encoded, time.thread_time() - began


def _encode(shot: Shot, serial: int) -> Encoded:
    pixels = shot.frame.picture.bgr
    height, width = pixels.shape[:2]
    if (scale := LONGEST_SIDE / max(width, height)) < 1:
        pixels = np.asarray(cv2.resize(pixels, (max(1, round(width * scale)), max(1, round(height * scale)))), np.uint8)
    faces = [
        face_record(face) | {"track": face.track_id, "person": face.person or face.suggested} for face in shot.sightings
    ]
    return Encoded(shot, serial, (width, height), faces, encode_jpeg(pixels, QUALITY))
