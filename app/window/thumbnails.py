"""A face as a small picture: square for a photo that the user named, round for one that was seen."""

from functools import lru_cache

import cv2
import numpy as np

from app.media.frame import Pixels
from app.outputs.canvas import RAISED, SURFACE, WHITE, Colour, blank, chip, outline, paste

_MARGIN = 0.19  # of a crop that is cut from each side. The face itself begins at a quarter.


def draw_square(canvas: Pixels, crop: bytes | None, colour: Colour, x: int, y: int, side: int) -> None:
    """Like the others here, centred on (x, y)."""
    paste(canvas, _face(crop, side), x - side // 2, y - side // 2)
    outline(canvas, (x - side // 2, y - side // 2, side, side), colour, 2 + side // 40)


def draw_round(canvas: Pixels, crop: bytes | None, colour: Colour, x: int, y: int, side: int) -> None:
    side |= 1  # so that it has a middle pixel
    left, top = x - side // 2, y - side // 2
    if min(left, top) < 0 or left + side > canvas.shape[1] or top + side > canvas.shape[0]:
        return
    cv2.circle(canvas, (x, y), side // 2, colour, cv2.FILLED, cv2.LINE_AA)
    under, inside = canvas[top : top + side, left : left + side], _disc(side)
    under[:] = cv2.blendLinear(_face(crop, side), under, inside, 1 - inside)


def draw_count(canvas: Pixels, count: int, x: int, y: int) -> None:
    """A node's multiplicity."""
    text = str(count) if count < 1000 else f"{count // 1000}k" if count < 1_000_000 else f"{count // 1_000_000}M"
    badge = chip(f"\N{MULTIPLICATION SIGN}{text}", 11, SURFACE, WHITE, padding=2)[2:-1]
    paste(canvas, badge, x - badge.shape[1] // 2, y - badge.shape[0] // 2)


@lru_cache(maxsize=512)
def _face(crop: bytes | None, side: int) -> Pixels:
    """Most faces are the same from one refresh to the next, so they are decoded once."""
    pixels = cv2.imdecode(np.frombuffer(crop, np.uint8), cv2.IMREAD_COLOR) if crop else None
    if pixels is None:
        return blank(side, side, RAISED)
    cut = int(min(pixels.shape[:2]) * _MARGIN)
    middle = pixels[cut : pixels.shape[0] - cut, cut : pixels.shape[1] - cut]
    return np.asarray(cv2.resize(middle, (side, side), interpolation=cv2.INTER_AREA))


@lru_cache(maxsize=64)
def _disc(side: int) -> np.ndarray:
    """(side, side) 1 inside the coloured rim, with a soft edge."""
    y, x = np.mgrid[:side, :side] - side // 2
    return np.asarray((side / 2 - 1.5 - side // 40 - np.hypot(x, y)).clip(0, 1), np.float32)
