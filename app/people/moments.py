"""What a user can say of the library's moments and groups. Each is an ordinary answer, and can be undone."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from app.errors import FamiliarError, NotFoundError
from app.faces.reader import FaceReader
from app.faces.view import View
from app.learn.live.examples import NOBODY
from app.library.library import Library
from app.media.frame import Pixels
from app.naming.belief import clarity
from app.people.actions import Action, describe, with_consequences
from app.people.corrections import MOST_EXAMPLES
from app.people.enrolment import Choice, Enroller, UnfitPhotoError, choose_face, unfitness, varied_views
from app.people.review import reviewing
from app.store.store import Store

CANDIDATES = 200  # the clearest tracks, of which a few become examples

TracksByName: TypeAlias = Mapping[str, Iterable[int]]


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
    views = list(library.tracks.faces(tracks["id"]).values())
    if all(map(unfitness, views)):
        raise UnfitPhotoError(str(unfitness(max(views, key=clarity))))
    if not insist and library.store.people.find(name) != tracks["person"][0]:
        refuse_unlike(library.store, name, views)
    return answer(library, {name: tracks["id"]})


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
    return answer(library, {}, {people.name(person): tracks["id"]})


def answer(library: Library, named: TracksByName, rejected: TracksByName | None = None) -> Action:
    """Says of any number of tracks who they are, and who they are not, as one action."""
    store, now = library.store, time.time()
    with store.database.transaction():
        before = store.people.all()
        with reviewing(store):
            action = store.ledger.add("confirm" if named else "reject", None, now)
            people = {}
            for name, tracks in named.items():
                people[name] = store.people.find_or_add(name)
                _keep(library, tracks, people[name], False, action, now)
            for name, tracks in (rejected or {}).items():
                people[name] = store.people.named(name)
                _keep(library, tracks, people[name], True, action, now)
            if len(set(people.values())) == 1:
                store.ledger.set_person(action, people[name])
        return with_consequences(store, describe(store, action), before)


def _keep(library: Library, tracks: Iterable[int], person: int, veto: bool, action: int, now: float) -> None:
    """A few of the tracks become examples, and each of the others follows the example that it is most like."""
    store = library.store
    if not (faces := {track: replace(view, date=now) for track, view in library.tracks.faces(tracks).items()}):
        raise NotFoundError("Those faces are no longer in the library.", "Search again.", code="no-such-moment")
    clearest = sorted(faces.values(), key=clarity, reverse=True)[:CANDIDATES]
    examples = varied_views(store.network, clearest, MOST_EXAMPLES) or clearest[:1]
    for example in examples:
        store.people.add_example(person, example, veto=veto, correction=action)
    nearest = store.network.between(list(faces.values()), examples).argmin(axis=1)
    library.tracks.follow(zip(faces, (examples[index] for index in nearest), strict=True))
