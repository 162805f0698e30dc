import shutil
from pathlib import Path

import pytest

from tests.commands.conftest import familiar, loaded_reader, store  # noqa: F401

FORMAT_1 = Path(__file__).with_name("format-1")


@pytest.fixture
def sample(store):  # noqa: F811
    """The default store, as a copy of the one in format 1."""
    store.mkdir()
    shutil.copy(FORMAT_1 / "familiar.db", store)
    return store
