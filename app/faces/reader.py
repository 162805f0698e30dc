"""From a picture to views of its faces."""

import logging
from collections.abc import Sequence
from typing import Self

import cv2
import numpy as np

from app.faces.alignment import align
from app.faces.detector import Detection, Detector
from app.faces.embedder import Embedder
from app.faces.geometry import Rect, cut
from app.faces.hog import Hog
from app.faces.model_files import YUNET, ModelFinder, ModelMissingError
from app.faces.network import Network
from app.faces.photo_search import search_photo
from app.faces.quality import assess, restore
from app.faces.view import View
from app.faces.yunet import YuNet
from app.media.frame import Pixels
from app.media.photos import encode_jpeg

log = logging.getLogger(__name__)

DETECTORS = ("yunet", "dlib")
CROP = 224  # pixels across a kept crop at most: the face is then about as large as in the embedder's chip


class FaceReader:
    """A detector and a network, loaded. Any thread may use it."""

    def __init__(self, network: Network, detector: Detector, embedder: Embedder) -> None:
        self.network, self.detector = network, detector
        self._embedder = embedder

    @classmethod
    def load(cls, network: Network, detector: str | None = None, models: ModelFinder | None = None) -> Self:
        """With no detector named: YuNet, or dlib's if YuNet's file cannot be had."""
        models = models or ModelFinder()
        embedder = Embedder(network, models)
        if detector != "dlib":
            try:
                return cls(network, YuNet(models, insist=detector is not None), embedder)
            except ModelMissingError:
                if detector:
                    raise
                log.warning(
                    "Using dlib's slower detector: %s is missing. `python -m app models fetch` gets it.", YUNET.name
                )
        return cls(network, Hog(models), embedder)

    def read(self, bgr: Pixels, faces: Sequence[Detection], *, thorough: bool = False) -> list[View]:
        """`thorough` averages each face with its mirror image: twice the work for a steadier vector."""
        assessments = [assess(bgr, face) for face in faces]
        chips = [
            restore(align(bgr, face, self.network), judged) for face, judged in zip(faces, assessments, strict=True)
        ]
        vectors = self._embedder.embed(chips)
        if thorough:
            vectors = (vectors + self._embedder.embed([chip[:, ::-1] for chip in chips])) / 2
        return [
            View(vector, judged.turn, judged.quality, _crop(bgr, face.box), flaw=judged.flaw)
            for face, judged, vector in zip(faces, assessments, vectors, strict=True)
        ]

    def read_photo(self, bgr: Pixels) -> list[View]:
        """Every face in a photo, largest first."""
        found = search_photo(self.detector, bgr)
        return self.read(found.upright, found.faces, thorough=True)


def _crop(bgr: Pixels, box: Rect) -> bytes:
    area = box.square(2)
    scale = min(1, CROP / area.width)
    part, (x, y) = cut(bgr, area, scale)
    shift = np.array([[1, 0, round((x - area.x) * scale)], [0, 1, round((y - area.y) * scale)]], np.float32)
    side = round(area.width * scale)
    return encode_jpeg(np.asarray(cv2.warpAffine(part, shift, (side, side), flags=cv2.INTER_NEAREST), np.uint8), 90)
