"""The distances at which the live learners' rules act. They depend on where the vectors come from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reaches:
    """In the units of `Points.distances`. At its reach an edge weighs 1, as the sink does, and decides nothing."""

    # Farther reaches name more faces, and soon strangers too.
    reference: float
    centroid: float
    width: float  # over which the weight of those two kinds of edge falls by e
    track: float  # between successive faces that the pixels vouch for; it carries a name round to the profile
    track_width: float
    # Where a face is already well known, its owner comes close and only a look-alike needs the full reach. So a reach
    # ends `slack` beyond the nearest that any other visit has come, though it never shrinks by more than `shrink`.
    slack: float
    shrink: float
    many_references: float  # n references give a stranger n chances, which adding this times ln n takes away again
    # One camera, or one family, makes faces alike. A face that is nearer than `strangers` to the other people as well
    # counts as that much farther from everybody. With few others to judge by, it is taken to be `presumed` nearer.
    strangers: float
    presumed: float
    # A face that is beyond `plausible` from everybody is a stranger, whatever its neighbours say. Nearer stops a lucky
    # match sooner, and keeps the graph from learning a look that is very unlike the photo.
    plausible: float
    flawed: float  # added to that for a face that is wholly turned or poor
    veto: float  # Farther bars more of the look-alike's views, and more of the real person's.
    merge: float  # Two points farther apart may be two people.
    strictness: float  # by which everything is farther at a strictness of 1 than at 0
