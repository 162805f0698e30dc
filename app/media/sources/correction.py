"""Putting right a picture that is squeezed or on its side, and carries no tag to say so."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from app.media.frame import Picture, Pixels
from app.media.source import SourceOptions

_ROTATIONS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}


def corrected(picture: Picture, options: SourceOptions) -> Picture:
    """Stretched, then rotated, then mirrored, as far as the options ask."""
    return _Corrected(picture, options) if options.aspect or options.rotate or options.mirror else picture


def rotated(pixels: Pixels, degrees: int) -> Pixels:
    """Clockwise, by 0, 90, 180 or 270."""
    return np.asarray(cv2.rotate(pixels, _ROTATIONS[degrees]), np.uint8) if degrees else pixels


@dataclass(frozen=True)
class _Corrected:
    original: Picture
    options: SourceOptions

    @cached_property
    def luma(self) -> Pixels:
        return self._correct(self.original.luma)

    @cached_property
    def bgr(self) -> Pixels:
        return self._correct(self.original.bgr)

    def _correct(self, pixels: Pixels) -> Pixels:
        if aspect := self.options.aspect:
            height, width = pixels.shape[:2]
            size = max(width, round(height * aspect)), max(height, round(width / aspect))  # No detail is given up.
            pixels = np.asarray(cv2.resize(pixels, size), np.uint8)
        pixels = rotated(pixels, self.options.rotate)
        return np.asarray(cv2.flip(pixels, 1), np.uint8) if self.options.mirror else pixels
