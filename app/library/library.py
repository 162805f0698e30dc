"""The library's front: what it lists, who is in it, and erasing from it."""

import hashlib
import logging
import math
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import chain
from pathlib import Path
from typing import Self, TypeAlias

import numpy as np

from app.errors import NotFoundError
from app.faces.network import Network
from app.faces.view import View
from app.learn.arrays import Integers
from app.library.catalogue import Catalogue
from app.library.file import LIBRARY as LIBRARY
from app.library.file import has_library
from app.library.folding import fold, without_ignored, without_repeats
from app.library.footage import Footage
from app.library.hindsight import Naming
from app.library.moments import VERDICT, Moment, Query, apart, together, verdicts_of
from app.library.places import Places
from app.library.sorting import sort_out
from app.library.stored_tracks import StoredTracks
from app.naming.labels import NOBODY
from app.store.database import CannotWriteError, Database
from app.store.people import Example
from app.store.store import Store

log = logging.getLogger(__name__)

Ids: TypeAlias = int | Sequence[int]  # one or several

NAMING = 2  # Raise it when the same tracks and examples would get other verdicts, so that stored ones are dropped.


class Library:
    """The recordings that belong to a store, in a file of their own so that a scan never holds up a running app.

    For the store's thread. Until it is opened with `create`, it is empty and in memory.
    """

    def __init__(self, store: Store, *, create: bool = False, network: Network | None = None) -> None:
        """With another `network` than the store's, it holds the tracks that that one scanned."""
        self.store, self._network = store, network or store.network
        folder = store.folder if create or has_library(store) else None
        self.database = Database(folder, lambda: store.network.version, LIBRARY)
        self.catalogue = Catalogue(self.database, self._network.version)
        self.tracks = StoredTracks(self.database, self._network)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.database.close()

    def files_under(self, roots: Iterable[Path]) -> dict[Path, list[Path]]:
        """For each of these absolute paths, the listed files that are it or lie in it."""
        found: dict[Path, list[Path]] = {root: [] for root in roots}
        for path in self.catalogue.paths():
            for root in found.keys() & {path, *path.parents}:
                found[root].append(path)
        return found

    def remove(self, paths: Iterable[Path]) -> None:
        """Erases what was scanned of these files. They themselves are not touched."""
        self.catalogue.remove(paths)
        self.store.discard_pictures()
        self.compact()

    def set_date(self, paths: Iterable[Path], date: datetime | None) -> int:
        """Dates the listed files at or under these absolute paths, or with None lets them date themselves again."""
        return self.catalogue.set_date(set(chain(*self.files_under(paths).values())), date)

    def outdated(self) -> int:
        """How many recordings another network scanned. They are left out until they are scanned again."""
        return len(self.catalogue.outdated())

    def find(self, query: Query) -> list[Moment]:
        """By the date of the file, then by time."""
        if outdated := self.outdated():
            log.warning("Left out: %d of the library's files, which must be added again for this network.", outdated)
        return self.moments(self.select(query))

    def select(self, query: Query) -> np.ndarray:
        """What `find` finds, as the VERDICT of each moment's clearest track."""
        people = dict.fromkeys(map(self.store.people.named, query.names))
        verdicts = self.verdicts(ignored=query.ignored)
        moments = verdicts[verdicts["id"] == verdicts["moment"]]
        originals = self.catalogue.originals() if query.recording is None and not query.ignored else {}
        if originals:
            moments = without_ignored(moments, self.verdicts(ignored=True), originals)
        wanted = [moments[moments["person"] == person] for person in people]
        if query.like:
            alike = verdicts["moment"][np.isin(verdicts["id"], self._tracks_like(query.like))]
            wanted.append(moments[np.isin(moments["id"], alike)])
        if query.group is not None:
            wanted.append(moments[np.isin(moments["id"], self.group(query.group)["id"])])
        if query.unknown:
            wanted.append(moments[moments["person"] == NOBODY])
        unwanted = np.isin(moments["person"], list(map(self.store.people.named, query.without)))
        found = apart(together(wanted or [moments]), moments[unwanted])
        if query.recording is not None:
            found = found[found["recording"] == query.recording]
        found = without_repeats(found, originals, keep_unnamed=query.like is not None or query.group is not None)
        ranks, dates = self.catalogue.ranks_and_dates(found["recording"])
        since, until = (-math.inf if query.since is None else query.since), query.until
        in_period = (dates + found["end"] >= since) & (dates + found["start"] < (math.inf if until is None else until))
        order = np.lexsort((found["box"][:, 0], found["start"], ranks))
        return np.asarray(found.take(order[(in_period & (ranks >= 0))[order]]))

    def suggestions(self, person: int) -> np.ndarray:
        """The unnamed moments that may be that person, the likeliest first."""
        unnamed = self.select(Query(unknown=True))
        theirs = unnamed.compress(unnamed["suggestion"] == person)
        return theirs.take(np.argsort(-theirs["odds"], kind="stable"))

    def moments(self, verdicts: np.ndarray) -> list[Moment]:
        names, recordings = self.store.people.names(), self.catalogue.recordings(np.unique(verdicts["recording"]))
        columns = (
            verdicts[field].tolist()
            for field in ("id", "recording", "person", "group", "start", "end", "box", "suggestion")
        )
        return [
            Moment(
                *(of.path, round(start, 3), round(end, 3), names.get(person), None if group == NOBODY else group),
                *(tuple(box), of.date + start, of.missing, moment, recording),
                utc_offset=of.utc_offset,
                dated_by=of.dated_by,
                suggestion=names.get(suggestion),
            )
            for moment, recording, person, group, start, end, box, suggestion in zip(*columns, strict=True)
            if (of := recordings.get(recording))
        ]

    def group(self, groups: Ids) -> np.ndarray:
        """The VERDICT of each track of these. A group that has joined another since is found by its old number."""
        verdicts = self.verdicts()
        grouped = verdicts.compress(verdicts["group"] != NOBODY)
        if len(lost := np.setdiff1d(groups, grouped["id"])):
            cause = f"The library has no unknown group {lost[0]}."
            raise NotFoundError(cause, "It may have been named.", code="no-such-library-group")
        return grouped.compress(np.isin(grouped["group"], grouped["group"][np.isin(grouped["id"], groups)]))

    def moment(self, moments: Ids, *, ignored: bool = False) -> np.ndarray:
        """The VERDICT of each track of these."""
        verdicts = self.verdicts(ignored=ignored)
        if len(lost := np.setdiff1d(moments, verdicts["id"])):
            cause = f"The library has no {'ignored ' * ignored}moment {lost[0]}."
            raise NotFoundError(cause, "Search again.", code="no-such-moment")
        return verdicts.compress(np.isin(verdicts["moment"], verdicts["moment"][np.isin(verdicts["id"], moments)]))

    def verdicts(self, *, ignored: bool = False) -> np.ndarray:
        """(tracks,) of VERDICT, for the tracks that count, or for those that the user has ignored."""
        actions = [(kind, Places(self.database).sorted_at(date)) for kind, date in self.store.ledger.sortings()]
        return sort_out(self._all_verdicts(), actions)[ignored]

    def _all_verdicts(self) -> np.ndarray:
        """They are kept until an example or a track changes."""
        examples = self.store.people.examples()
        key = self._key(examples)
        if (kept := self.database.value("SELECT verdicts FROM namings WHERE key = ?", key)) is not None:
            return np.frombuffer(kept, VERDICT)
        footage, naming = self.judge(examples)
        verdicts = verdicts_of(footage, naming)
        with suppress(CannotWriteError), self.database.transaction():
            self.database.rows("DELETE FROM namings")
            self.database.rows("INSERT INTO namings VALUES (?, ?)", key, verdicts.tobytes())
        return verdicts

    def judge(self, examples: list[Example]) -> tuple[Footage, Naming]:
        """What these examples make of all the tracks. Nothing is kept."""
        footage = self.tracks.footage()
        neighbours, followers = self.tracks.neighbours(footage), self.tracks.followers()
        return footage, Naming(self._network, footage, neighbours, examples, followers)

    def _tracks_like(self, face: View) -> Integers:
        """The ids of those that it would name if it were the only reference."""
        footage, naming = self.judge([Example(0, 1, False, face)])
        return footage.tracks["id"].compress(naming.people != NOBODY)

    def _key(self, examples: list[Example]) -> str:
        said = [(each.person, each.veto, each.view.track, each.view.date) for each in examples]
        rules = NAMING, self._network.version, self._network.likeness.offset
        key = hashlib.sha256(repr((rules, self.database.revision, said)).encode())
        for each in examples:
            key.update(each.view.embedding.tobytes())
        return key.hexdigest()

    def compact(self) -> None:
        """Leaves no scrap of what was erased."""
        fold(self.database)
        self.database.rows("DELETE FROM namings")
        self.database.compact()
