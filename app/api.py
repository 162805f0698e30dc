"""Familiar from a program of your own. docs/python.md has an example."""

import math
import os
import time
from itertools import count
from pathlib import Path
from typing import Self, get_args

import numpy as np

from app.errors import FamiliarError
from app.faces.reader import FaceReader
from app.media.frame import ArrayPicture, Frame, Pixels
from app.media.photos import read_photo
from app.people.enrolment import Choice, choose_face
from app.people.roster import Roster
from app.runtime.engine import Engine, Options, read_faces
from app.runtime.results import Sighting
from app.store.store import Store, default_folder

__all__ = ["Familiar", "FamiliarError", "Sighting"]

Photo = str | os.PathLike[str] | Pixels


class Familiar:
    """An open store with its engine. Use it from one thread, and close it."""

    def __init__(self, store: str | os.PathLike[str] | None = None, *, save: bool = False) -> None:
        """`store` is a folder; None is the one that the commands use. `save` keeps what `process` learns."""
        self._store = Store(default_folder() if store is None else Path(store))
        self._engine = Engine(self._store, FaceReader.load(self._store.network), Options(save=save))
        self._roster: Roster = self._engine.roster
        self._indices = count()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def enroll(self, name: str, photo: Photo, *, face: Choice | None = None) -> None:
        """Adds a photo, as a path or as BGR pixels, to a person's references. `face` picks one of several."""
        if face not in (None, *get_args(Choice)):
            raise FamiliarError(f'`face` must be "largest", "central" or None, not {face!r}.')
        self._roster.enrol(name, choose_face(self._engine.reader, _pixels(photo), face))
        self._engine.sync()

    def process(self, frame: Pixels, seconds: float | None = None, *, source: str = "camera") -> list[Sighting]:
        """Names the faces in the next frame of a video, and learns. Give `seconds` unless the video is live."""
        if seconds is not None and not math.isfinite(seconds):
            raise FamiliarError(f"`seconds` must be the frame's time within its video, not {seconds}.")
        picture = ArrayPicture(_pixels(frame).copy())  # The caller may draw on it, or read the next frame into it.
        moment = time.monotonic() if seconds is None else seconds
        return list(self._engine.process(Frame(source, next(self._indices), moment, picture)).sightings)

    def identify(self, photo: Photo) -> list[Sighting]:
        """Names the faces in a photo, largest first, and learns nothing."""
        return list(self._engine.identify(read_faces(self._engine.reader, _pixels(photo))))

    def close(self) -> None:
        """Ends the visits, saves if asked to, and frees the store."""
        if not self._closed:
            self._closed = True
            with self._store:
                self._engine.close()


def _pixels(photo: Photo) -> Pixels:
    if isinstance(photo, str | os.PathLike):
        return read_photo(Path(photo))
    if not (isinstance(photo, np.ndarray) and photo.dtype == np.uint8 and photo.shape[2:] == (3,) and photo.size):
        raise FamiliarError("A picture must be a (height, width, 3) array of uint8 in BGR order, as OpenCV gives it.")
    return photo
