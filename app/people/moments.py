"""What a user can say of the library's moments and groups. Each is an ordinary answer, and can be undone."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from app.errors import FamiliarError
from app.faces.reader import FaceReader
from app.faces.view import View
from app.learn.live.examples import NOBODY
from app.library.library import Library
from app.media.frame import Pixels
from app.naming.belief import clarity
from app.people.actions import Action
from app.people.corrections import confirm_views, reject_views
from app.people.enrolment import Choice, Enroller, UnfitPhotoError, choose_face, unfitness
from app.store.store import Store

CANDIDATES = 200  # the clearest tracks, of which a few become examples


def face_to_look_for(reader: FaceReader, bgr: Pixels, choice: Choice | None) -> View:
    """It has to be as good as a reference, or it would find strangers."""
    if reason := unfitness(view := choose_face(reader, bgr, choice)):
        raise UnfitPhotoError(reason)
    return view


def name_group(library: Library, group: int, name: str, *, insist: bool = True) -> Action:
    return _name(library, library.group(group), name, insist)


def name_moment(library: Library, moment: int, name: str, *, insist: bool = True) -> Action:
    return _name(library, library.moment(moment), name, insist)


def _name(library: Library, tracks: np.ndarray, name: str, insist: bool) -> Action:
    def confirm(views: Sequence[View]) -> Action:
        if not insist and library.store.people.find(name) != tracks["person"][0]:
            refuse_unlike(library.store, name, views)
        return confirm_views(library.store, views, name)

    return _answer(library, tracks, confirm)


def refuse_unlike(store: Store, name: str, views: Sequence[View]) -> None:
    if views and Enroller(store).is_unlike(person := store.people.find(name), max(views, key=clarity)):
        doubt = f"This face looks nothing like {store.people.name(person or 0)}'s others."
        raise FamiliarError(f"{doubt} A wrong one would give a stranger that name.", code="unlike")


def reject_moment(library: Library, moment: int, shown: str | None = None) -> Action:
    """Bars the name that it has from it, and from faces like it. `shown` is the name that the user saw."""
    tracks, people = library.moment(moment), library.store.people
    if (person := int(tracks["person"][0])) == NOBODY:
        raise FamiliarError(f"Moment {moment} has no name to reject.")
    if shown not in (None, people.name(person)):
        raise FamiliarError("That moment's name has changed. Look at it again.")
    return _answer(library, tracks, lambda views: reject_views(library.store, views, person))


def _answer(library: Library, tracks: np.ndarray, correct: Callable[[Sequence[View]], Action]) -> Action:
    """A few of the tracks become examples, and each of the others follows the example that it is most like."""
    store, now = library.store, time.time()
    faces = library.tracks.faces(tracks["id"])
    clearest = np.sort(tracks, order="clarity")["id"][::-1][:CANDIDATES].tolist()
    with store.database.transaction():
        action = correct([replace(faces[track], date=now) for track in clearest])
        examples = [example.view for example in store.people.examples() if example.view.date == now]
        nearest = store.network.between(list(faces.values()), examples).argmin(axis=1)
        library.tracks.follow(zip(faces, (examples[index] for index in nearest), strict=True))
    return action
