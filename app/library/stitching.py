"""Which tracks of a recording are pieces of one person's walk, by place, time and likeness.

Each piece is given the mean embedding of them all. So they are named and grouped together, and a name reaches back
to where the face was too small to earn it.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from app.faces.geometry import Rect
from app.faces.likeness import LEAST_WEIGHT
from app.faces.network import Network
from app.faces.odds import LIKELY, SURE
from app.faces.view import View
from app.library.track import Track

LONGEST_GAP = 0.9  # seconds for which a face may be missed, or hidden, and still count as in view if nobody else comes
PACE = 4  # face sizes a second at which a hidden face may move


def stitch(network: Network, tracks: Sequence[Track]) -> list[Track]:
    """The same tracks, in the order of their starts."""
    walks: list[list[Track]] = []
    by_number: dict[int, list[Track]] = {}
    recent: list[list[Track]] = []
    for track in sorted((track for track in tracks if not track.doubtful), key=_order):
        recent = [walk for walk in recent if walk[-1].end >= track.start - LONGEST_GAP]
        walk = by_number.get(track.number)
        if walk is None or walk[-1].end > track.start:
            margins = [_margin(network, each, track, recent) for each in recent]
            walk = recent[int(np.argmax(margins))] if max(margins, default=-1) >= 0 else None
        if walk is None:
            walks.append(walk := [])
        walk.append(track)
        by_number[track.number] = walk
        recent = [each for each in recent if each is not walk] + [walk]
    stitched = [track for track in tracks if track.doubtful]
    for walk in walks:
        embedding = _mean_of(network, walk).embedding
        stitched += [replace(track, mean=replace(track.mean, embedding=embedding)) for track in walk]
    return sorted(stitched, key=_order)


def mean_view(network: Network, views: Sequence[View], counts: Sequence[int] | int = 1) -> View:
    """With no crop. Each view stands for its count of them."""
    weights = np.maximum(LEAST_WEIGHT, [view.quality for view in views]) * counts
    turn, quality = np.average([(view.turn, view.quality) for view in views], axis=0, weights=weights).tolist()
    embedding = np.average(network.embeddings(views), axis=0, weights=weights).astype(np.float32)
    return View(embedding, turn, quality, b"")


def _order(track: Track) -> tuple[float, int]:
    return track.start, track.number


def _mean_of(network: Network, walk: Sequence[Track]) -> View:
    return mean_view(network, [track.mean for track in walk], [len(track.path) for track in walk])


def _margin(network: Network, walk: Sequence[Track], track: Track, others: Sequence[Sequence[Track]]) -> float:
    """By how much the odds that a track continues a walk exceed what they need."""
    last = walk[-1]
    (seen_at, was), box = last.path[-1], Rect(*track.path[0][1])
    if last.end > track.start or math.dist(Rect(*was).centre, box.centre) > box.size * (
        1 + PACE * (track.start - seen_at)
    ):
        return -math.inf
    # After a cut, anybody may be in that place. There was none if somebody else stayed in view throughout.
    uncut = any(other[-1].start < last.end and other[-1].end > track.start for other in others)
    return float(network.odds([_mean_of(network, walk)], [track.mean])[0, 0]) - (LIKELY if uncut else SURE)
