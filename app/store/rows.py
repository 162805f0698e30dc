"""A view of a face as the columns that three tables share."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from app.faces.view import FaceView

VIEW = "vector, turn, quality, crop, date, track"
BARE_VIEW = "vector, turn, quality, x'', date, track"  # without the crop, which is most of the bytes
VIEW_MARKS = "?, ?, ?, ?, ?, ?"


def to_row(view: FaceView) -> tuple[object, ...]:
    return view.vector.astype("<f4").tobytes(), view.turn, view.quality, view.crop, view.date, view.track


def to_view(row: Sequence[Any]) -> FaceView:
    return FaceView(np.frombuffer(row[0], "<f4"), *row[1:])
