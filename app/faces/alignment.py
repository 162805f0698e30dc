"""Turning a face upright and to the size that the embedder was trained on."""

import cv2
import numpy as np

from app.faces.detector import Detection
from app.faces.geometry import cut
from app.faces.network import Network
from app.media.frame import Pixels


def align(bgr: Pixels, face: Detection, network: Network) -> Pixels:
    """The square chip that the network takes."""
    gain, shift = network.to_chip(face)
    if abs(gain) < 0.5:  # Warping a large face directly would alias.
        scale = 0.5 ** int(-np.log2(max(abs(gain), 1e-3)))
        bgr, corner = cut(bgr, face.box.square(2.5), scale)
        shift, gain = shift + gain * (complex(*corner) + (1 + 1j) * (1 / scale - 1) / 2), gain / scale
    matrix = np.array([[gain.real, -gain.imag, shift.real], [gain.imag, gain.real, shift.imag]])
    return np.asarray(cv2.warpAffine(bgr, matrix, (network.chip,) * 2, borderMode=cv2.BORDER_REPLICATE), np.uint8)
