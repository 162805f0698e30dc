"""From the spots of each frame to the places to cover, which include those where a face was probably missed."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from itertools import pairwise

import numpy as np

from app.blur.sweep import PLAIN, Spot
from app.faces.geometry import Rect

# Longer ones hide more of a face that turns away or is blurred by motion, and leave more covers on nobody.
LONGEST_GAP = 1.0  # seconds for which a face may be missed, and is then covered all the way
REACH = 0.3  # seconds before a face is first found and after it is last found
_PACE = 2  # face sizes a second at which a missed face may move and still be taken for the same
_GROWTH = 0.5  # face sizes a second by which a guessed place widens on each side

Trail = list[tuple[int, Spot]]  # one face: the frames in which it was found, in order


def link(times: Sequence[float], spots: Sequence[Sequence[Spot]]) -> list[Trail]:
    """By place alone, as it does not matter who is covered. Those that were never plainly a face are left out."""
    trails: list[Trail] = []
    recent: list[Trail] = []
    for frame, time in enumerate(times):
        recent = [t for t in recent if t[-1][0] == frame - 1 or time - times[t[-1][0]] <= LONGEST_GAP]
        for spot in sorted(spots[frame], key=lambda spot: -spot.score):
            free = [trail for trail in recent if trail[-1][0] < frame]
            steps = [_step(trail[-1][1].box, spot.box) for trail in free]
            near = [i for i, trail in enumerate(free) if steps[i] < 0.75 + _PACE * (time - times[trail[-1][0]])]
            if near:
                free[min(near, key=steps.__getitem__)].append((frame, spot))
            else:
                trails.append([(frame, spot)])
                recent.append(trails[-1])
    return [trail for trail in trails if any(spot.score >= PLAIN for _, spot in trail)]


def guesses(times: Sequence[float], trail: Trail) -> Iterator[tuple[int, Rect]]:
    """Frames in which the face was not found, each with where it may be."""
    yield from _reach(times, *trail[0], range(trail[0][0] - 1, -1, -1))
    for (first, before), (last, after) in pairwise(trail):
        missed = range(first + 1, last)
        # It may have stayed put and then jumped, so both ends reach into the gap as well.
        yield from _reach(times, first, before, missed)
        yield from _reach(times, last, after, missed[::-1])
        for frame in missed:
            share = (times[frame] - times[first]) / (times[last] - times[first])
            yield frame, Rect(*((1 - share) * np.array(astuple(before.box)) + share * np.array(astuple(after.box))))
    yield from _reach(times, *trail[-1], range(trail[-1][0] + 1, len(times)))


def _reach(times: Sequence[float], found: int, spot: Spot, frames: range) -> Iterator[tuple[int, Rect]]:
    """Always to the next frame, however slow the video."""
    for frame in frames:
        away = abs(times[frame] - times[found])
        if away > REACH and frame != frames[0]:
            return
        yield frame, spot.box.grown(_GROWTH * min(away, REACH) * spot.box.size)


def _step(one: Rect, other: Rect) -> float:
    """In face sizes. A change of size counts too, so that a face is not continued by a speck beside it."""
    return math.dist(one.centre, other.centre) / max(one.size, other.size) + abs(math.log(one.size / other.size))
