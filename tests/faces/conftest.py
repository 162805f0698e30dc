from functools import cache

import pytest

from app.faces.model_files import SFACE_FILE, YUNET
from app.faces.networks import BY_NAME
from app.faces.reader import DETECTORS, FaceReader
from tests.material import found


@cache
def loaded(network, detector):
    found(BY_NAME[network].model)
    if detector == "yunet":
        found(YUNET)
    return FaceReader.load(BY_NAME[network], detector)


@pytest.fixture(scope="session")
def yunet_file():
    return found(YUNET)


@pytest.fixture(scope="session")
def sface_file():
    return found(SFACE_FILE)


@pytest.fixture(scope="session")
def yunet_reader():
    return loaded("sface", "yunet")


@pytest.fixture(scope="session", params=[("sface", "yunet"), ("dlib", "dlib")], ids="-".join)
def reader(request):
    """Each detector and each network once."""
    return loaded(*request.param)


@pytest.fixture(scope="session", params=BY_NAME)
def readers(request):
    """One network under each detector."""
    return [loaded(request.param, detector) for detector in DETECTORS]
