"""Turning photos into references."""

import math
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

import numpy as np

from app.errors import FamiliarError
from app.faces.geometry import Rect
from app.faces.network import Network
from app.faces.photo_search import search_photo
from app.faces.reader import FaceReader
from app.faces.view import View
from app.media.frame import Frame, Pixels
from app.naming.belief import USABLE, clarity
from app.store.store import Store
from app.tracking.track import CERTAIN
from app.tracking.tracker import FaceFilter, Tracker, TrackNumbers

Choice: TypeAlias = Literal["largest", "central"]

SIMILAR_SIZE = 0.6  # A second face at least this wide beside the largest may be the one that was meant.
NIGHT = 0.6  # the quality below which a dark face matches too many other people to be a reference
WATCH_FOR, VIEWS_FROM_VIDEO = 6, 5  # seconds; views


class UnfitPhotoError(FamiliarError):
    """It shows no face that could serve as a reference."""


@dataclass(frozen=True)
class Enrolled:
    person: int
    added: bool  # False if the same photo was there already
    resembles: str | None  # somebody else whom the face closely matches


def choose_face(reader: FaceReader, bgr: Pixels, choice: Choice | None) -> View:
    found = search_photo(reader.detector, bgr)
    faces = [face for face in found.faces if face.score >= CERTAIN] or found.faces
    if not faces:
        raise UnfitPhotoError("No face was found. Use a sharp photo that shows the face from the front.")
    face = faces[_meant([face.box for face in faces], Rect.of(found.upright), choice)]
    return reader.read(found.upright, [face], thorough=True)[0]


def watch_face(reader: FaceReader, frames: Iterable[Frame], choice: Choice | None) -> list[View]:
    """A few good, varied views of the first face to appear, for as long as it is surely the same person."""
    tracker, track, until = Tracker(reader, TrackNumbers(), FaceFilter()), None, math.inf
    views: list[View] = []
    for frame in frames:
        scene = tracker.update(frame)
        if track is None and (faces := [tracked for tracked in scene.faces if tracked.certain]):
            track = faces[_meant([Rect(*tracked.box) for tracked in faces], Rect.of(frame.picture.luma), choice)].track
            until = frame.time + WATCH_FOR
        if track in scene.false_tracks:
            del views[1:]
        views += [
            replace(tracked.view, track=None) for tracked in scene.faces if tracked.track == track and tracked.fresh
        ]
        if frame.time >= until:
            break
    if not views:
        raise UnfitPhotoError(
            "No face was found.", "Face the camera, or choose another moment.", code="no-face-in-video"
        )
    if chosen := varied_views(reader.network, views, VIEWS_FROM_VIDEO):
        return chosen
    raise UnfitPhotoError(str(unfitness(max(views, key=clarity))))


def _meant(boxes: list[Rect], picture: Rect, choice: Choice | None) -> int:
    if choice == "central":
        return int(np.argmin([math.dist(box.centre, picture.centre) for box in boxes]))
    sizes = [box.size for box in boxes]
    if choice is None and sum(size >= SIMILAR_SIZE * max(sizes) for size in sizes) > 1:
        raise UnfitPhotoError("Two faces are of similar size.", "Crop it, or say which is meant.", code="several-faces")
    return int(np.argmax(sizes))


def unfitness(view: View) -> str | None:
    """Why a view cannot be a reference, if it cannot."""
    if view.quality >= (NIGHT if view.flaw == "dark" else USABLE):
        return None
    if view.flaw == "small":
        return "The face is too small to tell people apart. Use a closer picture."
    if view.flaw == "dark":
        return "The face is too dark or grainy, and would match strangers. Use a picture in good light."
    return "The face is too blurred, turned or hidden. Use a sharp picture from the front."


def varied_views(network: Network, views: Sequence[View], most: int) -> list[View]:
    """The clearest of those that are fit to be references, then the ones least like those already taken."""
    fit = sorted((view for view in views if not unfitness(view)), key=clarity, reverse=True)
    fit = [view for view in fit if clarity(view) >= clarity(fit[0]) - 0.4]
    apart, chosen = network.between(fit, fit), [0][: len(fit)]
    while 0 < len(chosen) < most and (gaps := apart[chosen].min(axis=0)).max() >= network.distances.varied:
        if (farthest := int(gaps.argmax())) in chosen:
            break
        chosen.append(farthest)
    return [fit[index] for index in chosen]


class Enroller:
    """For a batch of photos: it reads the other people's references once."""

    def __init__(self, store: Store) -> None:
        self._store, self._network = store, store.network
        references = [example for example in store.people.examples() if not example.veto]
        self._points = self._network.points([example.view for example in references])
        self._people = np.array([example.person for example in references], int)

    def enrol(self, name: str, view: View) -> Enrolled:
        if reason := unfitness(view):
            raise UnfitPhotoError(reason)
        people, point = self._store.people, self._network.points([view])
        with self._store.database.transaction():
            if (person := people.find(name)) is not None and people.has(person, view):
                return Enrolled(person, added=False, resembles=None)
            person = people.find_or_add(name)
            people.add_example(person, replace(view, date=time.time()))
        apart = np.where(self._people == person, np.inf, point.distances(self._points)[0])
        close = (apart < self._network.distances.surely_same).any()
        twin = people.names().get(int(self._people[apart.argmin()])) if close else None
        self._points, self._people = self._points + point, np.r_[self._people, person]
        return Enrolled(person, added=True, resembles=twin)
