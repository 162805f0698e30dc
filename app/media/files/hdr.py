"""HDR video for an ordinary screen, by the curves of ITU-R BT.2100 and the reference white of BT.2408."""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from app.media.frame import Pixels

PQ, HLG = 16, 18  # FFmpeg's numbers for the two transfer curves

_WHITE, _HLG_PEAK, _PQ_PEAK = 203, 1000, 10000  # cd/m². Light is counted in whites from here on.
_BRIGHTEST = _PQ_PEAK / _WHITE
_KNEE = 0.6  # Light up to this is kept exactly, which covers skin. Higher leaves less room for highlights.
_STRIP = 16  # rows at a time, which stay in the processor's cache
_STEPS = np.linspace(0, 1, 2**16)
# In BGR order.
_LUMINANCE = np.array([[0.0593, 0.6780, 0.2627]])
_BT2020_TO_BT709 = np.array([[1.1187, -0.1006, -0.0182], [-0.0083, 1.1329, -0.1246], [-0.0728, -0.5876, 1.6605]])


def tone_mapped(signal: NDArray[np.uint16], transfer: int, wide_gamut: bool) -> Pixels:
    """From (height, width, 3) in 16-bit BGR, under PQ or HLG, to BT.709's colours."""
    strips = (signal[top : top + _STRIP] for top in range(0, len(signal), _STRIP))
    return np.concatenate([_tone_mapped(strip, transfer, wide_gamut) for strip in strips])


def _tone_mapped(signal: NDArray[np.uint16], transfer: int, wide_gamut: bool) -> Pixels:
    light: cv2.typing.MatLike = _light(transfer).take(signal)
    if transfer == HLG:  # It holds the scene's light, which the screen shows with a gamma of 1.2.
        gain = cv2.pow(cv2.transform(light, _LUMINANCE) + 1e-9, 0.2) * (_HLG_PEAK / _WHITE)
        light = cv2.multiply(light, cv2.merge([gain] * 3))
    if wide_gamut:
        light = cv2.transform(light, _BT2020_TO_BT709)
    roots = cv2.sqrt(np.clip(light, 0, _BRIGHTEST)) * ((len(_STEPS) - 1) / _BRIGHTEST**0.5)  # finer in the shadows
    return np.asarray(_levels().take(roots.astype(np.uint16)))


@cache
def _light(transfer: int) -> NDArray[np.float32]:
    """For each value of the signal."""
    if transfer == HLG:
        light = np.where(_STEPS <= 0.5, _STEPS**2 / 3, (np.exp((_STEPS - 0.55991073) / 0.17883277) + 0.28466892) / 12)
    else:
        root = _STEPS ** (1 / 78.84375)
        light = ((root - 0.8359375).clip(0) / (18.8515625 - 18.6875 * root)) ** (1 / 0.1593017578125) * _BRIGHTEST
    return np.asarray(light, np.float32)


@cache
def _levels() -> Pixels:
    """The 8-bit level for each step of the light's square root. Highlights approach white, and never clip."""
    light = _STEPS**2 * _BRIGHTEST
    over = (light - _KNEE).clip(0)
    shown = np.minimum(light, _KNEE) + over / (1 + over / (1 - _KNEE))
    return np.asarray(np.round(255 * shown ** (1 / 2.4)), np.uint8)
