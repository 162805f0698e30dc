"""Saying what an action did and what undoing it will do, and undoing or redoing any one of them alone."""

import time
from collections.abc import Collection
from dataclasses import dataclass, replace

from app.errors import FamiliarError, NotFoundError
from app.people.erasure import expire
from app.people.review import reviewing
from app.store.ledger import SORTINGS, Kind, LedgerEntry
from app.store.people import Person
from app.store.store import Store

# For each kind: what it did, what Undo will do, and what is true after that.
_WORDS = {
    "confirm": ("{That} is {name}.", "Take the name {name} from {that}.", "{that} is no longer confirmed as {name}."),
    "reject": ("{That} is not {name}.", "Let {that} be taken for {name} again.", "{that} may be {name} again."),
    "several": (
        "Several people's faces in the library are answered for.",
        "Take back all those answers.",
        "the answers about several people's faces no longer count.",
    ),
    "ignore": ("{That} is ignored.", "Stop ignoring {that}.", "{that} is no longer ignored."),
    "hide": ("Those faces are ignored.", "Stop ignoring those faces.", "those faces are no longer ignored."),
    "no-face": ("Those are not faces.", "Take them for faces again.", "those count as faces again."),
    "restore": ("Those faces are back.", "Ignore those faces again.", "those faces are ignored again."),
    "join": ("Those groups are one.", "Part those groups again.", "those groups are apart again."),
    "move": (
        "{other}'s mistaken {references} went to {name}.",
        "Give {name}'s {references} back to {other}.",
        "{other} has the {references} again.",
    ),
    "remove": (
        "{other}'s mistaken {references} no longer {count}.",
        "Give the {references} back to {other}.",
        "{other} has the {references} again.",
    ),
    "merge": (
        "{other} is now part of {name}.",
        "Make {other} and {name} two people again.",
        "{other} and {name} are two people again.",
    ),
}
_WITHOUT_A_PERSON = {"move": "remove", "confirm": "several", "reject": "several"}
_CONTRADICTED = "Something that you said since contradicts it. Undo that first."


@dataclass(frozen=True)
class Action:
    """Something that the user said, and can take back."""

    id: int
    kind: Kind
    date: float
    undone: bool
    sentence: str  # what it did
    undoing: str  # what Undo will do, or why it cannot
    reversible: bool
    person: int | None
    name: str | None
    group: int | None


def describe(store: Store, action: int) -> Action:
    return as_action(store, store.ledger.get(action))


def as_action(store: Store, said: LedgerEntry) -> Action:
    sentence, undoing, _ = _words(said)
    if obstacle := _obstacle(said) or _conflict(store, said):
        undoing = obstacle
    elif said.kind == "confirm" and said.undone is None:
        undoing = " ".join([undoing, *_cost_of_undoing(store, said)])
    undone, reversible = said.undone is not None, obstacle is None
    return Action(
        said.id, said.kind, said.date, undone, sentence, undoing, reversible, said.person, said.name, said.group
    )


def with_consequences(store: Store, action: Action, before: list[Person]) -> Action:
    return replace(action, sentence=" ".join([action.sentence, *_consequences(store, before)]))


def undo(store: Store, action: int | None) -> str:
    """With None, the last answer about a face. Returns what is now true."""
    with store.database.transaction():
        said = store.ledger.last() if action is None else store.ledger.get(action)
        if said.undone is not None:
            raise FamiliarError("That has been undone already.", code="undone-already")
        if (obstacle := _obstacle(said)) is None:
            return _undo(store, said)
        if action is None:  # Or it would stand in the way of those before it for ever.
            store.ledger.delete(said.id)
    raise NotFoundError(f"The last answer cannot be undone. {obstacle}" if action is None else obstacle)


def _undo(store: Store, said: LedgerEntry) -> str:
    before = store.people.all()
    with reviewing(store, taken_back=said):
        leave_a_group(store, [example.id for example in store.people.examples() if example.action == said.id])
        expired = store.ledger.visits_named(said.id, without_faces=True)
        store.moves.carry(said.id, back=True)
        store.groups.regroup(said.id, back=True)
        store.ledger.set_undone(said.id, time.time())
        store.people.refuse_namesakes()
    lost = [f"No face is kept of {_visits(expired)}, which cannot be named again."] if expired else []
    if not store.keep_strangers and said.kind in ("confirm", "reject"):
        expire(store, time.time())
        lost += ["Strangers' faces are not kept, so that cannot be redone."]
    return " ".join([f"Undone: {_words(said)[2]}", *_consequences(store, before), *lost])


def leave_a_group(store: Store, references: Collection[int]) -> None:
    """So that the visits which are about to lose their name with these references can be given another."""
    shown = [example for example in store.people.examples() if example.id in references and not example.veto]
    views = {each.id: replace(each.view, crop=store.people.crop(each.id) or b"", date=time.time()) for each in shown}
    if views and store.keep_strangers:
        store.groups.adopt(views)


