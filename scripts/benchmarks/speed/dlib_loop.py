"""The usual loop, as face_recognition's webcam examples have it: LANDMARKS RESNET PHOTOS EVERY SHRINK.

It needs only dlib and numpy. Pictures come from raw_pictures.py, and reading them is not timed.
"""

import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any

import dlib
import numpy as np

from speed.usage import Stopwatch

TOLERANCE = 0.6  # dlib's own threshold
UPSAMPLE = 1


def pictures() -> Iterator[Any]:
    """(height, width, 3) RGB."""
    while header := sys.stdin.buffer.readline():
        height, width = map(int, header.split())
        yield np.frombuffer(bytearray(sys.stdin.buffer.read(height * width * 3)), np.uint8).reshape(height, width, 3)


def main(landmarks_file: str, resnet_file: str, photos: int, every: int, shrink: int) -> None:
    detect, landmarks = dlib.get_frontal_face_detector(), dlib.shape_predictor(landmarks_file)
    network = dlib.face_recognition_model_v1(resnet_file)

    def vectors(rgb: Any) -> list[Any]:
        boxes = sorted(detect(rgb, UPSAMPLE), key=lambda box: -box.area())
        return [np.array(network.compute_face_descriptor(rgb, landmarks(rgb, box))) for box in boxes]

    incoming = pictures()
    known = np.array([vector for photo in islice(incoming, photos) for vector in vectors(photo)[:1]]).reshape(-1, 128)
    watch, frames, found, named = Stopwatch(), 0, 0, 0
    for rgb in incoming:
        if frames % every == 0:  # The others show the last boxes again.
            with watch:
                small = dlib.resize_image(rgb, len(rgb) // shrink, rgb.shape[1] // shrink) if shrink > 1 else rgb
                matches = [bool((np.linalg.norm(known - face, axis=1) <= TOLERANCE).any()) for face in vectors(small)]
        frames, found, named = frames + 1, found + len(matches), named + sum(matches)
    watch.report(frames=frames, found=found, named=named, version=dlib.__version__, blas=dlib.DLIB_USE_BLAS)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], *map(int, sys.argv[3:]))
