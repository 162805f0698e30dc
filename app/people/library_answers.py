"""What a user can say of the library's moments and groups. Each is an ordinary answer, and can be undone."""

import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from app.errors import FamiliarError, NotFoundError
from app.faces.reader import FaceReader
from app.faces.view import View
from app.library.library import Ids, Library
from app.library.places import SORTED, Places
from app.media.frame import Pixels
from app.naming.labels import NOBODY
from app.people.actions import Action, describe, with_consequences
from app.people.answers import MOST_EXAMPLES
from app.people.enrolment import Choice, Enroller, UnfitPhotoError, choose_face, unfitness, varied_views
from app.people.review import reviewing
from app.store.ledger import Sorting
from app.store.names import clean_name, name_key
from app.store.store import Store

CANDIDATES = 200  # the clearest tracks, of which a few become examples
GRID = 24  # suggestions that are shown at once

TracksByName: TypeAlias = Mapping[str, Collection[int]]


def face_to_look_for(reader: FaceReader, bgr: Pixels, choice: Choice | None) -> View:
    """It has to be as good as a reference, or it would find strangers."""
    if reason := unfitness(view := choose_face(reader, bgr, choice)):
        raise UnfitPhotoError(reason)
    return view


def name_group(library: Library, groups: Ids, name: str, *, but: Ids = (), insist: bool = True) -> Action:
    """`but` are moments that show somebody else."""
    return _name(library, library.group(groups), "group", name, library.moment(but), insist)


def name_moment(library: Library, moments: Ids, name: str, *, but: Ids = (), insist: bool = True) -> Action:
    return _name(library, library.moment(moments), "moment", name, library.moment(but), insist)


def _name(library: Library, tracks: np.ndarray, each: str, name: str, others: np.ndarray, insist: bool) -> Action:
    """`each` is the field that tells apart the things that the user chose, any of which may be a slip."""
    tracks, person = _without(tracks, others), library.store.people.find(name)
    if not insist and person:
        doubted = np.sort(tracks[(tracks["person"] != person) & (tracks["suggestion"] != person)], order="clarity")[
            ::-1
        ]
        clearest = doubted["id"][np.unique(doubted[each], return_index=True)[1]]
        refuse_unlike(library.store, name, *([view] for view in library.tracks.faces(clearest).values()))
    replaced = {
        had: tracks["id"][tracks["person"] == who] for who, had in library.store.people.names().items() if who != person
    }
    rejected = {had: ids for had, ids in (replaced | {name: others["id"]}).items() if len(ids)}
    return answer(library, {name: tracks["id"]}, rejected)


def _without(tracks: np.ndarray, others: np.ndarray) -> np.ndarray:
    if not len(left := tracks.compress(~np.isin(tracks["id"], others["id"]))):
        raise FamiliarError("No face is chosen. Choose at least one.")
    return left


def refuse_unlike(store: Store, name: str, *faces: Sequence[View]) -> None:
    """Each face comes as its views."""
    enroller, person = Enroller(store), store.people.find(name)
    if any(views and enroller.is_unlike(person, max(views, key=View.clarity)) for views in faces):
        face = "This face" if len(faces) == 1 else "At least one of these faces"
        doubt = f"{face} looks nothing like {store.people.name(person or 0)}'s others."
        raise FamiliarError(f"{doubt} A wrong one would give a stranger that name.", code="unlike")


def reject_moment(library: Library, moments: Ids, shown: str | None = None) -> Action:
    """Bars each one's name or suggestion from it, and from faces like it. `shown` is the name that the user saw."""
    tracks, names = library.moment(moments), library.store.people.names()
    clearest = np.sort(tracks, order="id")[np.sort(tracks["id"]).searchsorted(tracks["moment"])]
    people = np.where(clearest["person"] == NOBODY, clearest["suggestion"], clearest["person"])
    if (people == NOBODY).any():
        raise FamiliarError(f"Moment {tracks['moment'][people == NOBODY][0]} has no name to reject.")
    rejected = {names[person]: tracks["id"][people == person] for person in set(people.tolist())}
    if shown is not None and rejected.keys() != {shown}:
        raise FamiliarError("That moment's name has changed. Look at it again.")
    return answer(library, {}, rejected)


