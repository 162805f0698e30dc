"""From the spots of each frame to the places to cover, which include those where a face was probably missed."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from app.blur.sweep import PLAIN, Spot
from app.faces.geometry import Rect
from app.learn.arrays import Floats

# Longer ones hide more of a face that turns away or is blurred by motion, and leave more covers on nobody.
LONGEST_GAP = 1.0  # seconds for which a face may be missed, and is then covered all the way
REACH = 0.3  # seconds before a face is first found and after it is last found
_PACE = 2  # face sizes a second at which a missed face may move and still be taken for the same
_GROWTH = 0.5  # face sizes a second by which a guessed place widens on each side
_STEADY = 0.11  # seconds each way over which a cover's place is averaged. Longer is calmer, and covers more.

Trail = list[tuple[int, Spot]]  # one face: the frames in which it was found, in order


def link(times: Sequence[float], spots: Sequence[Sequence[Spot]]) -> list[Trail]:
    """By place alone, as it does not matter who is covered. Those that were never plainly a face are left out."""
    trails: list[Trail] = []
    recent: list[Trail] = []
    for frame, time in enumerate(times):
        recent = [t for t in recent if t[-1][0] == frame - 1 or time - times[t[-1][0]] <= LONGEST_GAP]
        new = dict(enumerate(spots[frame]))
        # The surest pairs first, so that a newcomer does not take a neighbour's trail.
        pairs = [(_strain(times, trail, time, new[n]), n, trail) for trail in recent for n in new]
        for strain, n, trail in sorted(pairs, key=lambda pair: pair[0]):
            if strain < math.inf and n in new and trail[-1][0] < frame:
                trail.append((frame, new.pop(n)))
        started = [[(frame, spot)] for spot in new.values()]
        trails += started
        recent += started
    return [trail for trail in trails if any(spot.score >= PLAIN for _, spot in trail)]


def path(times: Sequence[float], trail: Trail) -> Iterator[tuple[int, Rect]]:
    """One box for each frame from a little before the trail to a little after. It glides, and holds each spot."""
    found = [frame for frame, _ in trail]
    # It reaches at least the next frame, however slow the video.
    first = max(0, min(found[0] - 1, bisect_left(times, times[found[0]] - REACH)))
    last = min(len(times) - 1, max(found[-1] + 1, bisect_right(times, times[found[-1]] + REACH) - 1))
    when, found_at = np.array(times[first : last + 1]), np.array([times[frame] for frame in found])
    seen = np.array([_edges(spot.box) for _, spot in trail])
    edges = np.column_stack([np.interp(when, found_at, edge) for edge in seen.T])
    # A missed face may have stayed put and then jumped, so the places on both sides of a gap reach into it.
    sides = np.searchsorted(found_at, when, "right") - 1, np.searchsorted(found_at, when)
    for side in np.clip(sides, 0, len(trail) - 1):
        away = np.abs(when - found_at[side])[:, None]
        size = np.sqrt((seen[side, :2] + seen[side, 2:]).prod(axis=1, keepdims=True))
        edges = np.where(away <= REACH, np.maximum(edges, seen[side] + _GROWTH * away * size), edges)
    steady = _around(when, edges, np.mean)
    steady += _around(when, _around(when, (edges - steady).clip(0), np.max), np.mean)  # what it lacks, as steadily
    for frame, (left, up, right, down) in enumerate(steady.tolist(), start=first):
        yield frame, Rect(-left, -up, left + right, up + down)


def _edges(box: Rect) -> tuple[float, float, float, float]:
    """How far it reaches to the left, up, to the right and down. The greater of two boxes' edges hold both."""
    return -box.x, -box.y, box.x + box.width, box.y + box.height


def _around(when: Floats, values: Floats, summary: Callable[..., Floats]) -> Floats:
    """(frames, 4) a summary of the values near each moment."""
    windows = zip(np.searchsorted(when, when - _STEADY), np.searchsorted(when, when + _STEADY, "right"), strict=True)
    return np.array([summary(values[start:end], axis=0) for start, end in windows])


def _strain(times: Sequence[float], trail: Trail, time: float, spot: Spot) -> float:
    """How unlikely it is that a spot continues a trail, or infinity. Only a plain face may have moved while missed."""
    frame, last = trail[-1]
    step, gap = _step(last.box, spot.box), time - times[frame]
    return step + _PACE * gap if step < 0.75 + _PACE * gap * (min(last.score, spot.score) >= PLAIN) else math.inf


def _step(one: Rect, other: Rect) -> float:
    """In face sizes. A change of size counts too, so that a face is not continued by a speck beside it."""
    return math.dist(one.centre, other.centre) / max(one.size, other.size) + abs(math.log(one.size / other.size))
