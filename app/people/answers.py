"""What the user can say about a face or a person. Each is one action, committed at once, that can be undone."""

import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from itertools import compress

from app.errors import FamiliarError, NotFoundError
from app.faces.odds import MAYBE
from app.faces.view import View
from app.naming.belief import Belief
from app.naming.chains import chain
from app.naming.gallery import Gallery
from app.naming.precedence import Dispute
from app.people.actions import Action, describe, leave_a_group, with_consequences
from app.people.enrolment import UnfitPhotoError, unfitness, varied_views
from app.people.review import reviewing
from app.store.ledger import Kind
from app.store.people import Example
from app.store.store import Store

MOST_EXAMPLES = 4  # from one answer about a group


def confirm(gallery: Gallery, belief: Belief, name: str) -> Action:
    """Pins a track's clearest view as a reference. If the track carried another name, that is rejected."""
    if reason := unfitness(belief.best):
        raise UnfitPhotoError(reason)
    store = gallery.store

    def note(action: int, person: int) -> None:
        if belief.person not in (None, person) and belief.person in store.people.names():
            _veto(store, _telling_views(gallery, belief, belief.person), belief.person, action)
        store.people.add_example(person, belief.best, action=action)

    return _answer(store, "confirm", name, note)


def reject(gallery: Gallery, belief: Belief, shown: str | None = None) -> Action:
    """Bars the name or suggestion that a track carries from it, and from faces like it."""
    person = belief.person or belief.suggestion
    if shown is not None and gallery.store.people.names().get(person or 0) != shown:
        raise FamiliarError("That face's name has changed. Choose it again.")
    if person is None:
        raise FamiliarError("That face has no name to reject.")
    return _reject(gallery.store, _telling_views(gallery, belief, person), person)


def confirm_views(
    store: Store, views: Sequence[View], name: str, group: int | None = None, but: Sequence[str] = ()
) -> Action:
    """Pins a few varied views of one face as references. `but` are visits of the group that show somebody else."""
    if not (chosen := varied_views(store.network, views, MOST_EXAMPLES)):
        raise UnfitPhotoError(str(unfitness(max(views, key=View.clarity))))

    def note(action: int, person: int) -> None:
        for visit in but:
            _veto(store, store.groups.views_of_visit(visit), person, action)
        store.groups.answer_visits(action, but, veto=True)
        references = [store.people.add_example(person, view, action=action) for view in chosen]
        if group:
            store.groups.answer(group, action)
            store.groups.name(group, references[0])

    return _answer(store, "confirm", name, note)


def reject_views(store: Store, views: Sequence[View], person: int, group: int | None = None) -> Action:
    return _reject(
        store, varied_views(store.network, views, MOST_EXAMPLES) or [max(views, key=View.clarity)], person, group
    )


def name_group(store: Store, group: int, name: str, but: Collection[int] = ()) -> Action:
    """`but` are faces that show somebody else. Their visits leave the group."""
    with store.database.transaction():
        group = store.groups.group(group).id
        return confirm_views(store, chosen_faces(store, group, but), name, group, _visits_of(store, group, but))


def chosen_faces(store: Store, group: int, but: Collection[int]) -> list[View]:
    others = {view.crop for visit in _visits_of(store, group, but) for view in store.groups.views_of_visit(visit)}
    if not (views := [view for view in _faces(store, group) if view.crop not in others]):
        raise FamiliarError("No face is chosen. Choose at least one.")
    return views


def _visits_of(store: Store, group: int, faces: Collection[int]) -> list[str]:
    if not (visits := store.groups.visits_of_faces(group)).keys() >= set(faces):
        raise FamiliarError("That group has changed. Look at it again.")
    return sorted({visits[face] for face in faces})


def name_visit(store: Store, visit: str, name: str) -> Action:
    """Its faces, if any are kept, become references. If it had another name, that is rejected."""

    def note(action: int, person: int) -> None:
        had, views = store.history.who(visit), store.groups.views_of_visit(visit)
        if not views and person not in store.people.names():
            raise FamiliarError(f"No face is kept of that visit, and nobody is called {name}. Enrol them first.")
        if had and had != person:
            _veto(store, views, had, action)
        for view in views:
            store.people.add_example(person, view, action=action)
        store.groups.answer_visits(action, [visit], veto=False)

    return _answer(store, "confirm", name, note)


def reject_visit(store: Store, visit: str, shown: str) -> Action:
    def note(action: int, person: int) -> None:
        if store.history.who(visit) != person:
            raise FamiliarError("That visit's name has changed. Look at it again.")
        _veto(store, store.groups.views_of_visit(visit), person, action)
        store.groups.answer_visits(action, [visit], veto=True)

    return _answer(store, "reject", shown, note)


def reject_group(store: Store, group: int, shown: str | None = None) -> Action:
    """Says no to a group's suggestion. The group stays, to be named."""
    with store.database.transaction():
        found = store.groups.group(group)
        if shown not in (None, found.suggestion):
            raise FamiliarError("That group has changed. Look at it again.")
        if found.suggested is None:
            raise FamiliarError(f"Group {group} has no suggestion to reject.")
        return reject_views(store, _faces(store, found.id), found.suggested, found.id)


