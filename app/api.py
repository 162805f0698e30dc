"""Familiar from a program of your own. docs/python.md has an example."""

import math
import os
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from itertools import count
from numbers import Integral
from pathlib import Path
from typing import Self, SupportsFloat, get_args

import numpy as np

from app.errors import FamiliarError
from app.faces.liveness import Liveness
from app.faces.model_files import ModelFinder
from app.faces.reader import FaceReader
from app.library.library import Library
from app.library.moments import Moment, Query
from app.library.periods import period
from app.media.files.photos import read_photo
from app.media.frame import ArrayPicture, Frame, Pixels
from app.people.enrolment import Choice, choose_face
from app.people.library_answers import face_to_look_for
from app.people.roster import Roster
from app.runtime.engine import Engine, Options
from app.store.store import Store, default_folder
from app.tracking.photo import read_faces
from app.visits.results import Sighting

__all__ = ["Familiar", "FamiliarError", "Moment", "Sighting"]

LONGEST_SOURCE = 1000  # characters

Photo = str | os.PathLike[str] | Pixels


class Familiar:
    """An open store with its engine. Use it from one thread, and close it."""

    def __init__(
        self, store: str | os.PathLike[str] | None = None, *, save: bool = False, liveness: bool = False
    ) -> None:
        """`store` is a folder; None is the one that the commands use. `save` keeps what `process` learns.

        With `liveness`, `process` gives no name to a photo or a screen that is shown to the camera.
        """
        if not isinstance(store, str | os.PathLike | None):
            raise FamiliarError(f"`store` must be a folder's path, or None for the usual one, not {store!r}.")
        self._liveness = Liveness(ModelFinder()) if liveness else None
        self._store = Store(default_folder() if store is None else Path(store))
        self._reader = FaceReader.load(self._store.network)
        self._engine = Engine(self._store, self._reader, Options(save=save))
        self._roster: Roster = self._engine.roster
        self._indices = count()
        self._thread, self._closed = threading.get_ident(), False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def enroll(self, name: str, photo: Photo, *, face: Choice | int | None = None, anyway: bool = False) -> None:
        """Adds a photo, as a path or as BGR pixels, to a person's references. `face` picks one of several.

        A face that looks nothing like the person's others is refused, unless it is to be added `anyway`.
        """
        self._check_usable()
        if not (face in (None, *get_args(Choice)) or isinstance(face, int)):
            raise FamiliarError(f'`face` must be "largest", "central", a number from 1 or None, not {face!r}.')
        if not isinstance(name, str):
            raise FamiliarError(f"`name` must be text, not {name!r}.")
        self._roster.enrol(name, choose_face(self._reader, _pixels(photo), face), insist=anyway)
        self._engine.sync()

    def process(
        self, frame: Pixels, seconds: float | None = None, *, source: str | os.PathLike[str] = "camera"
    ) -> list[Sighting]:
        """Names the faces in the next frame of a video, and learns. Give `seconds` unless the video is live."""
        self._check_usable()
        moment, name = time.monotonic() if seconds is None else _seconds(seconds), _source_name(source)
        if seconds is not None:
            self._engine.replays(name)
        if self._liveness:
            self._engine.check_liveness(name, self._liveness)
        picture = ArrayPicture(_pixels(frame).copy())  # The caller may draw on it, or read the next frame into it.
        return list(self._engine.process(Frame(name, next(self._indices), moment, picture)).sightings)

    def identify(self, photo: Photo) -> list[Sighting]:
        """Names the faces in a photo, largest first, and learns nothing."""
        self._check_usable()
        return list(self._engine.identify(read_faces(self._reader, _pixels(photo))))

    def find(
        self,
        *names: str,
        without: str | Iterable[str] = (),
        photo: Photo | None = None,
        unknown: bool = False,
        since: str | date | None = None,
        until: str | date | None = None,
    ) -> list[Moment]:
        """The library's moments at which all these people are in view, or everybody's.

        `photo` stands for the person in it, and `unknown` for anybody with no name. Nobody named in `without` may be in
        view. `since` and `until` are days, or text such as "2019" or "2019-07", and both are included.
        """
        self._check_usable()
        absent = tuple(without) if isinstance(without, Iterable) and not isinstance(without, str) else (without,)
        if not all(isinstance(name, str) for name in names + absent):
            raise FamiliarError(f'Each name must be text, as in find("Ann", "Bob"), not {names + absent!r}.')
        days = (f"{day:%Y-%m-%d}" if isinstance(day, date) else day and str(day) for day in (since, until))
        like = None if photo is None else face_to_look_for(self._reader, _pixels(photo), None)
        with Library(self._store) as library:
            return library.find(Query(names, like, None, unknown, *period(*days), without=absent))

    def close(self) -> None:
        """Ends the visits, saves if asked to, and frees the store."""
        if not self._closed:
            self._check_usable()
            self._closed = True
            with self._store:
                self._engine.close()

    def _check_usable(self) -> None:
        if self._closed:
            raise FamiliarError("This Familiar has been closed. Make a new one.")
        if threading.get_ident() != self._thread:
            raise FamiliarError(
                "This Familiar belongs to the thread that made it. Make one in each thread that needs one."
            )


def _seconds(given: object) -> float:
    with suppress(TypeError, ValueError, OverflowError):
        if isinstance(given, SupportsFloat) and math.isfinite(seconds := float(given)):
            return seconds
    raise FamiliarError(f"`seconds` must be the frame's time within its video, as a finite number, not {given!r}.")


def _source_name(given: object) -> str:
    """A path, or a camera's number, stands for its text."""
    if not isinstance(given, str | bytes | os.PathLike | Integral):
        raise FamiliarError(f"`source` must be a camera's or a video's name, not {given!r}.")
    name = str(given) if isinstance(given, Integral) else os.fsdecode(given)
    return name.encode(errors="replace").decode()[:LONGEST_SOURCE]


def _pixels(photo: Photo) -> Pixels:
    if isinstance(photo, str | os.PathLike):
        return read_photo(Path(photo))
    if not (isinstance(photo, np.ndarray) and photo.dtype == np.uint8 and photo.shape[2:] == (3,) and photo.size):
        raise FamiliarError("A picture must be a (height, width, 3) array of uint8 in BGR order, as OpenCV gives it.")
    return photo
