"""What the user can say about a face or a person. Each is one action, committed at once, that can be undone."""

import time
from collections.abc import Sequence

from app.errors import FamiliarError, NotFoundError
from app.faces.odds import MAYBE
from app.faces.view import View
from app.naming.belief import Belief
from app.naming.precedence import overruled
from app.people.actions import Action, describe, leave_a_card, with_consequences
from app.people.enrolment import UnfitPhotoError, unfitness, varied_views
from app.people.review import reviewing
from app.store.people import Example
from app.store.store import Store

MOST_EXAMPLES = 4  # from one answer about a group


def confirm(store: Store, belief: Belief, name: str) -> Action:
    """Pins a track's clearest view as a reference. If the track carried another name, that is rejected."""
    if reason := unfitness(belief.best):
        raise UnfitPhotoError(reason)
    with store.database.transaction():
        before = store.people.all()
        with reviewing(store):
            person = store.people.find_or_add(name)
            correction = store.ledger.add("confirm", person, time.time())
            if belief.person not in (None, person) and belief.person in store.people.names():
                _veto(store, _telling_views(belief), belief.person, correction)
            store.people.add_example(person, belief.best, correction=correction)
        return with_consequences(store, describe(store, correction), before)


def reject(store: Store, belief: Belief, shown: str | None = None) -> Action:
    """Bars the name or suggestion that a track carries from it, and from faces like it."""
    person = belief.person or belief.suggestion
    if shown is not None and store.people.names().get(person or 0) != shown:
        raise FamiliarError("That face's name has changed. Choose it again.")
    if person is None:
        raise FamiliarError("That face has no name to reject.")
    return _reject(store, _telling_views(belief), person)


def confirm_views(store: Store, views: Sequence[View], name: str, group: int | None = None) -> Action:
    """Pins a few varied views of one face as references."""
    if not (chosen := varied_views(store.network, views, MOST_EXAMPLES)):
        raise UnfitPhotoError(str(unfitness(max(views, key=View.clarity))))
    with store.database.transaction():
        before = store.people.all()
        with reviewing(store):
            person = store.people.find_or_add(name)
            correction = store.ledger.add("confirm", person, time.time())
            references = [store.people.add_example(person, view, correction=correction) for view in chosen]
            if group:
                store.groups.answer(group, correction)
                store.groups.name(group, references[0])
        return with_consequences(store, describe(store, correction), before)


def reject_views(store: Store, views: Sequence[View], person: int, group: int | None = None) -> Action:
    return _reject(
        store, varied_views(store.network, views, MOST_EXAMPLES) or [max(views, key=View.clarity)], person, group
    )


def name_group(store: Store, group: int, name: str) -> Action:
    with store.database.transaction():
        group = store.groups.group(group).id
        return confirm_views(store, _faces(store, group), name, group)


def reject_group(store: Store, group: int, shown: str | None = None) -> Action:
    """Says no to a group's suggestion. The group stays, to be named."""
    with store.database.transaction():
        card = store.groups.group(group)
        if shown not in (None, card.suggestion):
            raise FamiliarError("That card has changed. Look at it again.")
        if card.suggested is None:
            raise FamiliarError(f"Group {group} has no suggestion to reject.")
        return reject_views(store, _faces(store, card.id), card.suggested, card.id)


def ignore_group(store: Store, group: int) -> Action:
    with store.database.change():
        group = store.groups.group(group).id
        store.groups.answer(group, correction := store.ledger.add("ignore", None, time.time()))
        store.groups.dismiss_suggestion(group)
        return describe(store, correction)


def mistaken_references(store: Store, action: int) -> list[Example]:
    """The references that show the very face of which an action said that it is not their person.

    Those that are now out of use, and the faces confirmed on the screen that are near enough to have given the name.
    """
    examples, network = store.people.examples(), store.network
    vetoes = [example for example in examples if example.veto and example.correction == action]
    references = [e for e in examples if not e.veto and e.person in {veto.person for veto in vetoes}]
    out_of_use = overruled(network, sorted(references + vetoes, key=lambda example: example.id))
    near = network.odds([e.view for e in references], [e.view for e in vetoes]) >= MAYBE
    return [e for e, row in zip(references, near, strict=True) if e.id in out_of_use or (e.correction and row.any())]


def move_references(store: Store, references: Sequence[int], name: str | None) -> Action:
    """Gives some of one person's references to another name or, with None, only takes them away."""
    with store.database.transaction():
        before, owners = store.people.all(), store.people.owners()
        if len(people := {owners.get(reference) for reference in references}) != 1 or None in people:
            raise NotFoundError("Those references have been moved or removed already. Look at the person again.")
        with reviewing(store):
            person, owner = None if name is None else store.people.find_or_add(name), people.pop()
            if person == owner:
                raise FamiliarError(f"Those references are {name}'s already. Give another name.")
            correction = store.ledger.add("move", person, time.time(), other=owner)
            if person is None:
                leave_a_card(store, references)
            store.moves.move(correction, list(references))
        return with_consequences(store, describe(store, correction), before)


def merge(store: Store, person: int, into: int) -> Action:
    with store.database.transaction():
        if store.people.name(person) == store.people.name(into):
            raise FamiliarError("Those are one person already. Give two different people.")
        with reviewing(store):
            store.moves.merge(correction := store.ledger.add("merge", into, time.time(), other=person))
        return describe(store, correction)


def _reject(store: Store, views: Sequence[View], person: int, group: int | None = None) -> Action:
    with store.database.transaction():
        before = store.people.all()
        store.people.name(person)
        with reviewing(store):
            _veto(store, views, person, correction := store.ledger.add("reject", person, time.time()))
            if group:
                store.groups.answer(group, correction)
        return with_consequences(store, describe(store, correction), before)


def _veto(store: Store, views: Sequence[View], person: int, correction: int) -> None:
    for view in views:
        store.people.add_example(person, view, veto=True, correction=correction)


def _telling_views(belief: Belief) -> list[View]:
    """The view that earned the name matters most, as its like would earn it again."""
    return list(dict.fromkeys([belief.evidence or belief.best, belief.best, belief.latest]))


def _faces(store: Store, group: int) -> list[View]:
    if not (views := store.groups.views(group)):
        raise FamiliarError(f"The faces of group {group} are damaged. Ignore it.")
    return views