def ignore_group(store: Store, group: int) -> Action:
    with store.database.change():
        group = store.groups.group(group).id
        store.groups.answer(group, action := store.ledger.add("ignore", None, time.time()))
        store.groups.dismiss_suggestion(group)
        return describe(store, action)


def mistaken_references(store: Store, action: int) -> list[Example]:
    """One person's references that may show the face of which an action said that it is not them.

    Those that seem to, and failing any, the face confirmed on the screen that was likest to have given the name.
    """
    examples, network = store.people.examples(), store.network
    said = [example for example in examples if example.veto and example.action == action]
    for person in dict.fromkeys(veto.person for veto in said):
        vetoes = [veto for veto in said if veto.person == person]
        references = [example for example in examples if example.person == person and not example.veto]
        if references and references[-1].id < vetoes[0].id:  # Faces that were left out of a naming never had the name.
            if shown := list(compress(references, Dispute(network, references).shown_by(vetoes))):
                return shown
            odds = network.odds([e.view for e in references], [e.view for e in vetoes]).max(axis=1)
            if (likest := references[odds.argmax()]).action and odds.max() >= MAYBE:
                return [likest]
    return []


def reaffirm(store: Store, references: Sequence[int]) -> Action:
    """Says again that these references show their person, which puts them back in use."""

    def note(action: int, person: int) -> None:
        for example in store.people.references(person):
            if example.id in references:
                store.people.add_example(person, _with_crop(store, example), action=action)

    return _answer(store, "confirm", store.people.name(_owner(store, references)), note)


def _owner(store: Store, references: Sequence[int]) -> int:
    owners = store.people.owners()
    if len({owners.get(reference) for reference in references}) != 1 or references[0] not in owners:
        raise NotFoundError("Those references have been moved or removed already. Look at the person again.")
    return owners[references[0]]


def move_references(store: Store, references: Sequence[int], name: str | None) -> Action:
    """Gives some of one person's references to another name or, with None, only takes them away."""
    with store.database.transaction():
        before, owner = store.people.all(), _owner(store, references)
        with reviewing(store):
            person = None if name is None else store.people.find_or_add(name)
            if person == owner:
                raise FamiliarError(f"Those references are {name}'s already. Give another name.")
            action = store.ledger.add("move", person, time.time(), other=owner)
            if person is None:
                leave_a_group(store, references)
            store.moves.move(action, list(references))
        return with_consequences(store, describe(store, action), before)


def merge(store: Store, person: int, into: int) -> Action:
    with store.database.transaction():
        if store.people.name(person) == store.people.name(into):
            raise FamiliarError("Those are one person already. Give two different people.")
        with reviewing(store):
            store.moves.merge(action := store.ledger.add("merge", into, time.time(), other=person))
        return describe(store, action)


def _answer(store: Store, kind: Kind, name: str, note: Callable[[int, int], None]) -> Action:
    """One action about one person. `note` stores what was said, given the ids of both."""
    with store.database.transaction():
        before = store.people.all()
        with reviewing(store):
            person = store.people.find_or_add(name)
            note(action := store.ledger.add(kind, person, time.time()), person)
        return with_consequences(store, describe(store, action), before)


def _reject(store: Store, views: Sequence[View], person: int, group: int | None = None) -> Action:
    def note(action: int, person: int) -> None:
        _veto(store, views, person, action)
        if group:
            store.groups.answer(group, action)

    with store.database.transaction():
        return _answer(store, "reject", store.people.name(person), note)


def _veto(store: Store, views: Sequence[View], person: int, action: int) -> None:
    for view in views:
        store.people.add_example(person, view, veto=True, action=action)


def _telling_views(gallery: Gallery, belief: Belief, person: int) -> list[View]:
    """The views of a track to be vetoed. The one that earned the name matters most, as its like would earn it again.

    A tilted or hidden face may be nothing like the mistaken reference that named it through learned views. If every
    link is strong enough for that reference to show this very face, it is one of the views.
    """
    earned, store = belief.evidence or belief.best, gallery.store
    views = list(dict.fromkeys([earned, belief.best, belief.latest]))
    if (found := chain(gallery.learner, earned, person)) and (source := found.reference).view.track:
        references = [each for each in gallery.labels.examples if each.person == person and not each.veto]
        (bar,) = Dispute(store.network, references).bars([earned])[references.index(source)]
        if (found := chain(gallery.learner, earned, person, bar)) and found.reference.view.track == source.view.track:
            views.append(replace(_with_crop(store, source), track=earned.track))
    return views


def _with_crop(store: Store, example: Example) -> View:
    return replace(example.view, crop=store.people.crop(example.id) or b"")


def _faces(store: Store, group: int) -> list[View]:
    if not (views := store.groups.views(group)):
        raise FamiliarError(f"The faces of group {group} are damaged. Ignore it.")
    return views
