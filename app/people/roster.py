"""The one front for what a user can do to people, and see of them. The page, the window and the commands call it."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from app.errors import NotFoundError
from app.faces.view import View
from app.naming.belief import Belief
from app.naming.explaining import Step, why
from app.naming.gallery import Gallery
from app.people import corrections, erasure, profiles
from app.people.corrections import Action
from app.people.enrolment import Enrolled, Enroller
from app.people.profiles import LearnedView, Profile, Reference
from app.store.archive import export_store, import_store
from app.store.groups import Group
from app.store.history import PastVisit
from app.store.people import Person
from app.store.store import Store


@dataclass(frozen=True)
class Retention:
    """Days for which visits, and strangers' faces, are kept."""

    keep_history: float
    keep_strangers: float


@dataclass(frozen=True)
class Explanation:
    """Whose name a face has, and by which path."""

    person: int | None
    name: str | None
    steps: list[Step]


def _no_tracks(track: int) -> Belief:
    raise NotFoundError("No face is in view.")


class Roster:
    """Each change is committed at once. For the thread that owns the store."""

    def __init__(
        self, store: Store, gallery: Gallery | None = None, belief: Callable[[int], Belief] = _no_tracks
    ) -> None:
        """A running engine gives its gallery, and its belief about each track by the id that no other run shares."""
        self._store, self._running_gallery, self._belief = store, gallery, belief

    @property
    def revision(self) -> int:
        """Rises with each change of the user's data."""
        return self._store.database.revision

    @property
    def _gallery(self) -> Gallery:
        gallery = self._running_gallery or erasure.saved_gallery(self._store)
        gallery.sync()
        return gallery

    # People

    def people(self) -> list[Person]:
        return self._store.people.all()

    def person(self, person: int) -> Person:
        self._store.people.name(person)
        return next(each for each in self.people() if each.id == person)

    def names(self) -> dict[int, str]:
        return self._store.people.names()

    def named(self, name: str) -> int:
        return self._store.people.named(name)

    def profiles(self) -> list[Profile]:
        return profiles.profiles(self._gallery)

    def enrol(self, name: str, view: View) -> Enrolled:
        return Enroller(self._store).enrol(name, view)

    def rename(self, person: int, name: str) -> None:
        self._store.people.rename(person, name)

    def merge(self, person: int, into: int) -> None:
        self._store.people.merge(person, into)

    def forget(self, person: int) -> None:
        erasure.forget(self._store, person)

    def references(self, person: int) -> list[Reference]:
        return profiles.references(self._store, person)

    def reference_crop(self, reference: int) -> bytes | None:
        return self._store.people.crop(reference)

    def remove_reference(self, reference: int) -> None:
        erasure.remove_reference(self._store, reference)

    def learned_views(self, person: int) -> list[LearnedView]:
        return profiles.learned_views(self._gallery, person)

    def learned_crop(self, node: int) -> bytes | None:
        view = self._gallery.view(node)
        return view.crop if view else None

    def remove_learned_view(self, node: int) -> None:
        erasure.remove_learned_view(self._store, node)

    def reset_learning(self, person: int | None) -> None:
        erasure.reset_learning(self._store, person)

    # Corrections

    def confirm(self, track: int, name: str) -> Action:
        return corrections.confirm(self._store, self._belief(track), name)

    def reject(self, track: int, shown: str | None = None) -> Action:
        return corrections.reject(self._store, self._belief(track), shown)

    def confirm_views(self, views: Sequence[View], name: str) -> Action:
        return corrections.confirm_views(self._store, views, name)

    def reject_views(self, views: Sequence[View], person: int) -> Action:
        return corrections.reject_views(self._store, views, person)

    def undo(self) -> str:
        return corrections.undo(self._store)

    # Groups of unknown faces

    def groups(self) -> list[Group]:
        return self._store.groups.waiting()

    def group(self, group: int) -> Group:
        return self._store.groups.group(group)

    def group_crop(self, face: int) -> bytes | None:
        return self._store.groups.crop(face)

    def name_group(self, group: int, name: str) -> Action:
        return corrections.name_group(self._store, group, name)

    def reject_group(self, group: int, shown: str | None = None) -> Action:
        return corrections.reject_group(self._store, group, shown)

    def ignore_group(self, group: int) -> Action:
        return corrections.ignore_group(self._store, group)

    # The whole store

    def visits(self, since: float = -math.inf, until: float = math.inf, limit: int = -1) -> list[PastVisit]:
        return self._store.history.visits(since, until, limit)

    def retention(self) -> Retention:
        return Retention(self._store.keep_history, self._store.keep_strangers)

    def set_retention(self, keep_history: float | None = None, keep_strangers: float | None = None) -> None:
        """What is older goes at once."""
        with self._store.database.transaction():
            for key, days in ("keep_history", keep_history), ("keep_strangers", keep_strangers):
                if days is not None:
                    self._store.database.set(key, days)
            erasure.expire(self._store, time.time())

    def export(self, path: Path) -> None:
        export_store(self._store, path)

    def import_(self, path: Path) -> int:
        return import_store(self._store, path)

    # Explanations

    def why(self, track: int) -> Explanation:
        gallery, belief = self._gallery, self._belief(track)
        return Explanation(belief.person, gallery.names.get(belief.person or 0), why(gallery, belief))

    def why_learned(self, node: int) -> Explanation:
        gallery = self._gallery
        for each, owner in gallery.nodes():
            if each.id == node:
                belief = Belief(gallery.network.distances, each.view, each.view.date)
                belief.person = owner
                return Explanation(owner, gallery.names.get(owner or 0), why(gallery, belief))
        raise NotFoundError("That view is no longer kept. Choose another.")