def redo(store: Store, action: int) -> str:
    with store.database.transaction():
        said, before = store.ledger.get(action), store.people.all()
        if said.undone is None:
            raise FamiliarError("That has not been undone, or has been redone already.", code="redone-already")
        if obstacle := _obstacle(said):
            raise NotFoundError(obstacle)
        if contradiction := _contradiction(store, said):
            raise FamiliarError(contradiction)
        with reviewing(store):
            _redo(store, said)
            store.people.refuse_namesakes()
        return " ".join(
            [f"Redone: {_words(said)[0]}", *_consequences(store, [p for p in before if p.id != said.other])]
        )


def _redo(store: Store, said: LedgerEntry) -> None:
    if said.kind == "merge":
        store.moves.merge(said.id)
    else:
        store.moves.carry(said.id)
    store.ledger.set_undone(said.id, None)
    store.groups.regroup(said.id)
    if said.kind == "ignore" and said.group:
        store.groups.dismiss_suggestion(said.group)
    if said.kind in ("confirm", "reject") and said.examples:
        own = [e for e in store.people.examples() if e.action == said.id and e.veto == (said.kind == "reject")]
        if not own:
            raise FamiliarError(f"That cannot be redone. {_CONTRADICTED}")
        if said.group and said.kind == "confirm":
            store.groups.name(said.group, own[0].id)


def _words(said: LedgerEntry) -> list[str]:
    that = f"group {said.group}" if said.group else "a group" if said.kind == "ignore" else "that face"
    that = "that visit" if said.visits and not said.group else that
    words = {
        "that": that,
        "That": "That" if that == "that face" else that.capitalize(),
        "references": "reference" if said.examples == 1 else "references",
        "count": "counts" if said.examples == 1 else "count",
    }
    kind = said.kind if said.person else _WITHOUT_A_PERSON.get(said.kind, said.kind)
    return [sentence.format(name=said.name, other=said.other_name, **words) for sentence in _WORDS[kind]]


def _obstacle(said: LedgerEntry) -> str | None:
    if said.kind == "ignore":
        return (
            None if said.group_faces else "The ignored group's faces have expired, so there is nothing to bring back."
        )
    if said.examples or said.visits or said.kind in ("merge", *SORTINGS):
        return None
    return "The faces that it was about have been removed, so there is nothing to take back."


def _conflict(store: Store, said: LedgerEntry) -> str | None:
    """What has happened since that bars undoing it or, if it is undone, redoing it."""
    if said.undone is None:
        returning, leaving = [said.other, *store.ledger.overruled_people(said.id)], said.person
    elif contradiction := _contradiction(store, said):
        return contradiction
    else:
        returning, leaving = [said.person if said.kind in ("confirm", "move") else None], said.other
    for namesake in (store.people.namesake(person) for person in returning if person):
        if namesake and (namesake != leaving or said.kind == "merge"):
            return f"Somebody else is now called {store.people.name(namesake)}. Rename them first."
    return None


def _contradiction(store: Store, said: LedgerEntry) -> str | None:
    """Why an undone action cannot be redone."""
    if said.group and said.kind != "reject" and store.groups.standing(said.group).person not in (None, said.person):
        return f"That group has been named since. {_CONTRADICTED}"
    if said.kind == "merge" and len({said.other, said.person} & store.people.names().keys()) < 2:
        return f"Those are no longer two people. {_CONTRADICTED}"
    if said.kind in ("confirm", "reject") and said.examples and store.ledger.is_contradicted(said.id):
        return f"That cannot be redone. {_CONTRADICTED}"
    return None


def _cost_of_undoing(store: Store, said: LedgerEntry) -> list[str]:
    costs, person = [], said.person or 0
    if {reference.action for reference in store.people.references(person)} == {said.id}:
        costs += [f"{said.name} will {'have no reference' if store.people.is_kept(person) else 'no longer be listed'}."]
    if visits := store.ledger.visits_named(said.id):
        costs += [f"{_visits(visits)} may become unknown."]
        costs += [] if store.keep_strangers else ["Strangers' faces are not kept, so no group is left to name again."]
    return costs


def _consequences(store: Store, before: list[Person]) -> list[str]:
    """For the people who have lost their last reference."""
    now = {person.id: person.references for person in store.people.all()}
    return [
        f"{person.name} has no reference now, and is not named until you add one."
        if person.id in now
        else f"{person.name} was known from no other face, and is no longer listed."
        for person in before
        if person.references and not now.get(person.id)
    ]


def _visits(count: int) -> str:
    return "1 visit" if count == 1 else f"{count} visits"
