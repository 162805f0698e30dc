"""A photo with a number on each face, to choose by."""

from collections.abc import Mapping

import cv2

from app.faces.geometry import resize
from app.media.frame import Box, Pixels

LONG_SIDE = 1600  # pixels
_YELLOW, _BLACK = (0, 220, 255), (0, 0, 0)


def numbered_faces(bgr: Pixels, boxes: Mapping[int, Box]) -> Pixels:
    scale = min(2, LONG_SIDE / max(bgr.shape[:2]))
    picture = resize(bgr, scale).copy()
    for number, box in boxes.items():
        x, y, width, height = (round(side * scale) for side in box)
        cv2.rectangle(picture, (x, y), (x + width, y + height), _YELLOW, 2)
        font = cv2.FONT_HERSHEY_SIMPLEX, min(1.5, max(0.6, width / 120))
        (wide, tall), _ = cv2.getTextSize(str(number), *font, 2)
        top = max(0, y - tall - 10)
        cv2.rectangle(picture, (x, top), (x + wide + 10, top + tall + 10), _YELLOW, cv2.FILLED)
        cv2.putText(picture, str(number), (x + 5, top + tall + 5), *font, _BLACK, 2, cv2.LINE_AA)
    return picture
