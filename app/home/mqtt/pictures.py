"""The pictures of the latest alerts.

A phone fetches a notification's picture some seconds after the alert, and an entity holds only one. So alerts take
turns with several, and one that is in use is left alone.
"""

import math
import time

import cv2
import numpy as np

from app.home.mqtt.link import Link
from app.home.mqtt.topics import Topics
from app.media.files.photos import encode_jpeg
from app.media.frame import Pixels
from app.visits.results import Event, Shot

SLOTS = range(1, 25)
HELD_FOR = 30  # seconds. Longer serves a slower phone, and leaves more of a crowd's alerts without a picture.
_HEIGHT, _FACE_WIDTH, _SCENE_WIDTH = 540, 400, 680  # pixels. Android cuts off what is wider than two to one.
_FRAME = (0, 215, 255)  # BGR


class AlertPictures:
    def __init__(self, link: Link, topics: Topics) -> None:
        self._link, self._topics = link, topics
        self._filled_at = dict.fromkeys(SLOTS, -math.inf)

    def put(self, alert: Event) -> dict[str, str]:
        """Returns the topics of its `picture` and `face`, or nothing if every slot is in use."""
        slot = min(SLOTS, key=self._filled_at.__getitem__)
        if not alert.snapshot or time.monotonic() < self._filled_at[slot] + HELD_FOR:
            return {}
        self._filled_at[slot] = time.monotonic()
        self._fill(slot, beside_scene(alert.snapshot, alert.scene), alert.snapshot, alert.visit.id.encode())
        return {"picture": self._topics.slot(slot, "picture"), "face": self._topics.slot(slot, "face")}

    def clear(self) -> None:
        for slot in SLOTS:
            self._fill(slot, None, None, None)

    def _fill(self, slot: int, picture: bytes | None, face: bytes | None, visit: bytes | None) -> None:
        self._link.retain(self._topics.slot(slot, "picture"), picture)
        self._link.retain(self._topics.slot(slot, "face"), face)
        self._link.retain(self._topics.slot(slot, "visit"), visit)


def beside_scene(face: bytes, scene: Shot | None) -> bytes:
    """One JPEG, as a notification takes no more: the face, and to its right the scene with that face framed."""
    if scene is None:
        return face
    marked, (x, y, width, height) = scene.bgr.copy(), scene.box
    cv2.rectangle(marked, (x - 4, y - 4), (x + width + 4, y + height + 4), _FRAME, 3)
    portrait = np.asarray(cv2.imdecode(np.frombuffer(face, np.uint8), cv2.IMREAD_COLOR), np.uint8)
    return encode_jpeg(np.hstack([_fitted(portrait, _FACE_WIDTH), _fitted(marked, _SCENE_WIDTH)]), 85)


def _fitted(bgr: Pixels, width: int) -> Pixels:
    """(_HEIGHT, width, 3), with black where the picture does not reach."""
    scale = min(width / bgr.shape[1], _HEIGHT / bgr.shape[0])
    size = max(1, round(bgr.shape[1] * scale)), max(1, round(bgr.shape[0] * scale))
    fitted, left, top = np.zeros((_HEIGHT, width, 3), np.uint8), (width - size[0]) // 2, (_HEIGHT - size[1]) // 2
    how = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    fitted[top : top + size[1], left : left + size[0]] = cv2.resize(bgr, size, interpolation=how)
    return fitted
