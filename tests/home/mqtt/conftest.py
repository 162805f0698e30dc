import pytest

from tests.broker import Broker


@pytest.fixture
def broker(tmp_path):
    with Broker(tmp_path) as broker:
        yield broker


@pytest.fixture
def people():
    return {1: "Ann", 2: "Bob"}
