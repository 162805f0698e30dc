"""The one front for what a user can do to people, and see of them. The page, the window and the commands call it."""

import math
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Literal

from app.errors import NotFoundError
from app.faces.network import Network
from app.faces.reader import FaceReader
from app.faces.view import View
from app.library.archive import export_library, import_library
from app.library.damage import report_library_damage
from app.library.library import Ids, Library
from app.naming.belief import Belief
from app.naming.explaining import Explanation, why, why_learned
from app.naming.gallery import Gallery
from app.people import actions, answers, erasure, forgetting, importing, library_answers, profiles, reembedding
from app.people.actions import Action
from app.people.enrolment import Enrolled, Enroller
from app.people.forgetting import Erasure, LoadReader, Lookalike
from app.people.grouping import Filing, SeenVisit, Visitor
from app.people.profiles import LearnedView, Profile, Reference
from app.people.retention import Retention, set_retention
from app.people.tally import Tally, tally
from app.store.archive import export_store
from app.store.archive.reading import Convert
from app.store.damage import report_damage
from app.store.groups import Group
from app.store.history import PastVisit
from app.store.ledger import Kind, Sorting
from app.store.names import folded
from app.store.people import Person
from app.store.store import Store


def _no_tracks(track: int) -> Belief:
    raise NotFoundError("No face is in view.")


