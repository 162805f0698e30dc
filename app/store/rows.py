"""A view of a face as the columns that three tables share, and whether they are still sound."""

import io
import warnings
import zlib
from collections.abc import Sequence
from contextlib import suppress
from itertools import compress
from typing import Any

import numpy as np

from app.faces.landmarks import Landmarks
from app.faces.networks import NETWORKS
from app.faces.view import View
from app.store.database import Database

VIEW = "vector, turn, quality, crop, date, track, landmarks, checksum"
BARE_VIEW = "vector, turn, quality, x'', date, track, NULL, 0"  # without the crop, which is most of the bytes
VIEW_MARKS = "?, ?, ?, ?, ?, ?, ?, ?"
_COLUMNS = VIEW_MARKS.count("?")

LARGEST_COMPONENT = 10  # of a vector
WIDEST_CROP = 1024  # pixels


def to_row(view: View) -> tuple[object, ...]:
    vector, landmarks = view.embedding.astype("<f4").tobytes(), view.landmarks and view.landmarks.to_bytes()
    turn, quality, date = float(view.turn), float(view.quality), float(view.date)
    return vector, turn, quality, view.crop, date, view.track, landmarks, zlib.crc32(view.crop)


def to_view(row: Sequence[Any]) -> View:
    vector, turn, quality, crop, date, track, landmarks, _ = row
    return View(np.frombuffer(vector, "<f4"), turn, quality, crop, date, track, None, Landmarks.from_bytes(landmarks))


def sound_rows(database: Database, query: str, *parameters: object) -> list[Any]:
    """The undamaged rows of a query that ends in a view's columns. One garbled vector would spoil every score."""
    dimensions = NETWORKS[database.setting("embedder", None)].dimensions
    rows = [row for row in database.rows(query, *parameters) if _is_well_formed(row[-_COLUMNS:], dimensions)]
    vectors = np.frombuffer(b"".join(row[-_COLUMNS] for row in rows), "<f4").reshape(-1, dimensions)
    return list(compress(rows, (np.abs(vectors) <= LARGEST_COMPONENT).all(axis=1)))


def _is_well_formed(row: Sequence[Any], dimensions: int) -> bool:
    vector, turn, quality, crop, date, _, _, checksum = row
    return (
        type(vector) is bytes
        and len(vector) == 4 * dimensions
        and type(turn) is type(quality) is type(date) is float
        and 0 <= turn <= 1
        and 0 <= quality <= 1
        and 0 <= date <= 1e11
        and is_intact(crop, checksum)
    )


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
