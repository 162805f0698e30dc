"""Photos as a camera might show them on a bad day: at night, from afar, or partly hidden."""

import cv2
import numpy as np

from app.faces.geometry import resize
from app.learn.arrays import Floats
from app.media.frame import Pixels

FACE_SHARE = 0.44  # of the width of a photo in LFW
MASK_COLOURS = ((225, 195, 150), (240, 240, 240), (28, 28, 28))  # BGR: surgical blue, white and black


def at_night(bgr: Pixels, rng: np.random.Generator) -> Pixels:
    """Grey, dim and grainy, and mostly smaller."""
    grey = resize(bgr, rng.uniform(0.4, 1.1)).mean(axis=2)
    grey = rng.uniform(0.4, 0.9) * grey + rng.normal(0, rng.uniform(1, 10), grey.shape)
    return np.asarray(cv2.cvtColor(grey.clip(0, 255).astype(np.uint8), cv2.COLOR_GRAY2BGR), np.uint8)


def from_afar(bgr: Pixels, rng: np.random.Generator) -> Pixels:
    """A fifth to a half of the size, and compressed."""
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(60, 95))]
    _, jpeg = cv2.imencode(".jpg", resize(bgr, rng.uniform(0.2, 0.5)), quality)
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), np.uint8)


def with_mask(bgr: Pixels, landmarks: Floats, rng: np.random.Generator) -> Pixels:
    """A mask of any cut and colour. `landmarks` are YuNet's five."""
    top, wide, chin = rng.uniform(0.15, 0.5), rng.uniform(0.85, 1.15), rng.uniform(1.6, 1.9)
    cheek = top + rng.uniform(0, 0.25)
    side = [(0.3, top + 0.03), (wide, cheek), (0.95 * wide, 1.05), (rng.uniform(0.55, 0.8) * wide, chin - 0.25)]
    outline = [(0, top), *side, (0.25, chin), (-0.25, chin), *[(-x, y) for x, y in reversed(side)]]
    colour = np.array(MASK_COLOURS[rng.integers(3)]) if rng.random() < 0.7 else rng.uniform(20, 235, 3)
    drawn = bgr.copy()
    cv2.fillPoly(drawn, [_placed(outline, landmarks)], colour.tolist(), cv2.LINE_AA)
    for fold in np.linspace(cheek + 0.2, chin - 0.45, rng.choice([0, 3])):
        pleat = _placed([(-0.7 * wide, fold), (0, fold + 0.06), (0.7 * wide, fold)], landmarks)
        cv2.polylines(drawn, [pleat], False, (0.82 * colour).tolist(), 1, cv2.LINE_AA)
    return drawn


def with_sunglasses(bgr: Pixels, landmarks: Floats, rng: np.random.Generator) -> Pixels:
    """Round or squarish lenses, dark or black. `landmarks` are YuNet's five."""
    wide, high, roundness = rng.uniform(0.36, 0.48), rng.uniform(0.22, 0.36), rng.uniform(0.5, 1)
    angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    lens = np.sign(circle) * np.abs(circle) ** roundness * (wide, high)
    colour = (rng.uniform(5, 35) + rng.uniform(0, 15, 3)).tolist()
    drawn = bgr.copy()
    thickness = max(1, round(np.linalg.norm(landmarks[1] - landmarks[0]) / 14))
    cv2.polylines(drawn, [_placed([(-1.1, -0.08), (1.1, -0.08)], landmarks)], False, colour, thickness, cv2.LINE_AA)
    for eye in -0.52, 0.52:
        cv2.fillPoly(drawn, [_placed(np.add(lens, (eye, 0.04)).tolist(), landmarks)], colour, cv2.LINE_AA)
    opacity = min(1.0, rng.uniform(0.8, 1.2))
    return np.asarray(cv2.addWeighted(drawn, opacity, bgr, 1 - opacity, 0), np.uint8)


def behind_something(bgr: Pixels, landmarks: Floats, rng: np.random.Generator) -> Pixels:
    """With an oval of skin or hair, such as a hand or a passing head, over one side. `landmarks` are YuNet's five."""
    angles, side = np.linspace(0, 2 * np.pi, 24, endpoint=False), rng.uniform(0, 2 * np.pi)
    centre = rng.uniform(0.7, 1.3) * np.array([np.cos(side), np.sin(side)]) + (0, 0.5)
    oval = centre + np.column_stack([np.cos(angles), np.sin(angles)]) * rng.uniform(0.6, 1.2, 2)
    x, y = np.clip(landmarks[2], 0, np.array(bgr.shape[1::-1]) - 1).astype(int)
    drawn = bgr.copy()
    cv2.fillPoly(drawn, [_placed(oval.tolist(), landmarks)], (bgr[y, x] * rng.uniform(0.2, 1)).tolist(), cv2.LINE_AA)
    return drawn


def _placed(outline: list[tuple[float, float]], landmarks: Floats) -> np.ndarray:
    """To pixels, from a frame in which the eyes are at (-0.5, 0) and (0.5, 0), and the mouth is at (0, 1)."""
    eyes, mouth = landmarks[:2].mean(axis=0), landmarks[3:].mean(axis=0)
    return np.asarray(np.round(eyes + np.array(outline) @ [landmarks[1] - landmarks[0], mouth - eyes]), np.int32)
