import bz2
import hashlib
import os
import threading
import time
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest

from app.faces import model_files
from app.faces.model_files import ALL_FILES, BUFFALO_S_FILE, YUNET, ModelFile, ModelFinder, ModelMissingError
from app.faces.networks import DLIB, SFACE, default_network
from app.faces.reader import FaceReader
from tests.material import DLIB_FILES, ROOT

CONTENT = np.random.default_rng(0).bytes(20_000)


class Makers(BaseHTTPRequestHandler):
    """Answers as its server's `fault` says."""

    def do_GET(self):
        fault = self.server.fault
        self.server.requests += 1
        if fault == "silent":
            self.rfile.read(1)  # until the client hangs up
            return
        if fault == "absent":
            self.send_error(404)
            return
        body = CONTENT[::-1] if fault == "other bytes" else CONTENT
        if self.path.endswith(".bz2") and fault != "not packed":
            body = bz2.compress(body)
        self.send_response(200)
        if fault != "cut, of no stated length":
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:5000] if fault.startswith("cut") else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def makers():
    with ThreadingHTTPServer(("127.0.0.1", 0), Makers) as server:
        server.fault, server.requests = "", 0
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def model(makers, monkeypatch):
    """Downloads are allowed only to tests that use this file, whose URL is on loopback."""
    monkeypatch.delenv("FAMILIAR_OFFLINE")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    url = f"http://127.0.0.1:{makers.server_port}/model.dat.bz2"
    return ModelFile("model.dat", hashlib.sha256(CONTENT).hexdigest(), url)


@pytest.fixture
def finder(tmp_path, monkeypatch):
    """Each of its folders is under tmp_path, and none exists yet."""
    monkeypatch.setenv("FAMILIAR_MODELS", f"{tmp_path / 'first'}{os.pathsep}{tmp_path / 'second'}")
    return ModelFinder(tmp_path / "option", cache=tmp_path / "cache")


def put(path, content=CONTENT):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    return path


def stored(finder):
    """What the cache holds, but for the empty marks of failed downloads."""
    return [path.name for path in finder.cache.rglob("*") if path.suffix != ".failed"]


def test_the_search_order(finder, model, makers, tmp_path):
    copies = [put(tmp_path / folder / model.name) for folder in ("option", "first", "second", "cache")]
    for copy in copies:
        assert finder.find(model) == copy
        copy.unlink()
    assert makers.requests == 0

    assert finder.find(model) == finder.cache / model.name
    assert makers.requests == 1


@pytest.mark.parametrize("packed", [True, False])
def test_a_file_is_downloaded_once_with_progress(finder, model, makers, packed):
    model = model if packed else replace(model, url=model.url.removesuffix(".bz2"))
    progress = Mock()
    finder = replace(finder, progress=progress)

    assert finder.find(model).read_bytes() == finder.find(model).read_bytes() == CONTENT

    assert makers.requests == 1
    assert stored(finder) == [model.name]
    progress.assert_called_once_with(model.name)
    assert progress.return_value.total == len(bz2.compress(CONTENT) if packed else CONTENT)
    assert progress.return_value.update.call_count > 1
    progress.return_value.close.assert_called_once()


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("cut", "the connection failed"),
        ("cut, of no stated length", "ended before"),
        ("silent", "the connection failed"),
        ("absent", "404"),
        ("not packed", "Invalid data"),
        ("other bytes", "wrong checksum"),
    ],
)
def test_a_failed_download_is_explained_and_leaves_nothing(finder, model, makers, caplog, monkeypatch, fault, reason):
    makers.fault = fault
    if fault == "silent":
        monkeypatch.setattr(model_files, "TIMEOUT", 0.1)
    progress = Mock()
    with pytest.raises(ModelMissingError):
        replace(finder, progress=progress).find(model)
    (warning,) = caplog.messages
    assert model.name in warning
    assert reason in warning
    assert stored(finder) == []
    progress.return_value.close.assert_called_once()


def test_ctrl_c_during_a_download_leaves_nothing_and_is_no_failure(finder, model):
    progress = Mock(return_value=Mock(update=Mock(side_effect=KeyboardInterrupt)))
    with pytest.raises(KeyboardInterrupt):
        replace(finder, progress=progress).find(model)
    assert stored(finder) == []
    assert finder.find(model, insist=False).read_bytes() == CONTENT


