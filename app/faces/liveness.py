"""Telling a live face from a picture of one, by what the face and its surroundings look like."""

from pathlib import Path

import cv2
import numpy as np

from app.faces.detector import QUARTER
from app.faces.geometry import Rect, cut
from app.faces.model_files import LIVENESS_FILES, ModelFinder
from app.faces.onnx_model import OnnxModel
from app.media.frame import Pixels

CHIP = 80  # pixels across
GROWTHS = 2.7, 4.0  # by which each network sees the face's box grown
LIVE = 1  # among each network's three classes

# Below these the networks take many live faces for pictures. Higher lets more pictures go unjudged.
SMALLEST = 48  # pixels across
DIMMEST = 110  # the level of the brightest twentieth of the face's surroundings, so not of the skin
GREYEST = 3  # levels by which their colours stray from one hue, so that a tinted infrared picture is grey too


class Liveness:
    """The two networks, loaded. Any thread may use it."""

    def __init__(self, models: ModelFinder, *, insist: bool = True) -> None:
        first, second = (models.find(file, insist=insist) for file in LIVENESS_FILES)
        self._model = OnnxModel(models.converted(first, lambda _: _convert(first, second), version="1"))

    def judge(self, bgr: Pixels, box: Rect, roll: float = 0) -> float | None:
        """The probability that a face in this frame is live, or None where the networks cannot tell."""
        if box.size < SMALLEST:
            return None
        near, wide = (_surroundings(bgr, box, roll, growth) for growth in GROWTHS)
        _, colour, _ = np.linalg.eigvalsh(np.cov(wide.reshape(-1, 3).T))  # The largest variance is that of brightness.
        if np.percentile(wide, 95) < DIMMEST or colour < GREYEST**2:
            return None
        (logits,) = self._model.run(np.dstack([near, wide])[None])
        odds = np.exp(logits.reshape(2, 3).astype(float))
        return float(np.mean(odds[:, LIVE] / odds.sum(axis=1)))


def _surroundings(bgr: Pixels, box: Rect, roll: float, growth: float) -> Pixels:
    """As in training: the box grows as far as the frame allows, is slid inside it, and is shrunk without smoothing."""
    frame = Rect.of(bgr)
    growth = min(growth, frame.width / box.width, frame.height / box.height)
    area = Rect.around(box.centre, growth * box.width, growth * box.height)
    x, y = min(max(area.x, 0), frame.width - area.width), min(max(area.y, 0), frame.height - area.height)
    chip = cv2.resize(cut(bgr, Rect(x, y, area.width, area.height))[0], (CHIP, CHIP))
    return np.asarray(np.rot90(chip, round(roll / QUARTER)), np.uint8)


def _convert(*paths: Path) -> bytes:
    from app.faces.minifasnet import both_as_onnx

    return both_as_onnx(*paths)
