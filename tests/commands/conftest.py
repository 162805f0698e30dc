import json
import logging
import shutil
from dataclasses import dataclass

import pytest

from app.commands.main import main
from app.faces.networks import default_network
from app.faces.reader import FaceReader
from tests.commands.household import clip_of
from tests.material import COLLINS, HOPPER


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    def refused(self, status, *words):
        """With one line, which holds the words."""
        assert (self.status, self.err.count("\n")) == (status, 1), self.err
        assert all(word in self.err for word in words), self.err
        return True


def _main(*arguments):
    log = logging.getLogger("app")
    handlers, level = log.handlers, log.level
    try:
        return main(list(map(str, arguments)))
    finally:
        log.handlers = handlers
        log.setLevel(level)


@pytest.fixture(scope="session")
def loaded_reader():
    return FaceReader.load(default_network())


@pytest.fixture
def store(tmp_path):
    """The folder of the default store, which does not exist yet."""
    return tmp_path / "store"


@pytest.fixture
def familiar(tmp_path, store, monkeypatch, capfd, loaded_reader):
    """Runs a command in this process, in `tmp_path`, with no display, and with models that are loaded once."""
    load = FaceReader.load

    def load_once(network, detector=None, *rest):
        return load(network, detector, *rest) if detector or network is not loaded_reader.network else loaded_reader

    monkeypatch.setattr(FaceReader, "load", load_once)
    monkeypatch.setattr("app.commands.options.default_folder", lambda: store)
    monkeypatch.chdir(tmp_path)
    for variable in "DISPLAY", "WAYLAND_DISPLAY":
        monkeypatch.delenv(variable, raising=False)

    def run(*arguments):
        capfd.readouterr()
        return Ran(_main(*arguments), *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def clip(tmp_path_factory):
    """Two seconds of Collins on the left and Hopper on the right."""
    return clip_of(tmp_path_factory.mktemp("clip") / "both.mp4", COLLINS, HOPPER, seconds=2)


@pytest.fixture(scope="session")
def _stores(tmp_path_factory, clip):
    folder = tmp_path_factory.mktemp("stores")
    assert _main("enroll", "Eileen", COLLINS, "--store", folder / "enrolled") == 0
    shutil.copytree(folder / "enrolled", folder / "watched")
    assert _main("--source", f"door={clip}", "--headless", "--save", "--store", folder / "watched") == 0
    return folder


@pytest.fixture
def enrolled(_stores, store):
    """The default store, with Collins enrolled as Eileen."""
    return shutil.copytree(_stores / "enrolled", store)


@pytest.fixture
def watched(_stores, store):
    """The same after `clip`: with a graph, two visits, and Hopper as unknown group 1."""
    return shutil.copytree(_stores / "watched", store)
