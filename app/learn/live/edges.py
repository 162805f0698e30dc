"""How much the default learner's edges weigh. The sink weighs γ = 1, so an edge of 1 leaves a face undecided."""

import numpy as np

from app.learn.arrays import Floats, Integers, Mask
from app.learn.live.reaches import Reaches

STRONGEST, STRONGEST_TRACK, STRONGEST_SINK, WEAKEST = 1e4, 1e3, 1e3, 1e-2
NEIGHBOURS = 3  # Many weak edges would add up to a strong one.
MULTIPLICITY_CAP = 3  # Edges grow as v_i v_j and the sink as v_i, so without it the reach would grow with the hours.


def falloff(distances: Floats, reach: float | Floats, width: float, strongest: float = STRONGEST) -> Floats:
    weights = np.exp(np.minimum((reach - distances) / width, np.log(strongest)))
    return np.where(weights < WEAKEST, 0, weights)


def local_reach(nearest: Floats, reach: float, reaches: Reaches) -> Floats:
    return np.asarray((nearest + reaches.slack).clip(reach - reaches.shrink, reach))


def track_weight(distance: Floats, reaches: Reaches) -> float:
    return float(falloff(distance, reaches.track, reaches.track_width, STRONGEST_TRACK))


def sink_weights(flaws: Floats, to_nearest_person: Floats, reaches: Reaches) -> Floats:
    """(n,) 1, and far more for a point that is plainly nobody's. One lucky edge then cannot name all its visits."""
    limit = reaches.plausible + reaches.flawed * flaws
    return 1 + falloff(limit, to_nearest_person, reaches.width, STRONGEST_SINK)


def nearest_neighbours(distances: Floats, same_track: Mask) -> tuple[Integers, Floats]:
    """For each row of (m, n) distances, the (m, 3) nearest columns and their distances, which are inf where none is.

    A track's own faces are left out: they are always the nearest, and are joined by track edges already.
    """
    padded = np.full((len(distances), distances.shape[1] + NEIGHBOURS), np.inf, np.float32)
    np.copyto(padded[:, :-NEIGHBOURS], distances, where=~same_track)
    columns = padded.argpartition(NEIGHBOURS - 1, axis=1)[:, :NEIGHBOURS]
    return np.minimum(columns, max(0, distances.shape[1] - 1)), padded[np.arange(len(padded))[:, None], columns]
