import pytest

from tests.library.shelf import Shelf


@pytest.fixture
def shelf(tmp_path):
    shelf = Shelf(tmp_path / "store")
    with shelf.store, shelf.library:
        yield shelf
