"""No command destroys a file by writing its own."""

import argparse
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

from app.commands.destinations import Destinations
from app.errors import FamiliarError
from tests.clips import read_clip
from tests.commands.household import on_disk, start
from tests.material import COLLINS
from tests.media.footage import encode
from tests.media.servers import web_camera

OPTIONS = "--output", "--record", "--jsonl", "--visits"


@pytest.fixture
def video(tmp_path):
    return encode(tmp_path / "in.mp4", 3)


@pytest.fixture
def earlier(tmp_path):
    (path := tmp_path / "out.mp4").write_bytes(b"yesterday")
    path.chmod(0o640)
    return path


@pytest.mark.usefixtures("default_models")
@pytest.mark.parametrize("command", ["blur", *OPTIONS])
def test_a_file_is_replaced_only_with_overwrite_and_keeps_its_permissions(familiar, video, earlier, command):
    arguments = ("blur", video, "--output") if command == "blur" else ("--source", video, "--headless", command)
    assert familiar(*arguments, earlier).refused(2, "exists", "--overwrite")
    assert earlier.read_bytes() == b"yesterday"
    assert familiar(*arguments, earlier, "--overwrite").status == 0
    assert (earlier.read_bytes() != b"yesterday", earlier.stat().st_mode & 0o777) == (True, 0o640)


@pytest.mark.parametrize("option", OPTIONS)
def test_an_input_the_store_and_another_output_stay_even_with_overwrite(familiar, enrolled, video, option):
    os.link(video, "hard.mp4")
    Path("soft.mp4").symlink_to(video)
    before = on_disk(enrolled.parent), on_disk(enrolled)
    replay = "--source", video, "--headless", "--overwrite"
    for name in "in.mp4", "store/../in.mp4", "hard.mp4", "soft.mp4", "store/familiar.db":
        assert familiar(*replay, option, name).refused(2, "would destroy")
    assert familiar(*replay, "--output", "a.mp4", "--jsonl", "a.mp4").refused(2, "another output")
    assert (on_disk(enrolled.parent), on_disk(enrolled)) == before


def test_a_file_that_comes_through_standard_input_stays(enrolled, video):
    with video.open("rb") as file:
        arguments = "--source", "-", "--headless", "--record", video, "--overwrite", "--store", enrolled
        with start(*arguments, stdin=file) as process:
            assert b"would destroy" in process.communicate()[1]


def test_an_original_that_the_library_lists_stays_even_with_overwrite(familiar, enrolled, video):
    original = Path(shutil.copy(video, "original.mp4")).absolute()
    with start("library", "add", original, "--store", enrolled) as process:
        assert process.wait() == 0
    replays = (("--source", video, "--headless", option) for option in OPTIONS)
    for command in ("blur", video, "--output"), ("clip", "--output"), *replays:
        assert familiar(*command, original, "--overwrite").refused(2, "in the library")
    assert original.read_bytes() == video.read_bytes()


@pytest.mark.parametrize(
    ("name", "status", "words"),
    [
        ("out.webm", 2, ".mp4"),
        ("missing/out.mp4", 1, "no folder"),
        ("in.mp4/out.mp4", 1, "Not a directory"),
        ("folder.mp4", 1, "is a folder"),
        ("x" * 300 + ".mp4", 1, "too long"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_place_that_cannot_be_written_is_refused_at_the_start(familiar, video, name, status, words):
    Path("folder.mp4").mkdir()
    assert familiar("--source", video, "--headless", "--output", name).refused(status, words)
    assert familiar("blur", video, "--output", name).refused(status, words)


def test_a_live_run_takes_the_next_free_name(familiar, earlier):
    with web_camera() as host:
        for name in "out-2.mp4", "out-3.mp4":
            ran = familiar("--source", f"http://{host}/video", "--end", "0.1", "--headless", "--record", "out.mp4")
            assert f"out.mp4 exists, so this run writes {name}." in ran.err
            assert read_clip(name)
    assert earlier.read_bytes() == b"yesterday"


@pytest.mark.parametrize("option", OPTIONS)
def test_a_camera_that_fails_to_connect_replaces_and_leaves_nothing(familiar, earlier, option):
    with web_camera() as host:
        for more in [], ["--overwrite"]:
            assert familiar("--source", f"http://{host}/gone", "--headless", option, earlier, *more).status == 1
    assert {path.name: path.read_bytes() for path in Path().glob("out*")} == {"out.mp4": b"yesterday"}


def test_the_demo_takes_the_next_free_name(familiar):
    shutil.copy(COLLINS, "familiar-demo.mp4")
    assert "familiar-demo-2.mp4" in familiar("--demo", "--end", "0.1").err
    assert (Path("familiar-demo.mp4").read_bytes(), len(read_clip("familiar-demo-2.mp4"))) == (COLLINS.read_bytes(), 3)


@pytest.mark.usefixtures("default_models")
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP])
def test_a_stopped_run_leaves_no_draft(tmp_path, store, earlier, number):
    video = encode(tmp_path / "long.mp4", [*read_clip(encode(tmp_path / "in.mp4", 1))] * 2000)
    before = on_disk(tmp_path)
    arguments = "blur", video, "--output", earlier, "--overwrite", "--store", store
    stoppable = {"preexec_fn": lambda: signal.signal(number, signal.SIG_DFL), "stdout": subprocess.DEVNULL}
    with start(*arguments, **stoppable) as process:
        while process.poll() is None and not any(tmp_path.glob(".familiar-*")):
            time.sleep(0.05)
        time.sleep(0.1)
        process.send_signal(number)
        assert process.wait() == 130
    assert (on_disk(tmp_path), list(tmp_path.glob(".*"))) == (before, [])


@pytest.mark.usefixtures("default_models")
def test_the_next_run_clears_the_draft_of_a_killed_run_and_no_other(familiar, tmp_path, store):
    video = encode(tmp_path / "long.mp4", [*read_clip(encode(tmp_path / "in.mp4", 1))] * 2000)
    (own := tmp_path / ".familiar-notes").mkdir()
    with start("blur", video, "--output", tmp_path / "out.mp4", "--store", store) as process:
        while process.poll() is None and not any(tmp_path.glob(".familiar-*/*")):
            time.sleep(0.05)
        time.sleep(0.1)
        process.send_signal(signal.SIGSTOP)
        status = familiar("blur", COLLINS, "--output", tmp_path / "a.jpg").status
        process.kill()
    assert (status, len(list(tmp_path.glob(".familiar-*")))) == (0, 2)
    assert familiar("blur", COLLINS, "--output", tmp_path / "b.jpg").status == 0
    assert list(tmp_path.glob(".familiar-*")) == [own]


def test_a_file_that_appears_during_a_long_run_stays_and_so_does_the_result(tmp_path, store):
    def run():
        with Destinations(argparse.Namespace(overwrite=False, store=store)).draft(tmp_path / "a.txt") as draft:
            draft.write_text("ours")
            (tmp_path / "a.txt").write_text("theirs")

    with pytest.raises(FamiliarError, match=r"a-2\.txt"):
        run()
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.txt": "theirs", "a-2.txt": "ours"}
