import shutil
from pathlib import Path

import pytest

from app.faces.networks import DLIB
from app.faces.reader import FaceReader
from tests.commands.conftest import familiar, store  # noqa: F401

FORMAT_1 = Path(__file__).with_name("format-1")


@pytest.fixture(scope="session")
def loaded_reader():
    """The samples are on dlib's network."""
    return FaceReader.load(DLIB)


@pytest.fixture(autouse=True)
def _new_stores_too(monkeypatch):
    monkeypatch.setenv("FAMILIAR_NETWORK", "dlib")


@pytest.fixture
def sample(store):  # noqa: F811
    """The default store, as a copy of the one in format 1."""
    store.mkdir()
    shutil.copy(FORMAT_1 / "familiar.db", store)
    return store
