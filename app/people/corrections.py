"""What the user can tell recognition about a face."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from app.errors import FamiliarError
from app.faces.view import View
from app.naming.belief import Belief, clarity
from app.people.enrolment import UnfitPhotoError, unfitness, varied_views
from app.store.store import Store

REFERENCES_FROM_A_GROUP = 4


@dataclass(frozen=True)
class Action:
    """Something that the user said, and can take back."""

    id: int
    sentence: str


def confirm(store: Store, belief: Belief, name: str) -> Action:
    """Pins a track's clearest view as a reference. If the track carried another name, that is rejected."""
    if reason := unfitness(belief.best):
        raise UnfitPhotoError(reason)
    with store.database.change():
        person = store.people.find_or_add(name)
        correction = store.ledger.add("confirm", person, time.time())
        if belief.person not in (None, person) and belief.person in store.people.names():
            _veto(store, belief, belief.person, correction)
        store.people.add_example(person, belief.best, correction=correction)
        return Action(correction, f"That is {store.people.name(person)}.")


def reject(store: Store, belief: Belief, shown: str | None = None) -> Action:
    """Bars the name or suggestion that a track carries from it, and from faces like it."""
    person = belief.person or belief.suggestion
    if shown is not None and store.people.names().get(person or 0) != shown:
        raise FamiliarError("That face's name has changed. Choose it again.")
    if person is None:
        raise FamiliarError("That face has no name to reject.")
    with store.database.change():
        name = store.people.name(person)
        _veto(store, belief, person, correction := store.ledger.add("reject", person, time.time()))
    return Action(correction, f"That is not {name}.")


def confirm_views(store: Store, views: Sequence[View], name: str) -> Action:
    """Pins a few varied views of one face as references."""
    if not (chosen := varied_views(store.network, views, REFERENCES_FROM_A_GROUP)):
        raise UnfitPhotoError(str(unfitness(max(views, key=clarity))))
    with store.database.change():
        person = store.people.find_or_add(name)
        correction = store.ledger.add("confirm", person, time.time())
        for view in chosen:
            store.people.add_example(person, view, correction=correction)
        return Action(correction, f"That is {store.people.name(person)}.")


def reject_views(store: Store, views: Sequence[View], person: int) -> Action:
    with store.database.change():
        name = store.people.name(person)
        correction = store.ledger.add("reject", person, time.time())
        for view in varied_views(store.network, views, REFERENCES_FROM_A_GROUP) or [max(views, key=clarity)]:
            store.people.add_example(person, view, veto=True, correction=correction)
    return Action(correction, f"That is not {name}.")


def name_group(store: Store, group: int, name: str) -> Action:
    with store.database.change():
        store.groups.group(group)
        correction, person = confirm_views(store, store.groups.views(group), name).id, store.people.named(name)
        store.groups.settle(group, correction)
        store.history.name_group(group, person, correction)
        return Action(correction, f"Group {group} is {store.people.name(person)}.")


def reject_group(store: Store, group: int, shown: str | None = None) -> Action:
    """Says no to a group's suggestion. The group stays, to be named."""
    with store.database.change():
        name = store.groups.group(group).suggestion
        if shown not in (None, name):
            raise FamiliarError("That card has changed. Look at it again.")
        if name is None:
            raise FamiliarError(f"Group {group} has no suggestion to reject.")
        correction = reject_views(store, store.groups.views(group), store.people.named(name)).id
    return Action(correction, f"Group {group} is not {name}.")


def ignore_group(store: Store, group: int) -> Action:
    with store.database.change():
        store.groups.group(group)
        store.groups.settle(group, correction := store.ledger.add("ignore", None, time.time()))
    return Action(correction, f"Group {group} is ignored.")


def undo(store: Store) -> str:
    kind, name = store.ledger.undo_last()
    return (
        "Undone: "
        + {"confirm": f"that is {name}.", "reject": f"that is not {name}.", "ignore": "ignoring a group."}[kind]
    )


def _veto(store: Store, belief: Belief, person: int, correction: int) -> None:
    """The view that earned the name matters most, as its like would earn it again."""
    for view in dict.fromkeys([belief.evidence or belief.best, belief.best, belief.latest]):
        store.people.add_example(person, view, veto=True, correction=correction)
