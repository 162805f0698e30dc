"""Forgetting a person: what has their name goes, and so do the lookalikes that the user picks."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from app.faces.network import Network
from app.faces.reader import FaceReader
from app.library.file import has_library
from app.library.forgetting import Tracks, tracks_of
from app.library.library import Library
from app.naming.belongings import belongings
from app.naming.gallery import Gallery
from app.people.review import reviewing
from app.store.damage import drop_damaged
from app.store.store import Store

LoadReader: TypeAlias = Callable[
    [Network], FaceReader
]  # is asked only while another network's scans are in the library

FACES_SHOWN = 4  # of each group that may be theirs


@dataclass(frozen=True)
class Traces:
    """What is stored of one face."""

    groups: frozenset[int]
    visits: int
    centroids: frozenset[int]
    tracks: frozenset[int]  # of the cameras
    library: Tracks

    def __add__(self, other: "Traces") -> "Traces":
        groups, tracks = self.groups | other.groups, self.tracks | other.tracks
        centroids = self.centroids | other.centroids
        return Traces(groups, self.visits + other.visits, centroids, tracks, self.library + other.library)

    @property
    def counts(self) -> dict[str, int]:
        return {"learned view": len(self.centroids), "visit": self.visits, "library moment": self.library.moments}


@dataclass(frozen=True)
class Lookalike:
    """A group with no name, that may be the person."""

    key: str  # by which it is picked
    seen_by: Literal["cameras", "library"]
    faces: tuple[int, ...]  # the ids of a few of the group's faces, or of the library's tracks
    ignored: bool
    traces: Traces

    @property
    def description(self) -> str:
        counts = {thing: count for thing, count in self.traces.counts.items() if count}
        return f"{_listed(counts or {'face': len(self.faces)})}{', ignored' * self.ignored}"


@dataclass(frozen=True)
class Erasure:
    """What forgetting a person will erase."""

    person: int
    name: str
    references: int
    traces: Traces
    lookalikes: tuple[Lookalike, ...]  # They stay unless they are picked.
    unscanned: int  # files of the library, in which nobody knows yet where the person is

    def including(self, picked: Collection[str]) -> "Erasure":
        traces = sum((each.traces for each in self.lookalikes if each.key in picked), self.traces)
        return replace(self, traces=traces, lookalikes=tuple(e for e in self.lookalikes if e.key not in picked))

    @property
    def loss(self) -> str:
        unfinished = " The library's scan is unfinished. Unless it is running now, it may still find them, unnamed."
        return f"This erases {self.name} for good, with {self._counts}.{unfinished * bool(self.unscanned)}"

    @property
    def sentence(self) -> str:
        """For where nothing can be picked, or the picking is over."""
        return self.loss + self._left

    @property
    def outcome(self) -> str:
        return f"{self.name} is forgotten, with {self._counts}.{self._left}"

    @property
    def _counts(self) -> str:
        counts = {"reference": self.references} | self.traces.counts
        return _listed({thing: count for thing, count in counts.items() if count or thing != "library moment"})

    @property
    def _left(self) -> str:
        left = len(self.lookalikes)
        return f" That leaves {_listed({'unnamed group': left})} that may be them." * bool(left)


def plan(gallery: Gallery, person: int, load_reader: LoadReader) -> Erasure:
    store = gallery.store
    name, (moments, in_library) = store.people.name(person), tracks_of(store, person, load_reader)
    with store.database.transaction(write=False), Library(store) as library:
        standings, centroids = store.groups.standings(), gallery.centroids
        theirs, tracks = belongings(person, centroids, gallery.all_references)

        def traces(groups: Collection[int], visits: int, more_tracks: Iterable[int] = ()) -> Traces:
            own = frozenset({*more_tracks, *store.groups.tracks(groups)})
            nameless = frozenset(each.id for each in centroids if each.owner is None and each.view.track in own)
            return Traces(frozenset(groups), visits, nameless, own, Tracks())

        named = [group for group, standing in standings.items() if standing.person == person]
        sure = traces(named, store.history.counts().get(person, 0), tracks)
        sure = replace(sure, centroids=sure.centroids | theirs, library=moments)
        lookalikes = [
            Lookalike(
                f"group-{group}", "cameras", faces[:FACES_SHOWN], standings[group].ignored, traces([group], visits)
            )
            for group, (faces, visits) in store.groups.suggested_to_be(person).items()
        ]
        lookalikes += [
            Lookalike(
                f"track-{min(each.ids)}",
                "library",
                tuple(each.ids[:FACES_SHOWN]),
                False,
                replace(traces([], 0), library=each),
            )
            for each in in_library
        ]
        references = len(store.people.references(person))
        return Erasure(person, name, references, sure, tuple(lookalikes), library.catalogue.unfinished())


def erase(store: Store, erasure: Erasure) -> None:
    """The library comes first, so that a failure leaves the references by which to try again."""
    traces, person = erasure.traces, erasure.person
    if has_library(store):
        with Library(store) as library:
            library.tracks.erase(traces.library.ids)
            library.compact()
    with reviewing(store):
        store.people.name(person)
        drop_damaged(store.database)  # Nobody can tell whose those are.
        store.groups.withdraw_visits_of(person)
        store.groups.delete(set(traces.groups))
        # An answer such as "not Bob" keeps the face that it was about. Somebody else's reference stays in any case.
        tracks, standing = {*traces.tracks, *traces.library.marks}, store.people.owners()
        examples = store.people.examples(overruled=True)
        store.people.delete_examples([e.id for e in examples if e.view.track in tracks and e.id not in standing])
        store.graph.purge("person", person, traces.centroids)
        store.people.delete(person)
    store.discard_pictures()
    store.database.compact()


def _listed(counts: dict[str, int]) -> str:
    *first, last = (f"{count} {thing}{'s' * (count != 1)}" for thing, count in counts.items())
    return f"{', '.join(first)} and {last}" if first else last
