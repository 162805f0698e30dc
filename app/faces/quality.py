"""How far a face's vector can be trusted, judged from its pixels."""

from dataclasses import dataclass

import cv2
import numpy as np

from app.faces.detector import Detection
from app.faces.geometry import Rect, cut
from app.faces.view import Flaw
from app.media.frame import Pixels

# Each pair is (worthless, as good as any). Stricter ones learn less; looser ones let different people look alike.
SIZE = (20, 44)  # pixels across
SCORE = (0.75, 0.88)  # the detector's, which falls for blurred and half-hidden faces
# Noise over contrast, as if the face were 100 px, and the quality at each. Not brightness, which would judge skin.
GRAINS, GRAIN_QUALITIES = (0.1, 0.3, 1.0), (1, 0.6, 0)
COLOURLESS = 0.7  # the most that a grey picture gets, since an infrared camera may have smoothed its grain away
FRONTAL, PROFILE = 0.1, 0.2  # the detector's turn

_NOISE_MASK = np.outer([1, -2, 1], [1, -2, 1]) / 6  # Immerkær (1996): blind to smooth shading, with unit gain for noise


@dataclass(frozen=True)
class Assessment:
    quality: float
    turn: float
    grain: float
    flaw: Flaw | None


def assess(bgr: Pixels, face: Detection) -> Assessment:
    middle, _ = cut(bgr, Rect.around(face.box.centre, *[min(0.7 * face.box.size, 200)] * 2))
    green = middle[..., 1].astype(np.float32)
    noise = 1.25 * float(np.abs(cv2.filter2D(green, -1, _NOISE_MASK)).mean())
    grain = noise / max(1, float(green.std())) * 100 / face.box.size
    colourless = cv2.absdiff(middle[..., 0], middle[..., 2]).mean() < 3
    size = _ramp(face.box.size, *SIZE)
    light = min(float(np.interp(grain, GRAINS, GRAIN_QUALITIES)), COLOURLESS if colourless else 1)
    turn = _ramp(face.turn, FRONTAL, PROFILE)
    flaw: Flaw | None = "small" if size < 0.7 else "dark" if light <= COLOURLESS else "turned" if turn > 0.3 else None
    return Assessment(min(size, light, _ramp(face.score, *SCORE)), turn, grain, flaw)


def restore(chip: Pixels, assessment: Assessment) -> Pixels:
    """Smooth and brighten a night face. The network reads grain as features, and the same ones in everybody."""
    if assessment.flaw != "dark" or assessment.grain < GRAINS[0]:
        return chip
    smooth = cv2.GaussianBlur(chip, (0, 0), min(3, 3.5 * assessment.grain**0.5))
    return np.asarray(cv2.convertScaleAbs(smooth, alpha=130 / max(30, chip[30:125, 30:120].mean())), np.uint8)


def _ramp(value: float, zero_at: float, one_at: float) -> float:
    return min(1.0, max(0.0, (value - zero_at) / (one_at - zero_at)))
