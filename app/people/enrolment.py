"""Turning photos into references."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from app.errors import FamiliarError
from app.faces.crops import is_cut_off
from app.faces.geometry import Rect, cut
from app.faces.likeness import compare, same_view
from app.faces.network import Network
from app.faces.odds import SURE, UNLIKE
from app.faces.reader import FaceReader
from app.faces.view import USABLE, View
from app.media.files.photos import has_missing_part
from app.media.frame import Box, Frame, Pixels
from app.people.review import review
from app.store.store import Store
from app.tracking.photo import read_faces
from app.tracking.scene import TrackedFace
from app.tracking.tracker import FaceFilter, Tracker, TrackNumbers

Choice: TypeAlias = Literal["largest", "central"]

SIMILAR_SIZE = 0.6  # A second face at least this wide beside the largest may be the one that was meant.
NIGHT = 0.6  # the quality below which a dark face matches too many other people to be a reference
WATCH_FOR, VIEWS_FROM_VIDEO = 6, 5  # seconds; views

_CUT_SHORT = "The photo's file is cut short, and part of the face is missing. Copy it again."


class UnfitPhotoError(FamiliarError):
    """It shows no face that could serve as a reference."""


@dataclass(frozen=True)
class Enrolled:
    """What came of enrolling one face."""

    person: int
    added: bool  # False if the same photo was there already
    resembles: str | None  # somebody else whom the face closely matches
    unlike: bool = False  # it looks nothing like the person's other references


@dataclass(frozen=True)
class PhotoFace:
    """One of the faces that a photo or a frame offers."""

    number: int  # from 1, left to right
    box: Box  # in the photo
    view: View
    unfit: str | None  # why it cannot be a reference


def photo_faces(reader: FaceReader, bgr: Pixels) -> list[PhotoFace]:
    """From left to right."""
    faces = read_faces(reader, bgr, every_face=False)
    if not faces:
        raise UnfitPhotoError("No face was found. Use a sharp photo that shows the face from the front.")
    return _offered([face for face in faces if face.certain] or faces, bgr)


def _offered(faces: Iterable[TrackedFace], bgr: Pixels) -> list[PhotoFace]:
    offered = []
    for number, face in enumerate(sorted(faces, key=lambda face: face.box), start=1):
        box = Rect(*face.box)
        cut_short = has_missing_part(cut(bgr, box.grown(box.size / 10))[0])
        offered.append(PhotoFace(number, face.box, face.view, _CUT_SHORT if cut_short else unfitness(face.view)))
    return offered


def choose_face(reader: FaceReader, bgr: Pixels, choice: Choice | int | None) -> View:
    return pick(photo_faces(reader, bgr), bgr, choice).view


def pick(faces: Sequence[PhotoFace], bgr: Pixels, choice: Choice | int | None) -> PhotoFace:
    """The face that the user means."""
    face = faces[_meant([Rect(*face.box) for face in faces], Rect.of(bgr), choice)]
    if face.unfit == _CUT_SHORT:
        raise UnfitPhotoError(_CUT_SHORT)
    return face


def watch_face(
    reader: FaceReader, frames: Iterable[Frame], choose: Callable[[list[PhotoFace], Pixels], PhotoFace]
) -> list[View]:
    """A few good, varied views of one face, for as long as it is surely the same person.

    `choose` picks it from the first frame that shows any.
    """
    tracker, track, until = Tracker(reader, TrackNumbers(), FaceFilter()), None, math.inf
    views: list[View] = []
    for frame in frames:
        scene, bgr = tracker.update(frame), frame.picture.bgr
        if track is None and (faces := [face for face in scene.faces if face.certain]):
            chosen = choose(_offered(faces, bgr), bgr)
            track, until = next(face.track for face in faces if face.view is chosen.view), frame.time + WATCH_FOR
            views = [chosen.view]
        elif track in scene.false_tracks:
            del views[1:]
        else:
            views += [face.view for face in scene.faces if face.track == track and face.fresh]
        if frame.time >= until:
            break
    if not views:
        raise UnfitPhotoError(
            "No face was found.", "Face the camera, or choose another moment.", code="no-face-in-video"
        )
    if fit := varied_views(reader.network, views, VIEWS_FROM_VIDEO):
        return [replace(view, track=None) for view in fit]
    raise UnfitPhotoError(str(unfitness(max(views, key=View.clarity))))


def _meant(boxes: list[Rect], picture: Rect, choice: Choice | int | None) -> int:
    if isinstance(choice, int):
        if not 1 <= choice <= len(boxes):
            cause = f"There is no face {choice}, as {len(boxes)} {'was' if len(boxes) == 1 else 'were'} found."
            raise UnfitPhotoError(cause, "They count from 1, left to right.", code="no-such-face")
        return choice - 1
    if choice == "central":
        return int(np.argmin([math.dist(box.centre, picture.centre) for box in boxes]))
    sizes = [box.size for box in boxes]
    if choice is None and sum(size >= SIMILAR_SIZE * max(sizes) for size in sizes) > 1:
        raise UnfitPhotoError("Two faces are of similar size.", "Crop it, or say which is meant.", code="several-faces")
    return int(np.argmax(sizes))


def unfitness(view: View) -> str | None:
    """Why a view cannot be a reference, if it cannot."""
    if view.track is not None and is_cut_off(view.crop):  # A photo may well be cropped to the face on purpose.
        return "The edge of the picture cuts off part of the face. Use a moment at which all of it is in view."
    if view.quality >= (NIGHT if view.flaw == "dark" else USABLE):
        return None
    if view.flaw == "small":
        return "The face is too small to tell people apart. Use a closer picture."
    if view.flaw == "dark":
        return "The face is too dark or grainy, and would match strangers. Use a picture in good light."
    return "The face is too blurred, turned or hidden. Use a sharp picture from the front."


def varied_views(network: Network, views: Sequence[View], most: int) -> list[View]:
    """The clearest of those that are fit to be references, then the ones least like those already taken."""
    fit = sorted((view for view in views if not unfitness(view)), key=View.clarity, reverse=True)
    fit = [view for view in fit if view.clarity() >= fit[0].clarity() - 0.4]
    signatures, chosen = network.signatures(fit), [0][: len(fit)]
    while 0 < len(chosen) < most and (new := ~same_view(signatures[chosen, None], signatures).any(axis=0)).any():
        chosen.append(int(np.where(new, compare(signatures[chosen], signatures).max(axis=0), np.inf).argmin()))
    return [fit[index] for index in chosen]


class Enroller:
    """For a batch of photos: it reads the other people's references once."""

    def __init__(self, store: Store) -> None:
        self._store, self._network = store, store.network
        references = [example for example in store.people.examples() if not example.veto]
        self._signatures = self._network.signatures([example.view for example in references])
        self._people = np.array([example.person for example in references], int)

    def enrol(self, who: str | int, view: View, *, insist: bool = True) -> Enrolled:
        """`who` is a name, perhaps a new one, or a person's id. Unless told to insist, it refuses an unlike face."""
        if reason := unfitness(view):
            raise UnfitPhotoError(reason)
        store, signature = self._store, self._network.signatures([view])
        with store.database.transaction():
            name = who if isinstance(who, str) else store.people.name(who)
            if (person := store.people.find(name)) is not None and store.people.has(person, view):
                return Enrolled(person, added=False, resembles=None)
            if (unlike := self.is_unlike(person, view)) and not insist:
                cause = f"That face looks nothing like {store.people.name(person or 0)}'s others."
                raise UnfitPhotoError(cause, "Make sure that it is the same person.", code="unlike")
            person = store.people.find_or_add(name)
            added = store.people.add_example(person, replace(view, date=time.time()))
            review(store, lambda group, reference: reference == added)
        odds = np.where(self._people == person, -np.inf, compare(signature, self._signatures)[0])
        twin = store.people.names().get(int(self._people[odds.argmax()])) if (odds >= SURE).any() else None
        self._signatures, self._people = np.r_[self._signatures, signature], np.r_[self._people, person]
        return Enrolled(person, added=True, resembles=twin, unlike=unlike)

    def enrol_all(self, name: str, views: Sequence[View], *, insist: bool) -> Enrolled:
        """Views of one face: all of them or none. They are unlike the person only if each is."""
        person = self._store.people.find(name)
        likest_first = sorted(views, key=lambda view: self.is_unlike(person, view))
        with self._store.database.transaction():
            results = [self.enrol(name, view, insist=insist or n > 0) for n, view in enumerate(likest_first)]
        return replace(results[0], resembles=next((each.resembles for each in results if each.resembles), None))

    def is_unlike(self, person: int | None, view: View) -> bool:
        """False for somebody with no reference yet."""
        own = compare(self._network.signatures([view]), self._signatures[self._people == person])
        return bool(own.size and own.max() < UNLIKE)
