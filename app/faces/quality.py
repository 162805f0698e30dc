"""How far a face's embedding can be trusted, judged from its pixels."""

from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from app.faces.detector import Detection
from app.faces.geometry import Rect, cut
from app.faces.view import Flaw
from app.media.frame import Pixels

FRONTAL, PROFILE = 0.1, 0.2  # the detector's turn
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
    light: float  # the quality as far as grain and colour go
    dithered: bool
    flaw: Flaw | None


@dataclass(frozen=True)
class Tolerance:
    """How much a network can take. A stricter one learns less; a looser one lets different people look alike."""

    sizes: tuple[float, float]  # pixels across at which a face is worthless, and as good as any
    scores: tuple[float, float]  # the same for the detector's score, which falls for blurred and half-hidden faces
    grains: Mapping[float, float]  # grain -> quality, from the most that does no harm
    colourless: float  # the most that a grey picture gets, since an infrared camera may have smoothed its grain away
    restored_up_to: float  # the light of a night face
    smoothing: float  # the blur of a night face, in chip pixels at a grain of 1
    brightens: bool  # a night face
    # Some networks give a short vector for a face that they can make little of, whatever the reason. The lengths at
    # which it is worthless, and as good as any.
    lengths: tuple[float, float] | None = None

    def assess(self, bgr: Pixels, face: Detection) -> Assessment:
        middle, _ = cut(bgr, Rect.around(face.box.centre, *[min(0.7 * face.box.size, 200)] * 2))
        green = middle[..., 1].astype(np.float32)
        # A palette leaves few levels, far apart, and dithers between them. That looks like grain, but hides little.
        levels = np.flatnonzero(np.bincount(middle[..., 1].ravel()))
        if dithered := bool(np.ptp(levels) > DITHER_STEP * len(levels)):
            green = np.asarray(cv2.GaussianBlur(green, (0, 0), 1), np.float32)
        noise = 1.25 * float(np.abs(cv2.filter2D(green, -1, _NOISE_MASK)).mean())
        grain = noise / max(1, float(green.std())) * 100 / face.box.size
        light = float(np.interp(grain, list(self.grains), list(self.grains.values())))
        if grey := cv2.absdiff(middle[..., 0], middle[..., 2]).mean() < 3:
            light = min(light, self.colourless)
        size, turn = _ramp(face.box.size, *self.sizes), _ramp(face.turn, FRONTAL, PROFILE)
        small = size < FLAWED or (light <= FLAWED and face.box.size < FINE and not grey and bgr[::8, ::8].mean() > DIM)
        flaws: dict[Flaw, bool] = {"small": bool(small), "dark": light <= FLAWED, "turned": turn > 0.3}
        flaw = next((flaw for flaw, present in flaws.items() if present), None)
        return Assessment(min(size, light, _ramp(face.score, *self.scores)), turn, grain, light, dithered, flaw)

    def restore(self, chip: Pixels, assessment: Assessment) -> Pixels:
        """Smooth a night face. A network reads grain as features, and the same ones in everybody."""
        if assessment.dithered:
            chip = np.asarray(cv2.GaussianBlur(chip, (0, 0), len(chip) / 120), np.uint8)
        if assessment.flaw == "small" or assessment.light > self.restored_up_to or assessment.grain < min(self.grains):
            return chip
        smooth = cv2.GaussianBlur(chip, (0, 0), self.smoothing * min(0.73, assessment.grain) ** 0.5)
        edge = len(chip) // 5
        gain = 130 / max(30, chip[edge:-edge, edge:-edge].mean()) if self.brightens else 1
        return np.asarray(cv2.convertScaleAbs(smooth, alpha=gain), np.uint8)

    def quality(self, assessment: Assessment, length: float) -> float:
        """`length` is that of the vector which the network gave."""
        return min(assessment.quality, _ramp(length, *self.lengths) if self.lengths else 1)


def _ramp(value: float, zero_at: float, one_at: float) -> float:
    return min(1.0, max(0.0, (value - zero_at) / (one_at - zero_at)))
