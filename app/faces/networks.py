"""The networks that a store can be on."""

import logging
import os
from functools import partial
from importlib import import_module
from pathlib import Path

import numpy as np

from app.errors import FamiliarError
from app.faces.model_files import BUFFALO_S_FILE, RESNET, SFACE_FILE, ModelFinder, ModelMissingError
from app.faces.network import Network

log = logging.getLogger(__name__)


def _convert(name: str, path: Path, for_cpu: bool) -> bytes:
    """By a function of `conversion`, which is slow to import and is needed only once on each machine."""
    return bytes(getattr(import_module("app.faces.conversion"), name)(path, for_cpu))


DLIB = Network(
    name="dlib",
    title="dlib's ResNet",
    summary="It is quick, and needs a well-lit face that is near and looks towards the camera.",
    version="dlib-resnet-v1/1",
    model=RESNET,
    convert=partial(_convert, "resnet_as_onnx"),
    dimensions=128,
    chip=150,
    batch=8,
    templates={
        # The eyes, the nose and the corners of the mouth, where dlib's own alignment puts them on average.
        "yunet": np.array([(46.8, 48.2), (106.1, 48.8), (77.8, 80.1), (50.9, 105.8), (102.3, 105.7)]),
        # The outer and inner corner of each eye, and the base of the nose.
        "dlib": np.array([(110.96, 46.35), (89.61, 47.90), (37.06, 46.37), (58.41, 47.91), (74.01, 87.78)]),
    },
    length=None,
)

SFACE = Network(
    name="sface",
    title="SFace",
    summary="It names far more faces than dlib's network when they are turned, small, masked or seen at night.",
    version="sface-2021dec/1",
    model=SFACE_FILE,
    convert=partial(_convert, "fast_sface"),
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
    length=0.36,
)

BUFFALO_S = Network(
    name="buffalo-s",
    title="InsightFace's buffalo_s",
    summary="It tells relatives apart better than SFace does.",
    version="buffalo-s-w600k-mbf/1",
    model=BUFFALO_S_FILE,
    convert=partial(_convert, "fast_buffalo"),
    dimensions=512,
    chip=SFACE.chip,
    batch=SFACE.batch,
    templates=SFACE.templates,
    length=SFACE.length,
    terms="Its weights are for non-commercial research only.",
)

BY_NAME = {network.name: network for network in (SFACE, DLIB, BUFFALO_S)}
NETWORKS = {network.version: network for network in BY_NAME.values()}


def wanted_network() -> Network:
    """The network that a new store gets if its file can be had."""
    return _chosen() or SFACE


def default_network(models: ModelFinder | None = None) -> Network:
    """The network for a new store. This may download its file."""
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
    return SFACE if network is DLIB else None


def _chosen() -> Network | None:
    name = os.environ.get("FAMILIAR_NETWORK", "").strip().lower()
    if name and name not in BY_NAME:
        raise FamiliarError(f"FAMILIAR_NETWORK is {name!r}.", f"Set it to {' or '.join(BY_NAME)}, or unset it.")
    return BY_NAME.get(name)