def test_a_failed_download_is_not_tried_at_the_next_start(finder, model, makers):
    makers.fault = "absent"
    for _ in range(2):
        with pytest.raises(ModelMissingError):
            replace(finder).find(model, insist=False)
    assert makers.requests == 1


@pytest.mark.parametrize("when", ["nothing else will do", "a day has passed"])
def test_a_failed_download_is_tried_again(finder, model, makers, when):
    makers.fault = "absent"
    with pytest.raises(ModelMissingError):
        finder.find(model)
    makers.fault = ""
    if when == "a day has passed":
        (mark,) = finder.cache.iterdir()
        os.utime(mark, (0, time.time() - 25 * 3600))
    assert finder.find(model, insist=when == "nothing else will do").read_bytes() == CONTENT


def test_offline_nothing_is_asked_and_the_message_says_what_to_put_where(finder, model, makers, monkeypatch):
    monkeypatch.setenv("FAMILIAR_OFFLINE", "1")
    for each, folder in (finder, finder.folder), (replace(finder, folder=None), finder.cache):
        with pytest.raises(ModelMissingError) as raised:
            each.find(model)
        assert f"Fetch {model.url}, unpack it and save it as {folder / model.name}." in str(raised.value)
    assert makers.requests == 0


def test_a_wrong_or_unreadable_file_is_named_and_not_used(finder, model, caplog, tmp_path):
    wrong = put(finder.folder / model.name, CONTENT[:-1])
    unreadable = tmp_path / "second" / model.name
    unreadable.mkdir(parents=True)

    assert finder.find(model).read_bytes() == CONTENT

    assert caplog.messages[0].startswith(f"{wrong} has the wrong checksum")
    assert caplog.messages[1].startswith(f"{unreadable} cannot be read")
    assert wrong.read_bytes() == CONTENT[:-1]


def test_a_conversion_is_done_again_only_for_a_new_version_or_a_damaged_copy(finder):
    convert = Mock(return_value=CONTENT)
    for _ in range(2):
        assert finder.converted(Path("model.dat"), convert, "1").read_bytes() == CONTENT
    assert convert.call_count == 1

    (copy,) = finder.cache.iterdir()
    copy.write_bytes(CONTENT[:100])
    assert finder.converted(Path("model.dat"), convert, "1").read_bytes() == copy.read_bytes() == CONTENT
    assert finder.converted(Path("model.dat"), lambda _: b"newer", "2").read_bytes() == b"newer"


def test_a_conversion_interrupted_while_it_is_written_leaves_nothing(finder, monkeypatch):
    write_bytes = Path.write_bytes

    def write_half(path, content):
        write_bytes(path, content[: len(content) // 2])
        raise KeyboardInterrupt

    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(KeyboardInterrupt):
        finder.converted(Path("model.dat"), lambda _: CONTENT, "1")
    assert stored(finder) == []


def test_a_cache_that_cannot_be_written_is_done_without(finder, model):
    put(finder.cache)  # a file where the folder should be
    source = put(finder.folder / model.name)
    assert finder.converted(finder.find(model), Path.read_bytes, "1") == source.read_bytes()


def test_without_yunet_dlib_is_used_with_a_notice_unless_yunet_was_asked_for(finder, caplog):
    finder = replace(finder, folder=DLIB_FILES)
    assert FaceReader.load(DLIB, None, finder).detector.name == "dlib"
    (notice,) = caplog.messages
    assert YUNET.name in notice
    assert "\n" not in notice

    with pytest.raises(ModelMissingError, match=YUNET.name):
        FaceReader.load(DLIB, "yunet", finder)


def test_with_neither_network_the_message_names_sfaces_file(finder):
    with pytest.raises(ModelMissingError, match=f"{SFACE.model.name} is missing"):
        FaceReader.load(default_network(finder), None, finder)


@pytest.mark.parametrize("file", [*ALL_FILES, BUFFALO_S_FILE], ids=lambda file: file.name)
def test_the_models_page_has_each_source_and_checksum(file):
    page = (ROOT / "models" / "README.md").read_text(encoding="utf-8")
    assert file.url in page
    assert file.sha256 in page