def sort(library: Library, kind: Sorting, *, groups: Ids = (), moments: Ids = (), but: Ids = ()) -> Action:
    """Ignores faces, says that they are none, brings them back or joins their groups."""
    chosen = np.concatenate([library.group(groups), library.moment(moments, ignored=kind == "restore")])
    tracks, store = _without(chosen, library.moment(but)), library.store
    if kind == "join" and len(np.setdiff1d(tracks["group"], NOBODY)) < 2:
        raise FamiliarError("That is one group already. Choose two or more.")
    with store.database.change(), library.database.transaction():
        action = store.ledger.add(kind, None, now := time.time())
        Places(library.database).note(tracks["id"].tolist(), SORTED, now)
    return describe(store, action)


def answer(library: Library, named: TracksByName, rejected: TracksByName | None = None) -> Action:
    """Says of any number of tracks who they are, and who they are not, as one action."""
    store, now, rejected = library.store, time.time(), rejected or {}
    with store.database.transaction():
        before = store.people.all()
        with reviewing(store):
            _spare_followers(library, named, rejected)
            action = store.ledger.add("confirm" if named else "reject", None, now)
            people: dict[str, int] = {}  # by key, as a new person cannot be found until they have a reference
            for veto, said in (True, rejected), (False, named):  # The later word would win, so that is the yes.
                for name, tracks in said.items():
                    key = name_key(clean_name(name))
                    people[key] = people.get(key) or store.people.find_or_add(name)
                    _keep(library, tracks, people[key], veto, action, now)
            if len(about := {people[name_key(clean_name(name))] for name in named or rejected}) == 1:
                store.ledger.set_person(action, *about)
        return with_consequences(store, describe(store, action), before)


def _spare_followers(library: Library, named: TracksByName, rejected: TracksByName) -> None:
    """Where an example's own track is about to get a contrary answer, those that followed it get another example."""
    store, followers = library.store, library.tracks.followers()
    yes = {track: store.people.find(name) for name in named for track in named[name]}
    no = {track: store.people.find(name) for name in rejected for track in rejected[name]}
    marks = {view.track: track for track, view in library.tracks.faces({*yes, *no}).items()}
    for example in store.people.examples():
        track, view, person = marks.get(example.view.track, 0), example.view, example.person
        contrary = (
            yes.get(track) == person if example.veto else no.get(track) == person or yes.get(track, person) != person
        )
        if contrary and (rest := list(set(followers.get((view.track, view.date), ())) - {*yes, *no})):
            theirs = (verdicts := library.verdicts())[np.isin(verdicts["id"], rest)]
            if len(holding := theirs["id"][(theirs["person"] == person) != example.veto]):
                _keep(library, holding, person, example.veto, example.action, view.date)


def _keep(library: Library, tracks: Iterable[int], person: int, veto: bool, action: int | None, now: float) -> None:
    """A few of the tracks become examples, and each of the others follows the example that it is most like."""
    store = library.store
    if not (faces := {track: replace(view, date=now) for track, view in library.tracks.faces(tracks).items()}):
        raise NotFoundError("Those faces are no longer in the library.", "Search again.", code="no-such-moment")
    clearest = sorted(faces.values(), key=View.clarity, reverse=True)[:CANDIDATES]
    examples = varied_views(store.network, clearest, MOST_EXAMPLES) or clearest[:1]
    for example in examples:
        store.people.add_example(person, example, veto=veto, action=action)
    nearest = store.network.odds(list(faces.values()), examples).argmax(axis=1)
    library.tracks.follow(zip(faces, (examples[index] for index in nearest), strict=True))
