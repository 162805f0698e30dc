"""The networks that a store can be on."""

from pathlib import Path

import numpy as np

from app.faces.background import Background
from app.faces.distances import Distances, Hindsight
from app.faces.model_files import RESNET
from app.faces.network import Network
from app.learn.live.reaches import Reaches


def _convert_resnet(path: Path) -> bytes:
    from app.faces.conversion import resnet_as_onnx

    return resnet_as_onnx(path)


DLIB = Network(
    name="dlib",
    version="dlib-resnet-v1/1",
    model=RESNET,
    convert=_convert_resnet,
    chip=150,
    templates={
        # The eyes, the nose and the corners of the mouth, where dlib's own alignment puts them on average.
        "yunet": np.array([(46.8, 48.2), (106.1, 48.8), (77.8, 80.1), (50.9, 105.8), (102.3, 105.7)]),
        # The outer and inner corner of each eye, and the base of the nose.
        "dlib": np.array([(110.96, 46.35), (89.61, 47.90), (37.06, 46.37), (58.41, 47.91), (74.01, 87.78)]),
    },
    background=Background.load("dlib", typical=0.86, power=1.5, radius=0.96),
    distances=Distances(
        both_turned=0.035,
        both_poor=0.3,
        graph=Reaches(
            reference=0.82,
            centroid=0.78,
            width=0.03,
            track=1.4,
            track_width=0.1,
            slack=0.35,
            shrink=0.06,
            many_references=0.04,
            veto=0.8,
            merge=0.6,
            strictness=0.4,
        ),
        hindsight=Hindsight(
            reference=0.8, neighbour=0.7, plausible=0.97, one_track=1.0, flawed=0.25, group=0.65, group_mean=0.85
        ),
        jumps=(1.25, 1.05, 0.9, 0.75, 0.6),
        other_person=1.0,
        surely_same=0.7,
        first_sight=0.84,
        worth_asking=0.94,
        mirrored=0.5,
        slight_lead=0.03,
        clear_lead=0.08,
        decisive_lead=0.15,
        likely_same=0.77,
        maybe_same=0.97,
        varied=0.35,
        same_group=0.68,
        same_visit=0.85,
        same_named_visit=0.7,
    ),
)

NETWORKS = {network.version: network for network in (DLIB,)}


def default_network() -> Network:
    """That of new stores."""
    return DLIB
