"""The faces of a photo, each as a track of one view."""

import logging
from collections.abc import Iterable

from app.faces.photo_search import MOST_FACES, find_faces
from app.faces.reader import FaceReader
from app.media.frame import Pixels
from app.tracking.scene import Scene, TrackedFace
from app.tracking.track import CERTAIN

log = logging.getLogger(__name__)


def read_faces(reader: FaceReader, bgr: Pixels, name: str = "A photo", *, every_face: bool = True) -> list[TrackedFace]:
    """Largest first. This is the slow part of naming them, and any thread may do it."""
    faces = find_faces(reader.detector, bgr, every_face=every_face)
    if len(faces) > MOST_FACES:
        log.warning("%s has more than %d faces, and the rest are left out. Cut it into parts.", name, MOST_FACES)
        del faces[MOST_FACES:]
    return [
        TrackedFace(number, face.box.in_pixels_of(bgr), view, certain=face.score >= CERTAIN)
        for number, (face, view) in enumerate(zip(faces, reader.read(bgr, faces, thorough=True), strict=True), start=1)
    ]


def photo_scene(faces: Iterable[TrackedFace]) -> Scene:
    """With no later frame to confirm it, what may be a pattern is left out."""
    return Scene("", 0, 0, tuple(face for face in faces if face.certain))
