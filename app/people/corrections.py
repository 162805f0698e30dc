"""What the user can tell recognition. The window, the commands and the web page all come through here.

Each is committed at once, and returns a sentence to show.
"""

import time

from app.errors import FamiliarError
from app.naming.belief import Belief
from app.people.enrolment import UnfitPhotoError, unfitness, varied_views
from app.store.store import Store

REFERENCES_FROM_A_GROUP = 4


def confirm(store: Store, belief: Belief, name: str) -> str:
    """Pins a track's clearest view as a reference. If the track carried another name, that is rejected."""
    if reason := unfitness(belief.best):
        raise UnfitPhotoError(reason)
    with store.database.change():
        person = store.people.find_or_add(name)
        correction = store.ledger.add("confirm", person, time.time())
        if belief.person not in (None, person) and belief.person in store.people.names():
            _veto(store, belief, belief.person, correction)
        store.people.add_example(person, belief.best, correction=correction)
        return f"That is {store.people.name(person)}."


def reject(store: Store, belief: Belief) -> str:
    """Bars the name or suggestion that a track carries from it, and from faces like it."""
    person = belief.person or belief.suggestion
    if person is None:
        raise FamiliarError("That face has no name to reject.")
    with store.database.change():
        name = store.people.name(person)
        _veto(store, belief, person, store.ledger.add("reject", person, time.time()))
    return f"That is not {name}."


def name_group(store: Store, group: int, name: str) -> str:
    with store.database.change():
        store.groups.group(group)
        person = store.people.find_or_add(name)
        correction = store.ledger.add("confirm", person, time.time())
        for view in varied_views(store.network, store.groups.views(group), REFERENCES_FROM_A_GROUP):
            store.people.add_example(person, view, correction=correction)
        store.groups.settle(group, correction)
        store.history.name_group(group, person, correction)
        return f"Group {group} is {store.people.name(person)}."


def reject_group(store: Store, group: int) -> str:
    """Says no to a group's suggestion. The group stays, to be named."""
    with store.database.change():
        if (name := store.groups.group(group).suggestion) is None:
            raise FamiliarError(f"Group {group} has no suggestion to reject.")
        person = store.people.named(name)
        correction = store.ledger.add("reject", person, time.time())
        for view in varied_views(store.network, store.groups.views(group), REFERENCES_FROM_A_GROUP):
            store.people.add_example(person, view, veto=True, correction=correction)
    return f"Group {group} is not {name}."


def ignore_group(store: Store, group: int) -> str:
    with store.database.change():
        store.groups.group(group)
        store.groups.settle(group, store.ledger.add("ignore", None, time.time()))
    return f"Group {group} is ignored."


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
