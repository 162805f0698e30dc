"""Keeping the groups in step with what the user has said: naming the sure ones, and suggesting names for others."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np

from app.faces.likeness import compare
from app.faces.odds import LIKELY, MAYBE, SURE
from app.faces.view import View
from app.naming.joining import join
from app.naming.labels import NOBODY, Labels
from app.naming.sets import NO_PAIRS
from app.people.joining import faces_by_group, join_alike, pools_of
from app.store.ledger import LedgerEntry
from app.store.store import Store


def suggest(store: Store, labels: Labels, faces: Mapping[int, Sequence[View]]) -> dict[int, list[int]]:
    """Stores each group's suggestion. For those that are surely that person, gives their references, likest first."""
    tracks = ({view.track for view in views} for views in faces.values())
    said = [sorted((e for track in own for e in labels.on_track(track)), key=lambda e: e.id) for own in tracks]
    sets, sure = join(labels, pools_of(store, faces), said, SURE, pairs=NO_PAIRS), {}
    likeliest = np.where(sets.support() >= MAYBE, sets.likeliest(), NOBODY)
    for row, (group, person) in enumerate(zip(faces, sets.people.tolist(), strict=True)):
        allowed = set(np.delete(labels.people, sets.barred_from(row)).tolist())
        candidates = [
            each for each in (person, int(likeliest[row]), store.groups.standing(group).hint) if each in allowed
        ]
        beside = store.history.seen_with(group)[0] if candidates else set()
        store.groups.suggest(group, next((each for each in candidates if each not in beside), None))
        if person != NOBODY and person not in beside:
            odds = compare(sets.signatures[[row]], labels.signatures)[0]
            likely = [labels.references[index] for index in np.argsort(-odds) if odds[index] >= LIKELY]
            sure[group] = [each.id for each in said[row] + likely if each.person == person and not each.veto]
    return sure


@contextmanager
def reviewing(store: Store, taken_back: LedgerEntry | None = None) -> Iterator[None]:
    """A change of the user's data, after which the groups are judged again.

    A group's faces were unknown by the references that stood when they were seen, so only a new one may name it, and
    undoing that one takes the name back. Any reference may name a group that has just lost its name, or a veto.
    """
    people = store.people
    with store.database.change():
        references, vetoes, groups = people.owners(), people.owners(veto=True), store.groups.standings()
        yield
        now, vetoes_now = people.owners(), people.owners(veto=True)
        unbarred = {person for _, person in vetoes.items() - vetoes_now.items()}
        store.groups.unname_vetoed(vetoes_now.keys() - vetoes.keys())
        new = {each for each, person in now.items() if references.get(each) != person or person in unbarred}

        def may_name(group: int, reference: int) -> bool:
            if taken_back and group == taken_back.group:  # or Undo would seem to do nothing
                return reference > taken_back.last_example
            return reference in new or group not in groups or groups[group].person is not None

        review(store, may_name)
        changed = {group for group, standing in store.groups.standings().items() if standing != groups.get(group)}
        if {join_alike(store, group) for group in changed} != changed:
            review(store)


def review(store: Store, may_name: Callable[[int, int], bool] = lambda group, reference: False) -> None:
    unnamed = {group for group, standing in store.groups.standings().items() if standing.person is None}
    if not unnamed:
        return
    labels = Labels(store.network, store.people.examples())
    for group, references in suggest(store, labels, faces_by_group(store, unnamed)).items():
        if reference := next((each for each in references if may_name(group, each)), None):
            store.groups.name(group, reference)
