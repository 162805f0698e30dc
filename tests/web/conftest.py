import pytest

from app.faces.networks import default_network
from app.faces.reader import FaceReader
from app.store.store import Store
from tests import cast
from tests.web.household import Camera, household


@pytest.fixture(scope="session")
def reader():
    return FaceReader.load(default_network())


@pytest.fixture
def home(tmp_path, reader):
    """With no camera."""
    with household(tmp_path / "store", reader) as running:
        yield running


@pytest.fixture
def made_up(tmp_path, reader):
    """With no camera, for the faces of tests/cast.py."""
    with Store(tmp_path / "store", lambda: cast.NETWORK):
        pass
    with household(tmp_path / "store", reader) as running:
        yield running


@pytest.fixture
def camera():
    return Camera()


@pytest.fixture
def watched(tmp_path, reader, camera):
    with household(tmp_path / "store", reader, [camera]) as running:
        yield running
