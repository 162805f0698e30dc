"""Finding a person's tracks, so that they can be erased."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from app.faces.likeness import compare, sums
from app.faces.network import Network
from app.faces.networks import NETWORKS
from app.faces.odds import NAMED
from app.faces.reader import FaceReader
from app.learn.arrays import Floats, Integers, Mask
from app.library.file import has_library
from app.library.library import Library
from app.library.moments import verdicts_of
from app.naming.labels import NOBODY
from app.store.people import Example
from app.store.store import Store

LOOK_EVERY = 60  # seconds of a scan, as each look names the whole library


@dataclass(frozen=True)
class Tracks:
    """Some of the library's tracks."""

    ids: list[int] = field(default_factory=list)  # the clearest first
    marks: list[int] = field(default_factory=list)
    moments: int = 0

    def __add__(self, other: "Tracks") -> "Tracks":
        return Tracks(self.ids + other.ids, self.marks + other.marks, self.moments + other.moments)


def tracks_of(store: Store, person: int, load_reader: Callable[[Network], FaceReader]) -> tuple[Tracks, list[Tracks]]:
    """Those that have a person's name, and each unnamed group that may be theirs, whichever network scanned them."""
    named, possible = Tracks(), []
    with Library(store) as library:
        versions = {store.network.version, *library.catalogue.outdated().values()} if has_library(store) else set()
    for network in (NETWORKS[version] for version in sorted(versions & NETWORKS.keys())):
        examples = store.people.examples()
        if network.version != store.network.version:
            examples = _as_seen_by(load_reader(network), store, examples)
        with Library(store, network=network) as library:
            footage, naming = library.judge(examples)
        verdicts = verdicts_of(footage, naming)
        verdicts = verdicts[np.argsort(-verdicts["clarity"], kind="stable")]
        rows = footage.tracks["id"].searchsorted(verdicts["id"])
        groups = np.where(verdicts["group"] == NOBODY, verdicts["moment"], verdicts["group"])
        unnamed, pools = verdicts["person"] == NOBODY, footage.as_photos(rows)
        doubtful = naming.suggestions[rows] == person
        doubtful[unnamed] |= _resemble(network, pools[unnamed], groups[unnamed], pools[verdicts["person"] == person])
        theirs, *others = (
            Tracks(verdicts["id"][some].tolist(), footage.tracks["mark"][rows[some]].tolist(), _moments(verdicts[some]))
            for some in [verdicts["person"] == person, *(doubtful & (groups == g) for g in np.unique(groups[doubtful]))]
        )
        named += theirs
        possible += others
    return named, possible


def _resemble(network: Network, pools: Floats, groups: Integers, theirs: Floats) -> Mask:
    """(pools,) whether each one's group matches any one of a person's tracks, as a rare pose of theirs would."""
    keys, rows = np.unique(groups, return_inverse=True)
    pooled, best = network.likeness.signatures(sums(rows, pools)), np.full(len(keys), -np.inf)
    for some in np.array_split(network.likeness.signatures(theirs), len(theirs) // 256 + 1):
        best = np.maximum(best, compare(pooled, some).max(axis=1, initial=-np.inf))
    return np.asarray(best[rows] >= NAMED)


def _moments(verdicts: np.ndarray) -> int:
    return len(np.unique(verdicts["moment"]))


def _as_seen_by(reader: FaceReader, store: Store, examples: list[Example]) -> list[Example]:
    views = (reader.read_again(replace(each.view, crop=store.people.crop(each.id) or b"")) for each in examples)
    return [replace(example, view=view) for example, view in zip(examples, views, strict=True) if view]


class ForgottenMeanwhile:
    """Keeps whoever is forgotten during a scan out of the rest of it, by references that only it still holds."""

    def __init__(self, library: Library) -> None:
        self._library, self._store, self._after = library, library.store, library.tracks.newest()
        self._revision, self._examples = self._store.database.revision, self._store.people.examples()
        self._last_purge = max((purge.id for purge in self._store.graph.purges(0)), default=0)
        self._forgotten: list[Example] = []
        self._due = -math.inf

    def keep_out(self, *, finished: bool = False) -> None:
        self._catch_up()
        if self._forgotten and (finished or time.monotonic() >= self._due):
            footage, naming = self._library.judge(sorted(self._examples + self._forgotten, key=lambda each: each.id))
            ids = footage.tracks["id"]
            theirs = np.isin(naming.people, [example.person for example in self._forgotten]) & (ids > self._after)
            self._library.tracks.erase(ids[theirs].tolist())
            self._due = time.monotonic() + LOOK_EVERY

    def _catch_up(self) -> None:
        store = self._store
        with store.database.transaction(write=False):
            if store.database.revision == self._revision:
                return
            purges, listed = store.graph.purges(self._last_purge), store.people.names()
            gone = {purge.target for purge in purges if purge.kind == "person"} - listed.keys()
            self._forgotten += [example for example in self._examples if example.person in gone]
            self._revision, self._examples = store.database.revision, store.people.examples()
            self._last_purge = purges[-1].id if purges else self._last_purge
