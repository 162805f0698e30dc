"""Frames, events and graphs to feed the outputs with."""

import numpy as np

from app.media.frame import ArrayPicture, Frame
from app.naming.summary import graph_summary
from app.visits.results import Event, Result, Visit
from tests.cast import Household, turning

GREY = 120


def grey_frame(width=640, height=480, source="door", index=0):
    return Frame(source, index, index / 30, ArrayPicture(np.full((height, width, 3), GREY, np.uint8)))


def happening(kind, name=None, visit="v1", source="door", start=1.0, end=2.5, snapshot=None):
    """Ann is person 1 and Bob person 2, and the visit ends at 22:13:20 UTC if `end` is left as it is."""
    summary = Visit(visit, source, name, start, end, person={"Ann": 1, "Bob": 2}.get(name))
    return Result(None, events=(Event(kind, summary, 1_700_000_000.0 + end - 2.5, snapshot),))


def graph(centroids):
    """Of Ann's turning head, with room for that many."""
    home = Household(centroids=centroids)
    home.visit(*turning(1))
    return graph_summary(home.gallery, home.namer, home.track)


def count_of(colour, pixels):
    return int((pixels == colour).all(axis=-1).sum())
