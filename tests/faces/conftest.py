import pytest

from app.faces.model_files import YUNET, ModelFinder, ModelMissingError
from app.faces.networks import default_network
from app.faces.reader import DETECTORS, FaceReader


@pytest.fixture(scope="session")
def yunet_file():
    try:
        return ModelFinder().find(YUNET)
    except ModelMissingError:
        pytest.skip(f"needs {YUNET.name}, which `python scripts/run.py models fetch` gets")


@pytest.fixture(scope="session")
def yunet_reader(yunet_file):
    return FaceReader.load(default_network(), "yunet")


@pytest.fixture(scope="session")
def dlib_reader():
    return FaceReader.load(default_network(), "dlib")


@pytest.fixture(scope="session", params=DETECTORS)
def reader(request):
    return request.getfixturevalue(f"{request.param}_reader")
