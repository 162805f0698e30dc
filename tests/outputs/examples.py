"""Frames, events and graphs to feed the outputs with."""

import cv2
import numpy as np

from app.media.frame import ArrayPicture, Frame
from app.naming.summary import GraphSummary, NodeSummary
from app.runtime.results import Event, Result, Visit
from tests.material import COLLINS, HOPPER

GREY = 120


def grey_frame(width=640, height=480, source="door", index=0):
    return Frame(source, index, index / 30, ArrayPicture(np.full((height, width, 3), GREY, np.uint8)))


def happening(kind, name=None, visit="v1", source="door", start=1.0, end=2.5, snapshot=None):
    """Ann is person 1 and Bob person 2, and the visit ends at 22:13:20 UTC if `end` is left as it is."""
    summary = Visit(visit, source, name, start, end, person={"Ann": 1, "Bob": 2}.get(name))
    return Result(None, events=(Event(kind, summary, 1_700_000_000.0 + end - 2.5, snapshot),))


def graph(references, centroids):
    crops = [cv2.imread(str(COLLINS))[50:200, 150:300], cv2.imread(str(HOPPER))[90:370, 130:410]]
    thumbnails = [cv2.imencode(".jpg", cv2.resize(crop, (64, 64)))[1].tobytes() for crop in crops]
    names = ["Eileen", "Grace"]
    nodes = [NodeSummary(-1 - i, thumbnails[i % 2], 1 + i % 7, True, names[i % 2]) for i in range(references)]
    nodes += [
        NodeSummary(i, thumbnails[i % 2], 1 + i**3 % 211, False, names[i % 2] if i % 5 else None)
        for i in range(centroids)
    ]
    merged = (nodes[-2], nodes[-4]) if len(nodes) > 3 else None
    settings = {"learner": "plain", "k": str(centroids), "sigma": "0.1", "gamma": "0.01"}
    return GraphSummary(tuple(nodes), merged, settings, {"Eileen": 0.91, "Grace": 0.04})


def count_of(colour, pixels):
    return int((pixels == colour).all(axis=-1).sum())
