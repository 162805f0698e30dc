"""How far a face's embedding can be trusted, judged from its pixels. The likeness is fitted to what this says."""

from dataclasses import dataclass

import cv2
import numpy as np

from app.faces.detector import Detection
from app.faces.geometry import Rect, cut
from app.faces.view import Flaw
from app.media.frame import Pixels

FRONTAL, PROFILE = 0.1, 0.2  # the detector's turn
SIZES = 16, 32  # pixels across at which a face is worthless, and as good as any
SCORES = 0.6, 0.86  # the same for the detector's score, which falls for blurred and half-hidden faces
GRAINS = {0.15: 1, 0.6: 0.75, 1.2: 0.5, 2.5: 0}  # grain -> quality
RESTORED = 0.95  # the quality, as far as grain goes, under which a face is smoothed
SMOOTHING = 0.015  # of a chip's width, at a grain of 1
FLAWED = 0.7  # the quality up to which a face is called small or dark
FINE = 44  # pixels across, under which a face's own features pass for grain
DIM = 50  # the mean level of a whole picture under which such a face is taken to be grainy all the same
DITHER_STEP = 8  # the mean gap between grey levels from which they are a palette's

_NOISE_MASK = np.outer([1, -2, 1], [1, -2, 1]) / 6  # Immerkær (1996): blind to smooth shading, with unit gain for noise


@dataclass(frozen=True)
class Assessment:
    quality: float
    turn: float
    grain: float  # noise over contrast, as if the face were 100 px. Not brightness, which would judge skin.
    light: float  # the quality as far as grain goes
    dithered: bool
    flaw: Flaw | None


def assess(bgr: Pixels, face: Detection) -> Assessment:
    middle, _ = cut(bgr, Rect.around(face.box.centre, *[min(0.7 * face.box.size, 200)] * 2))
    green = middle[..., 1].astype(np.float32)
    # A palette leaves few levels, far apart, and dithers between them. That looks like grain, but hides little.
    levels = np.flatnonzero(np.bincount(middle[..., 1].ravel()))
    if dithered := bool(np.ptp(levels) > DITHER_STEP * len(levels)):
        green = np.asarray(cv2.GaussianBlur(green, (0, 0), 1), np.float32)
    noise = 1.25 * float(np.abs(cv2.filter2D(green, -1, _NOISE_MASK)).mean())
    grain = noise / max(1, float(green.std())) * 100 / face.box.size
    light = float(np.interp(grain, list(GRAINS), list(GRAINS.values())))
    grey = cv2.absdiff(middle[..., 0], middle[..., 2]).mean() < 3
    size, turn = _ramp(face.box.size, *SIZES), _ramp(face.turn, FRONTAL, PROFILE)
    small = size < FLAWED or (light <= FLAWED and face.box.size < FINE and not grey and bgr[::8, ::8].mean() > DIM)
    flaws: dict[Flaw, bool] = {"small": bool(small), "dark": light <= FLAWED, "turned": turn > 0.3}
    flaw = next((flaw for flaw, present in flaws.items() if present), None)
    return Assessment(min(size, light, _ramp(face.score, *SCORES)), turn, grain, light, dithered, flaw)


def restore(chip: Pixels, assessment: Assessment) -> Pixels:
    """Smooth a night face. A network reads grain as features, and the same ones in everybody."""
    if assessment.dithered:
        chip = np.asarray(cv2.GaussianBlur(chip, (0, 0), len(chip) / 120), np.uint8)
    if assessment.flaw == "small" or assessment.light > RESTORED:
        return chip
    sigma = SMOOTHING * len(chip) * min(0.73, assessment.grain) ** 0.5
    return np.asarray(cv2.GaussianBlur(chip, (0, 0), sigma), np.uint8)


def _ramp(value: float, zero_at: float, one_at: float) -> float:
    return min(1.0, max(0.0, (value - zero_at) / (one_at - zero_at)))
