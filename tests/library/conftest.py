import pytest

from app.faces.networks import default_network
from app.faces.reader import FaceReader
from app.library.adding import Addition
from app.library.library import Library
from app.store.store import Store
from tests.library.shelf import Shelf


@pytest.fixture
def shelf(tmp_path):
    shelf = Shelf(tmp_path / "store")
    with shelf.store, shelf.library:
        yield shelf


@pytest.fixture(scope="session")
def reader():
    return FaceReader.load(default_network())


@pytest.fixture
def library(tmp_path):
    with Store(tmp_path / "store") as store, Library(store, create=True) as library:
        yield library


@pytest.fixture
def films(tmp_path):
    (tmp_path / "films").mkdir()
    return tmp_path / "films"


@pytest.fixture
def add(library, reader):
    def add(*paths, load=lambda: reader, processes=1):
        addition = Addition(library)
        addition.survey(paths, lambda share: None)
        addition.scan(load, processes, lambda share: None)
        return addition

    return add