class Roster:
    """Each change is committed at once. For the thread that owns the store."""

    def __init__(
        self,
        store: Store,
        gallery: Gallery | None = None,
        belief: Callable[[int], Belief] = _no_tracks,
        filing: Filing | None = None,
    ) -> None:
        """A running engine gives its gallery, and its belief about each track by the id that no other run shares."""
        self._store, self._running_gallery, self._belief = store, gallery, belief
        self._filing = filing or Filing(store)

    @property
    def revision(self) -> int:
        """Rises with each change of the user's data."""
        return self._store.database.revision

    @property
    def network(self) -> Network:
        return self._store.network

    @property
    def folder(self) -> Path | None:
        return self._store.folder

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

    def portraits(self) -> dict[int, int]:
        return profiles.portraits(self._gallery)

    def enroller(self) -> Enroller:
        """For a batch of faces, which then costs one reading of everybody's references."""
        return Enroller(self._store)

    def enrol(self, who: str | int, view: View, *, insist: bool = True) -> Enrolled:
        return Enroller(self._store).enrol(who, view, insist=insist)

    def looks_unlike(self, name: str, track: int) -> bool:
        """Whether a track's face is nothing like the references of the person with that name."""
        return Enroller(self._store).is_unlike(self._store.people.find(name), self._belief(track).best)

    def rename(self, person: int, name: str) -> None:
        self._store.people.rename(person, name)

    def merge(self, person: int, into: int) -> Action:
        return answers.merge(self._store, person, into)

    def forgetting(self, person: int, load_reader: LoadReader = FaceReader.load) -> Erasure:
        return forgetting.plan(self._gallery, person, load_reader)

    def lookalike_crops(self, lookalike: Lookalike) -> list[bytes]:
        with self.library() as library:
            crop = library.tracks.crop if lookalike.seen_by == "library" else self.group_crop
            return list(filter(None, map(crop, lookalike.faces)))

    def forget(self, person: int, picked: Collection[str] = (), load_reader: LoadReader = FaceReader.load) -> None:
        """`picked` are the keys of the lookalikes that go too."""
        erasure.forget(self._store, person, picked, load_reader)

    def references(self, person: int) -> list[Reference]:
        self._store.people.name(person)
        return profiles.as_references(self._store, self._store.people.references(person))

    def reference_crop(self, reference: int) -> bytes | None:
        return self._store.people.crop(reference)

    def remove_reference(self, reference: int) -> None:
        erasure.remove_reference(self._store, reference)

    def learned_views(self, person: int) -> list[LearnedView]:
        return profiles.learned_views(self._gallery, person)

    def learned_crop(self, centroid: int) -> bytes | None:
        found = self._gallery.centroid(centroid)
        return found.view.crop if found else None

    def remove_learned_view(self, centroid: int) -> None:
        erasure.remove_learned_view(self._gallery, centroid)

    def reset_learning(self, person: int | None) -> None:
        erasure.reset_learning(self._store, person)

    # Answers

    def confirm(self, track: int, name: str) -> Action:
        return answers.confirm(self._gallery, self._belief(track), name)

    def reject(self, track: int, shown: str | None = None) -> Action:
        return answers.reject(self._gallery, self._belief(track), shown)

    def confirm_views(self, views: Sequence[View], name: str) -> Action:
        return answers.confirm_views(self._store, views, name)

    def reject_views(self, views: Sequence[View], person: int) -> Action:
        return answers.reject_views(self._store, views, person)

    def mistaken_references(self, action: int) -> list[Reference]:
        return profiles.as_references(self._store, answers.mistaken_references(self._store, action))

    def reaffirm(self, references: Sequence[int]) -> Action:
        return answers.reaffirm(self._store, references)

    def move_references(self, references: Sequence[int], name: str | None) -> Action:
        return answers.move_references(self._store, references, name)

    # Actions

    def action(self, action: int) -> Action:
        return actions.describe(self._store, action)

    def actions(self, limit: int = 50, before: int | None = None, kind: Kind | None = None) -> list[Action]:
        """Newest first, from before the action with that id."""
        return [actions.as_action(self._store, said) for said in self._store.ledger.recent(limit, before, kind)]

    def action_crop(self, action: int) -> bytes | None:
        return self._store.ledger.crop(action)

    def tally(self) -> Tally:
        """Of visits alone."""
        return tally(self._store, library=False)

    def undo(self, action: int | None = None) -> str:
        return actions.undo(self._store, action)

    def redo(self, action: int) -> str:
        return actions.redo(self._store, action)

    # Groups of unknown faces

    def groups(self, order: Literal["useful", "newest"] = "useful") -> list[Group]:
        groups = self._store.groups.waiting()
        return groups if order == "useful" else sorted(groups, key=lambda group: -(group.last_seen or group.pictured))

    def visitor(self, views: Sequence[View]) -> Visitor | None:
        return self._filing.visitor(views)

    def admit(self, visit: str, views: Sequence[View], source: str, start: float, end: float) -> Visitor | None:
        """Files an unknown visit that is still going on."""
        seen = SeenVisit(visit, views, source, start, end)
        return self._filing.visitor_of(self._filing.file(seen, finished=False))

    def group(self, group: int) -> Group:
        return self._store.groups.group(group)

    def group_crop(self, face: int) -> bytes | None:
        return self._store.groups.crop(face)

    def name_group(self, group: int, name: str, *, but: Collection[int] = (), insist: bool = True) -> Action:
        """Unless told to insist, it refuses a face that is nothing like that person's. So do the library's two."""
        if not insist and (found := self.group(group)).suggested != self._store.people.find(name):
            library_answers.refuse_unlike(self._store, name, answers.chosen_faces(self._store, found.id, but))
        return answers.name_group(self._store, group, name, but)

    def name_visit(self, visit: str, name: str, *, insist: bool = True) -> Action:
        if not insist:
            library_answers.refuse_unlike(self._store, name, self._store.groups.views_of_visit(visit))
        return answers.name_visit(self._store, visit, name)

    def reject_visit(self, visit: str, shown: str) -> Action:
        return answers.reject_visit(self._store, visit, shown)

    def group_visits(self, group: int) -> dict[int, str]:
        """The visit of each of its faces."""
        return self._store.groups.visits_of_faces(group)

    def reject_group(self, group: int, shown: str | None = None) -> Action:
        return answers.reject_group(self._store, group, shown)

    def ignore_group(self, group: int) -> Action:
        return answers.ignore_group(self._store, group)

    # The library

    def library(self, *, create: bool = False) -> Library:
        """For adding, listing and searching. Enter it, so that it is closed."""
        return Library(self._store, create=create)

    def name_library_group(self, groups: Ids, name: str, *, but: Ids = (), insist: bool = True) -> Action:
        with self.library() as library:
            return library_answers.name_group(library, groups, name, but=but, insist=insist)

    def name_moment(self, chosen: Ids, name: str, *, but: Ids = (), insist: bool = True) -> Action:
        with self.library() as library:
            return library_answers.name_moment(library, chosen, name, but=but, insist=insist)

    def reject_moment(self, chosen: Ids, shown: str | None = None) -> Action:
        with self.library() as library:
            return library_answers.reject_moment(library, chosen, shown)

    def sort_library(self, kind: Sorting, *, groups: Ids = (), moments: Ids = (), but: Ids = ()) -> Action:
        with self.library() as library:
            return library_answers.sort(library, kind, groups=groups, moments=moments, but=but)

    # The whole store

    def visits(
        self,
        since: float = -math.inf,
        until: float = math.inf,
        limit: int = -1,
        *,
        search: str = "",
        person: int | None = None,
    ) -> list[PastVisit]:
        """Newest first. `search` is part of a name, or of "unknown", with any case and accents."""
        names = [(None, "unknown"), *self.names().items()]
        found = [each for each, name in names if folded(search) in folded(name) and person in (None, each)]
        return self._store.history.visits(since, until, limit, found if search or person else None)

    def retention(self) -> Retention:
        return Retention(self._store.keep_history, self._store.keep_strangers)

    def set_retention(self, keep_history: float | None = None, keep_strangers: float | None = None) -> None:
        set_retention(self._store, keep_history, keep_strangers)

    def export(self, path: Path) -> None:
        """Give it a draft, since a failure leaves part of a file."""
        export_store(self._store, path, export_library, import_library)

    def import_(self, path: Path, convert: Convert | None = None, *, insist: bool = True) -> int:
        """`convert` takes the faces of an export from another network to this store's."""
        return importing.import_(self._store, path, convert, insist)

    def move_to(self, reader: FaceReader, progress: Callable[[int, int], None]) -> reembedding.Move:
        """Moves the store to the reader's network."""
        return reembedding.move(self._store, reader, progress)

    def find_damage(self) -> list[str]:
        return report_damage(self._store.database) + report_library_damage(self._store)

    # Explanations

    def why(self, track: int) -> Explanation:
        return why(self._gallery, self._belief(track))

    def why_learned(self, centroid: int) -> Explanation:
        return why_learned(self._gallery, centroid)
