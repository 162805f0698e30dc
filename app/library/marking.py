"""Faces that a scan missed in a photo, and that the user has drawn a box around."""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np

from app.errors import FamiliarError
from app.faces.detector import Detection
from app.faces.geometry import Rect
from app.faces.reader import FaceReader
from app.library.library import Library
from app.library.places import DRAWN, Places
from app.library.scanning import with_small_crop
from app.library.track import Track
from app.media.files.photos import read_photo

SMALLEST = 8  # pixels across
# Where YuNet's landmarks typically lie, in shares of its box. They stand in where it sees no face.
_LANDMARKS = np.array([[0.27, 0.38], [0.73, 0.38], [0.5, 0.58], [0.3, 0.74], [0.7, 0.74]])


def faceless_photos(library: Library) -> list[int]:
    """The recordings of the scanned photos in which no face was found, the latest first."""
    rows = library.database.rows(
        "SELECT id FROM recordings JOIN scanned_parts ON recording = id "
        "WHERE duration = 0 AND id NOT IN (SELECT recording FROM tracks)"
    )
    photos = np.setdiff1d(np.array(rows, int), list(library.catalogue.originals())).astype(int)
    return list(map(int, photos[np.argsort(-library.catalogue.ranks_and_dates(photos)[0])]))


def mark(library: Library, reader: FaceReader, recording: int, box: Rect) -> int:
    """Adds the face in a box of the upright photo, and returns its moment."""
    track, places = _read(library, reader, recording, box), Places(library.database)
    with library.database.change():
        if places.is_taken(recording, track.box):
            raise FamiliarError("That face is known already. If it is not shown, it is among the ignored faces.")
        if not (added := _add(library, recording, track)):
            cure = "`library add --with-forgotten` lets the library keep it again."
            raise FamiliarError(f"The face at that place was forgotten. {cure}")
        places.note([added], DRAWN, time.time())
    return added


def mark_again(library: Library, load_reader: Callable[[], FaceReader], scanned: Iterable[Path]) -> None:
    """After a new scan of these files, for the drawn faces that it has missed again."""
    reader = None
    for recording in filter(None, map(library.catalogue.recording_at, scanned)):
        for box in (places := Places(library.database)).drawn(recording):
            reader = reader or load_reader()
            with suppress(FamiliarError):  # The file has gone since its scan, and the next one will try again.
                if not places.is_taken(recording, (track := _read(library, reader, recording, box)).box):
                    _add(library, recording, track)


def _add(library: Library, recording: int, track: Track) -> int | None:
    before = library.tracks.newest()
    library.tracks.add(recording, [track])
    return added if (added := library.tracks.newest()) > before else None


def _read(library: Library, reader: FaceReader, recording: int, box: Rect) -> Track:
    photo = library.catalogue.recording(recording)
    if photo.duration != 0 or photo.missing or recording in library.catalogue.outdated():
        raise FamiliarError("A face can be marked only in a photo that is there, and that this network has scanned.")
    bgr, detector = read_photo(photo.path), reader.detector
    if min((box := box.within(Rect.of(bgr))).width, box.height) < SMALLEST:
        raise FamiliarError("That box is too small, or lies outside the photo. Draw it around the face.")
    if (face := detector.look_closer(bgr, box)) and box.contains(face.box.centre):
        face = detector.set_upright(bgr, face)
    else:  # Its score of 0 makes it a poor face.
        face = Detection(box, 0, _LANDMARKS * (box.width, box.height) + (box.x, box.y), 0, 0, "yunet")
    (view,) = reader.read(bgr, [face], thorough=True)
    return with_small_crop(Track(0, 0, 0, face.box.in_pixels_of(bgr), view, view))
