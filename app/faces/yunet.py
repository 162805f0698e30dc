"""The YuNet detector (Wu, Peng and Yu, 2023), under onnxruntime."""

import cmath
import math
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from app.faces.detector import Detection, Detector
from app.faces.geometry import Rect
from app.faces.model_files import YUNET, ModelFinder
from app.faces.onnx_model import OnnxModel
from app.learn.arrays import Floats
from app.media.frame import Pixels

STRIDES = (8, 16, 32)
MIN_SCORE = 0.6  # Lower keeps more profiles, and draws more boxes on things that are not faces.
SAME_FACE = 0.3  # the intersection over union from which two boxes are one face


class YuNet(Detector):
    """The default detector."""

    name = "yunet"
    smallest = 16
    ideal = 64
    scan_interval = 0.2

    def __init__(
        self, models: ModelFinder, *, insist: bool = True, min_score: float = MIN_SCORE, frugal: bool = True
    ) -> None:
        """A `frugal` one gives its memory back after each picture, and takes a tenth longer over a large one."""
        self._min_score, self._min_logit = min_score, -math.log(min_score**-2 - 1)
        converted = models.converted(models.find(YUNET, insist=insist), _convert, version="2")
        self._model = OnnxModel(converted, frugal=frugal)

    def detect(self, bgr: Pixels) -> list[Detection]:
        height, width = bgr.shape[:2]
        padded = np.asarray(cv2.copyMakeBorder(bgr, 0, -height % 32, 0, -width % 32, cv2.BORDER_CONSTANT), np.uint8)
        (cells,) = self._model.run(padded[None])[0]  # (cells, 16) two logits, a box and five landmarks
        # A score is the geometric mean of two probabilities, so neither can be under its square.
        found = np.flatnonzero(np.minimum(cells[:, 0], cells[:, 1]) >= self._min_logit)
        if not len(found):
            return []
        cells, places = cells[found], _cells(*padded.shape[:2])[found]
        scores, corners, strides = (1 + np.exp(-cells[:, :2])).prod(axis=1) ** -0.5, places[:, :2], places[:, 2:]
        sizes = np.exp(cells[:, 4:6]) * strides
        rects = np.hstack([(corners + cells[:, 2:4]) * strides - sizes / 2, sizes]).tolist()
        faces = []
        for best in cv2.dnn.NMSBoxes(rects, scores.tolist(), self._min_score, SAME_FACE):
            box, landmarks = Rect(*rects[best]), (corners[best] + cells[best, 6:].reshape(5, 2)) * strides[best]
            faces.append(Detection(box, float(scores[best]), landmarks, *_angles(landmarks, box), self.name))
        return faces


def _angles(landmarks: Floats, box: Rect) -> tuple[float, float]:
    """Turn and lean. The turn is measured square to the line from eyes to mouth, so that a lean is no turn."""
    left_eye, right_eye, nose, left_lip, right_lip = (complex(x, y) for x, y in landmarks.tolist())
    eyes, mouth = (left_eye + right_eye) / 2, (left_lip + right_lip) / 2
    down = (mouth - eyes) / (abs(mouth - eyes) or 1)
    return abs(((nose - eyes) * down.conjugate()).imag) / box.width, cmath.phase(down / 1j)


@lru_cache(maxsize=16)
def _cells(height: int, width: int) -> Floats:
    """(cells, 3): the column, row and stride of each of the network's outputs."""
    grids = []
    for stride in STRIDES:
        rows, columns = np.indices((height // stride, width // stride)).reshape(2, -1)
        grids.append(np.column_stack([columns, rows, np.full(len(rows), stride)]))
    return np.concatenate(grids).astype(np.float32)


def _convert(path: Path) -> bytes:
    from app.faces.conversion import fast_yunet

    return fast_yunet(path)
