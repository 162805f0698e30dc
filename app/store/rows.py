"""A view of a face as the columns that three tables share, and whether they are still sound."""

import io
import warnings
import zlib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from app.faces.landmarks import Landmarks
from app.faces.view import DIMENSIONS, View
from app.learn.arrays import Mask

VIEW = "vector, turn, quality, crop, date, track, landmarks, checksum"
BARE_VIEW = "vector, turn, quality, x'', date, track, NULL, 0"  # without the crop, which is most of the bytes
VIEW_MARKS = "?, ?, ?, ?, ?, ?, ?, ?"
WELL_FORMED = f"typeof(vector) = 'blob' AND length(vector) = {4 * DIMENSIONS} AND turn + quality BETWEEN 0 AND 2"

LARGEST_COMPONENT = 10  # of a vector; the networks' are under 1
WIDEST_CROP = 1024  # pixels


def to_row(view: View) -> tuple[object, ...]:
    vector, landmarks = view.embedding.astype("<f4").tobytes(), view.landmarks and view.landmarks.to_bytes()
    turn, quality, date = float(view.turn), float(view.quality), float(view.date)
    return vector, turn, quality, view.crop, date, view.track, landmarks, zlib.crc32(view.crop)


def to_view(row: Sequence[Any]) -> View:
    vector, turn, quality, crop, date, track, landmarks, _ = row
    return View(np.frombuffer(vector, "<f4"), turn, quality, crop, date, track, None, Landmarks.from_bytes(landmarks))


def is_sound(row: Sequence[Any]) -> bool:
    """One garbled vector would spoil every score."""
    vector, turn, quality, crop, date, *_, checksum = row
    return (
        isinstance(vector, bytes)
        and len(vector) == 4 * DIMENSIONS
        and bool(are_plausible([vector])[0])
        and all(isinstance(share, float) and 0 <= share <= 1 for share in (turn, quality))
        and isinstance(date, float)
        and 0 <= date <= 1e11
        and is_intact(crop, checksum)
    )


def are_plausible(vectors: Sequence[bytes]) -> Mask:
    components = np.frombuffer(b"".join(vectors), "<f4").reshape(-1, DIMENSIONS)
    return np.asarray((np.abs(components) <= LARGEST_COMPONENT).all(axis=1))


def is_intact(crop: object, checksum: object) -> bool:
    return isinstance(crop, bytes) and zlib.crc32(crop) == checksum


def intact_crop(rows: list[tuple[bytes, int]]) -> bytes | None:
    """From the answer to a query for one face's crop and checksum."""
    return next((crop for crop, checksum in rows if crop and is_intact(crop, checksum)), None)


def is_whole_jpeg(crop: bytes) -> bool:
    from PIL import Image

    with suppress(OSError, Image.DecompressionBombError), warnings.catch_warnings(action="ignore"):
        if max((image := Image.open(io.BytesIO(crop), formats=["JPEG"])).size) <= WIDEST_CROP:
            image.load()
            return True
    return False
