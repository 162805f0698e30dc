"""A view of a face as the columns that three tables share."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from app.faces.view import View

VIEW = "vector, turn, quality, crop, date, track"
BARE_VIEW = "vector, turn, quality, x'', date, track"  # without the crop, which is most of the bytes
VIEW_MARKS = "?, ?, ?, ?, ?, ?"


def to_row(view: View) -> tuple[object, ...]:
    return view.embedding.astype("<f4").tobytes(), view.turn, view.quality, view.crop, view.date, view.track


def to_view(row: Sequence[Any]) -> View:
    return View(np.frombuffer(row[0], "<f4"), *row[1:])
