"""Rows of thumbnails as one picture."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from app.media.files.photos import decode_jpeg
from app.media.frame import Pixels

SIDE, LABEL = 112, 96  # pixels


def contact_sheet(rows: Mapping[int, Sequence[bytes]]) -> Pixels:
    """Each row is a number and its JPEG thumbnails."""
    sheet = np.full((len(rows) * (SIDE + 4), LABEL + max(map(len, rows.values())) * (SIDE + 4), 3), 32, np.uint8)
    for row, (number, thumbnails) in enumerate(rows.items()):
        top = row * (SIDE + 4) + 2
        cv2.putText(sheet, str(number), (10, top + SIDE // 2 + 10), cv2.FONT_HERSHEY_SIMPLEX, 0.8, (255, 255, 255), 2)
        for column, thumbnail in enumerate(thumbnails):
            left = LABEL + column * (SIDE + 4)
            sheet[top : top + SIDE, left : left + SIDE] = cv2.resize(decode_jpeg(thumbnail), (SIDE, SIDE))
    return sheet
