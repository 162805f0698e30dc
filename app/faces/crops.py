"""The piece of picture that is kept of a face: unaligned, with the face in its middle half."""

from dataclasses import replace

import cv2
import numpy as np

from app.errors import FamiliarError
from app.faces.detector import Detection, Detector
from app.faces.geometry import Rect, cut
from app.faces.landmarks import Landmarks
from app.media.files.photos import decode_jpeg, encode_jpeg
from app.media.frame import Pixels

CROP = 224  # pixels across at most: the face is then about as large as in a network's chip
MARGINS = 0.21, 0.27  # the shares of a crop that lie above the face's box, and beside it
ONCE_SEEN = 0.8  # stands for the score of a face that a detector found in its picture, and misses in its crop


def make_crop(bgr: Pixels, face: Detection) -> tuple[bytes, Landmarks]:
    """A JPEG that is the nearest way up, and the landmarks in it."""
    area = face.box.square(2)
    scale = min(1, CROP / area.width)
    part, corner = cut(bgr, area, scale)
    shift, side = np.round(np.subtract(corner, (area.x, area.y)) * scale), round(area.width * scale)
    crop = cv2.warpAffine(part, np.column_stack([np.eye(2), shift]), (side, side), flags=cv2.INTER_NEAREST)
    points = (face.landmarks - corner + 0.5) * scale - 0.5 + shift
    for _ in range(round(face.roll / (np.pi / 2)) % 4):
        crop, points = np.rot90(crop), np.column_stack([points[:, 1], side - 1 - points[:, 0]])
    return encode_jpeg(np.ascontiguousarray(crop, np.uint8), 90), Landmarks(face.detector, points)


def is_cut_off(crop: bytes) -> bool:
    """Whether the face touched the edge of its picture, beyond which a crop is black."""
    try:
        lit = decode_jpeg(crop).mean(axis=2)
    except FamiliarError:
        return False
    rows, columns = (round(margin * len(lit)) for margin in MARGINS)
    return any(side.mean() < 1 for side in (lit[:rows], lit[-rows:], lit[:, :columns], lit[:, -columns:]))


def face_in_crop(detector: Detector, crop: Pixels, landmarks: Landmarks | None) -> Detection | None:
    """Landmarks that were kept are better than new ones, since they were found in the whole, uncompressed picture."""
    middle = Rect.of(crop).square(0.5)
    looks = (detector.look_closer(crop, middle.square(zoom)) for zoom in (1, 0.8, 1.25))
    # Somebody else may be looking over the shoulder.
    face = next((face for face in looks if face and face.box.square(0.5).contains(middle.centre)), None)
    face = face and detector.set_upright(crop, face)
    if landmarks is None or not all(map(Rect.of(crop).contains, landmarks.points)):
        return face
    face = face or Detection(middle, ONCE_SEEN, landmarks.points, 0, 0, landmarks.detector)
    return replace(face, landmarks=landmarks.points, detector=landmarks.detector)
