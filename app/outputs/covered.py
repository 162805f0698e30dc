"""Writes a video or photo again with its covers. It is made from pixels and sound alone, so no metadata comes along."""

from collections.abc import Iterable, Sequence
from contextlib import closing
from itertools import zip_longest
from pathlib import Path

import cv2

from app.blur.covers import Covers
from app.errors import FamiliarError
from app.media.files.video_picture import true_colours
from app.media.frame import Frame, Pixels
from app.media.source import Source
from app.outputs.encoder import KEEPSAKE
from app.outputs.video import VideoWriter

PHOTO_ENDINGS = ".jpg", ".jpeg", ".png", ".webp", ".tif", ".tiff", ".bmp"


def write_photo(path: Path, bgr: Pixels, covers: Covers) -> None:
    written, encoded = cv2.imencode(path.suffix.lower(), covers.paint(bgr))
    if not written:
        raise FamiliarError(f"The photo is too large for a {path.suffix} file. End the name with .png.")
    path.write_bytes(encoded.tobytes())


def write_video(path: Path, source: Source, frames: Iterable[Frame], covers: Sequence[Covers]) -> None:
    with closing(VideoWriter(path, source, KEEPSAKE)) as writer:
        for frame, its in zip_longest(frames, covers):
            if frame is None or its is None:
                raise FamiliarError(f"{source.path} changed while it was being read. Try again once it is complete.")
            writer.write(frame, its.paint(true_colours(frame.picture)) if its.found or its.guessed else None)
