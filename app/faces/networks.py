"""The networks that a store can be on."""

import logging
import os
from pathlib import Path

import numpy as np

from app.errors import FamiliarError
from app.faces.background import Background
from app.faces.distances import Distances, Hindsight
from app.faces.model_files import RESNET, SFACE_FILE, ModelFinder, ModelMissingError
from app.faces.network import Network
from app.faces.quality import Tolerance
from app.learn.live.reaches import Reaches

log = logging.getLogger(__name__)


def _convert_resnet(path: Path, for_cpu: bool) -> bytes:
    from app.faces.conversion import resnet_as_onnx

    return resnet_as_onnx(path)


def _convert_sface(path: Path, for_cpu: bool) -> bytes:
    from app.faces.conversion import fast_sface

    return fast_sface(path, for_cpu)


DLIB = Network(
    name="dlib",
    title="dlib's ResNet",
    summary="It is quick, and needs a well-lit face that is near and looks towards the camera.",
    version="dlib-resnet-v1/1",
    model=RESNET,
    convert=_convert_resnet,
    cost=0.35,
    dimensions=128,
    chip=150,
    batch=8,
    templates={
        # The eyes, the nose and the corners of the mouth, where dlib's own alignment puts them on average.
        "yunet": np.array([(46.8, 48.2), (106.1, 48.8), (77.8, 80.1), (50.9, 105.8), (102.3, 105.7)]),
        # The outer and inner corner of each eye, and the base of the nose.
        "dlib": np.array([(110.96, 46.35), (89.61, 47.90), (37.06, 46.37), (58.41, 47.91), (74.01, 87.78)]),
    },
    tolerance=Tolerance(
        sizes=(20, 44),
        scores=(0.75, 0.88),
        grains={0.1: 1, 0.3: 0.6, 1.0: 0},
        colourless=0.7,
        restored_up_to=0.7,
        smoothing=3.5,
        brightens=True,
    ),
    length=None,
    background=Background.load("dlib", typical=0.86, power=1.5, radius=0.96),
    distances=Distances(
        both_turned=0.035,
        both_poor=0.3,
        both_shaded=0,  # Its background does not know them.
        graph=Reaches(
            reference=0.82,
            centroid=0.78,
            width=0.03,
            track=1.4,
            track_width=0.1,
            slack=0.35,
            shrink=0.06,
            many_references=0.04,
            strangers=0,  # Its background sees to that.
            presumed=0,
            plausible=9,  # It never acts, so that stores on this network name as they always have.
            flawed=0,
            veto=0.8,
            merge=0.6,
            strictness=0.4,
        ),
        hindsight=Hindsight(
            reference=0.82,
            neighbour=0.76,
            close=0.45,
            shrink=0.06,
            plausible=0.97,
            one_track=1.0,
            flawed=0.25,
            group=0.65,
            group_mean=0.85,
        ),
        jumps=(1.25, 1.05, 0.9, 0.75, 0.6),
        other_person=0.96,
        turned=0.3,
        spoilt=2.1,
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

SFACE = Network(
    name="sface",
    title="SFace",
    summary="It names far more faces than dlib's network when they are turned, small, masked or seen at night.",
    version="sface-2021dec/1",
    model=SFACE_FILE,
    convert=_convert_sface,
    cost=1,
    dimensions=128,
    chip=112,
    batch=1,
    templates={
        # Its makers' own, and where that puts dlib's landmarks on average.
        "yunet": np.array(
            [(38.2946, 51.6963), (73.5318, 51.5014), (56.0252, 71.7366), (41.5493, 92.3655), (70.7299, 92.2041)]
        ),
        "dlib": np.array([(79.9, 53.7), (66.3, 54.0), (31.6, 53.6), (45.2, 53.9), (55.8, 79.8)]),
    },
    tolerance=Tolerance(
        sizes=(16, 32),
        scores=(0.6, 0.86),
        grains={0.15: 1, 0.6: 0.75, 1.2: 0.5, 2.5: 0},
        colourless=1,
        restored_up_to=0.95,
        smoothing=1.4,
        brightens=False,
        lengths=(4.5, 10),
    ),
    length=0.36,
    background=Background.load("sface", typical=0.98, power=0.1, radius=1),
    distances=Distances(
        both_turned=0.02,
        both_poor=0.22,
        both_shaded=0.1,
        graph=Reaches(
            reference=1.04,
            centroid=0.965,
            width=0.018,
            track=1.38,
            track_width=0.06,
            slack=0.35,
            shrink=0.06,
            many_references=0.02,
            strangers=1.41,
            presumed=0.05,
            plausible=1.24,
            flawed=0.25,
            veto=1.02,
            merge=0.85,
            strictness=0.24,
        ),
        hindsight=Hindsight(
            reference=1.07,
            neighbour=0.97,
            close=0.7,
            shrink=0.1,
            plausible=1.21,
            one_track=1.12,
            flawed=0.25,
            group=1.0,
            group_mean=1.04,
        ),
        jumps=(1.28, 1.18, 1.1, 1.02, 0.92),
        other_person=1.07,
        turned=0.2,
        spoilt=2.1,
        surely_same=0.93,
        first_sight=1.09,
        worth_asking=1.14,
        mirrored=0.7,
        slight_lead=0.02,
        clear_lead=0.05,
        decisive_lead=0.1,
        likely_same=1.0,
        maybe_same=1.16,
        varied=0.5,
        same_group=0.93,
        same_visit=1.06,
        same_named_visit=0.95,
    ),
)

BY_NAME = {network.name: network for network in (SFACE, DLIB)}
NETWORKS = {network.version: network for network in BY_NAME.values()}


def wanted_network() -> Network:
    """That of new stores, if its file can be had."""
    return _chosen() or SFACE


def default_network(models: ModelFinder | None = None) -> Network:
    """That of a new store. This may download its file."""
    if chosen := _chosen():
        return chosen
    models = models or ModelFinder()
    try:
        models.find(SFACE.model, insist=False)
    except ModelMissingError:
        try:
            models.find(DLIB.model)
        except ModelMissingError:
            return SFACE  # With neither to be had, this is the one to ask for.
        log.warning(
            "%s", FamiliarError(f"Using dlib's weaker network: {SFACE.model.name} is missing.", code="no-sface")
        )
        return DLIB
    return SFACE


def better_than(network: Network) -> Network | None:
    """The network that a store on this one would gain by moving to."""
    return None if network is SFACE else SFACE


def _chosen() -> Network | None:
    name = os.environ.get("FAMILIAR_NETWORK", "").strip().lower()
    if name and name not in BY_NAME:
        raise FamiliarError(f"FAMILIAR_NETWORK is {name!r}.", f"Set it to {' or '.join(BY_NAME)}, or unset it.")
    return BY_NAME.get(name)
