"""Who is in each track, judged by all of them at once, so that later footage names earlier footage too."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import TypeAlias

import numpy as np

from app.faces.network import Network
from app.faces.odds import LIKELY, NAMED
from app.faces.view import USABLE
from app.learn.arrays import Integers
from app.library.footage import VIEWS_A_SECOND, Footage, views_in
from app.library.neighbours import NONE, find_neighbours
from app.library.track import Track
from app.naming.joining import NEIGHBOURS, join
from app.naming.labels import NOBODY, Labels
from app.store.people import Example
from app.store.store import Store

# The ids of the tracks that the user answered for all at once, by the track and date of an example that was made then.
Followers: TypeAlias = Mapping[tuple[int | None, float], Sequence[int]]


def name_tracks(store: Store, tracks: Sequence[Track]) -> list[int | None]:
    """Who each track of one recording is. Nothing is stored."""
    footage = Footage.of(store.network, tracks)
    neighbours = find_neighbours(footage.directions, np.arange(len(footage)))
    people = Naming(store.network, footage, neighbours, store.people.examples(), {}).people
    return [None if person == NOBODY else person for person in people.tolist()]


class Naming:
    """What one set of examples makes of the tracks. Each attribute is (tracks,)."""

    def __init__(
        self,
        network: Network,
        footage: Footage,
        neighbours: Integers,
        examples: Sequence[Example],
        followers: Followers,
    ) -> None:
        tracks, labels = footage.tracks, Labels(network, examples)
        pairs = np.column_stack([np.arange(len(tracks), dtype=np.int32).repeat(NEIGHBOURS), neighbours.ravel()])
        pairs, said = pairs[pairs[:, 1] != NONE], _said(footage, examples, followers)
        is_video, views = tracks["end"] > tracks["start"], views_in(tracks)
        bars = np.where(is_video, NAMED, LIKELY)
        sets = join(labels, footage.pools, said, bars, pairs=pairs, beside=footage.seen_together)
        self.people, self.odds = sets.people, sets.support()
        self.suggestions = sets.likeliest()  # However faint: they are shown when asked for, the likeliest first.
        # A group has the id of its first track, which stays as the library grows. A scrap has none: that is a set in
        # which nothing is worth as much as a usable photo, or a usable second of video.
        worth = footage.qualities * np.where(is_video, views / (1 + VIEWS_A_SECOND), views).clip(0, 1)
        firsts, best = np.full(sets.size, np.iinfo(np.int64).max), np.zeros(sets.size)
        np.minimum.at(firsts, sets.of, tracks["id"])
        np.maximum.at(best, sets.of, worth)
        self.groups = np.where((self.people == NOBODY) & (best[sets.of] >= USABLE), firsts[sets.of], NOBODY)


def _said(footage: Footage, examples: Sequence[Example], followers: Followers) -> list[tuple[Example, ...]]:
    """For each track, the examples that the user's answers about it made, oldest first."""
    said: list[tuple[Example, ...]] = [()] * len(footage)
    by_mark = _rows_of(footage.tracks["mark"], [example.view.track for example in examples if example.view.track])
    by_id = _rows_of(footage.tracks["id"], list(chain(*followers.values())))
    for example in examples:
        view = example.view
        for row in {by_mark.get(view.track), *map(by_id.get, followers.get((view.track, view.date), ()))}:
            if row is not None:
                said[row] += (example,)
    return said


def _rows_of(keys: Integers, wanted: Sequence[int]) -> dict[int | None, int]:
    rows = np.flatnonzero(np.isin(keys, wanted))
    return dict(zip(keys[rows].tolist(), rows.tolist(), strict=True))
