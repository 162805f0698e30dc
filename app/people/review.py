"""Keeping the cards in step with what the user has said: naming the sure ones, and suggesting names for others."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count

import numpy as np

from app.faces.view import View
from app.learn.live.examples import NOBODY, Examples, Labels, Matches
from app.naming.precedence import overruled
from app.people.joining import join_alike
from app.store.ledger import Correction
from app.store.people import Example
from app.store.store import Store


@dataclass(frozen=True)
class Judgement:
    references: list[int]  # if the group is surely one person, those of theirs that its faces match, best first
    suggestion: int | None


class Judge:
    """Compares a group's faces with the references and vetoes as they were when it was made."""

    def __init__(self, store: Store) -> None:
        self._store, self._network = store, store.network
        self.revision, examples = store.database.revision, store.people.examples()
        outdated = overruled(store.network, examples)
        examples = [example for example in examples if example.id not in outdated]
        self._references = [example for example in examples if not example.veto]
        self._people = {reference.person for reference in self._references}
        vetoes = [example for example in examples if example.veto]
        self._labels = Labels(self._examples(self._references), self._examples(vetoes), store.network.distances.graph)

    def judge(self, faces: Mapping[int, Sequence[View]]) -> Iterator[tuple[int, Judgement]]:
        """Each of these groups, by its faces."""
        views = [view for own in faces.values() for view in own]
        matches, rows = self._labels.match(self._network.points(views), _tracks(views)), count()
        for group, own in faces.items():
            yield group, self._judge(group, matches.rows(np.fromiter(rows, int, len(own))))

    def _judge(self, group: int, matches: Matches) -> Judgement:
        distances, hint = self._network.distances, self._store.groups.standing(group).hint
        best = Counter(matches.people[:, 0].tolist()).most_common(1)[0][0]
        own = np.where(matches.people[:, 0] == best, matches.distances[:, 0], np.inf)
        candidates = [best] if np.median(own) < distances.worth_asking else []
        candidates += [hint] if hint in self._people else []
        candidates = [person for person in candidates if not np.any(matches.barred.get(person, False))]
        beside = self._store.history.seen_with(group)[0] if candidates else set()
        suggestion = next((person for person in candidates if person not in beside), None)
        sure = (own < distances.likely_same) & (own + distances.clear_lead <= matches.distances[:, 1])
        if suggestion != best or sure.mean() < 0.5:
            return Judgement([], suggestion)
        nearest = matches.references[sure, 0][np.argsort(own[sure])]
        return Judgement([self._references[index].id for index in nearest], suggestion)

    def _examples(self, examples: list[Example]) -> Examples:
        views = [example.view for example in examples]
        return Examples(self._network.points(views), np.array([e.person for e in examples], int), _tracks(views))


def _tracks(views: Sequence[View]) -> np.ndarray:
    return np.array([view.track or NOBODY for view in views], int)


@contextmanager
def reviewing(store: Store, taken_back: Correction | None = None) -> Iterator[None]:
    """A change of the user's data, after which the cards are judged again.

    A card's faces were unknown by the references that stood when they were seen, so only a new one may name it, and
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
    for group, judgement in Judge(store).judge(faces_by_group(store, unnamed)):
        store.groups.suggest(group, judgement.suggestion)
        if reference := next((each for each in judgement.references if may_name(group, each)), None):
            store.groups.name(group, reference)


def faces_by_group(store: Store, groups: Collection[int]) -> dict[int, list[View]]:
    faces = defaultdict(list)
    for group, view in store.groups.all_views():
        if group in groups:
            faces[group].append(view)
    return faces
