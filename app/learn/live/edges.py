"""How much the default learner's edges weigh. The sink weighs γ = 1, so an edge of 1 leaves a face undecided."""

import numpy as np

from app.learn.arrays import Floats, Integers, Mask

# The scaled distances at which an edge weighs 1. Farther reaches name more faces, and from about 0.02 more, strangers.
REFERENCE_REACH = 0.82
CENTROID_REACH = 0.78
TRACK_REACH = 1.4  # between successive faces that the pixels vouch for; it carries a name round to the profile
# Where a face is already well known, its owner comes close and only a look-alike needs the full reach. So a reach ends
# this far beyond the nearest that any other visit has come, though it never shrinks by more than SHRINK.
SLACK, SHRINK = 0.35, 0.06

WIDTH = 0.03  # the distance over which a weight falls by e
TRACK_WIDTH = 0.1
STRONGEST, STRONGEST_TRACK, WEAKEST = 1e4, 1e3, 1e-2
NEIGHBOURS = 3  # Many weak edges would add up to a strong one.
MULTIPLICITY_CAP = 3  # Edges grow as v_i v_j and the sink as v_i, so without it the reach would grow with the hours.


def falloff(distances: Floats, reach: float | Floats, width: float = WIDTH, strongest: float = STRONGEST) -> Floats:
    weights = np.exp(np.minimum((reach - distances) / width, np.log(strongest)))
    return np.where(weights < WEAKEST, 0, weights)


def local_reach(nearest: Floats, reach: float) -> Floats:
    return np.asarray((nearest + SLACK).clip(reach - SHRINK, reach))


def track_weight(distance: Floats) -> float:
    return float(falloff(distance, TRACK_REACH, TRACK_WIDTH, STRONGEST_TRACK))


def nearest_neighbours(distances: Floats, same_track: Mask) -> tuple[Integers, Floats]:
    """For each row of (m, n) distances, the (m, 3) nearest columns and their distances, which are inf where none is.

    A track's own faces are left out: they are always the nearest, and are joined by track edges already.
    """
    padded = np.full((len(distances), distances.shape[1] + NEIGHBOURS), np.inf, np.float32)
    np.copyto(padded[:, :-NEIGHBOURS], distances, where=~same_track)
    columns = padded.argpartition(NEIGHBOURS - 1, axis=1)[:, :NEIGHBOURS]
    return np.minimum(columns, max(0, distances.shape[1] - 1)), padded[np.arange(len(padded))[:, None], columns]
