"""What every command has in common, and `doctor`."""

import re
import resource
import sqlite3
import struct
import subprocess
import sys
import zlib
from pathlib import Path
from unittest.mock import Mock

import pytest

from app import __version__
from app.commands.main import COMMANDS
from app.errors import FamiliarError
from app.faces.networks import DLIB
from app.store.store import Store
from tests.commands.household import on_disk, start
from tests.material import ROOT
from tests.media.servers import web_camera

PASSWORD = "s3cret p@ss'word"


def test_help_lists_the_commands_without_loading_anything_heavy():
    code = "import sys; from app.commands.main import main; main(['--help']); sys.exit('numpy' in sys.modules)"
    listing = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True)
    assert re.findall(r"^  (\w+)", listing, re.MULTILINE) == list(COMMANDS)


@pytest.mark.parametrize("command", ["webcam", "enroll", "identify", "history", "doctor"])
def test_the_manual_has_every_option(familiar, capfd, command):
    with pytest.raises(SystemExit, match="0"):
        familiar(command, "--help")
    options = set(re.findall(r"--[a-z-]+", capfd.readouterr().out.split("\n\n")[0]))
    assert "--store" in options
    assert options <= set(re.findall(r"--[a-z-]+", (ROOT / "docs" / "commands.md").read_text()))


@pytest.mark.parametrize("module", ["app", "app.webcam", "app.enroll"])
def test_the_version_is_shown(module):
    shown = subprocess.check_output([sys.executable, "-m", module, "--version"], cwd=ROOT, text=True)
    assert shown == f"familiar {__version__}\n"


def test_a_missing_runtime_on_windows_is_named(familiar, monkeypatch):
    def load(name):
        raise ImportError("DLL load failed while importing onnxruntime_pybind11_state: The module could not be found.")

    monkeypatch.setattr("app.commands.main._load", load)
    assert familiar("doctor").refused(1, "Visual C++ Redistributable")


def test_an_unknown_command_is_wrong_usage(familiar):
    assert familiar("enrol").refused(2, "enroll")


def test_only_debug_gives_a_traceback(familiar):
    assert familiar("undo").refused(1)
    for arguments in ["undo", "--debug"], ["--debug", "undo"]:
        with pytest.raises(FamiliarError, match="no answer"):
            familiar(*arguments)


@pytest.mark.parametrize(
    "arguments",
    [
        ["{}"],
        ["--headless", "{}"],
        ["--sorce={}"],
        ["--learner", "{}"],
        ["--centroids", "{}"],
        ["--start", "{}"],
        ["--config", "{}"],
        ["--config", "a.toml"],
        ["--source", "{}"],
        ["--source", "{}", "--output", "{}"],
        ["enroll", "Ann", "{}"],
        ["enroll", "Ann", "--source", "{}"],
        ["identify", "{}"],
    ],
)
def test_a_password_is_never_repeated_whatever_the_mistake(familiar, enrolled, arguments):
    with web_camera(login="ann:another") as host:
        url = f"http://ann:{PASSWORD}@{host}/video"
        Path("a.toml").write_text(f'detector = "{url}"')
        ran = familiar(*(argument.format(url) for argument in arguments))
    assert ran.status in (1, 2)
    assert not re.search("s3cret|ss.?'word|fault", ran.out + ran.err)


def test_a_password_is_in_no_traceback(store):
    with web_camera(login="ann:another") as host:
        process = start("--source", f"http://ann:{PASSWORD}@{host}/video", "--headless", "--store", store, "--debug")
        messages = process.communicate(timeout=60)[1]
    assert b"Traceback" in messages
    assert b"s3cret" not in messages


def test_a_password_is_in_no_record(familiar, enrolled, clip, tmp_path):
    with web_camera({"/clip": clip.read_bytes()}, login=f"ann:{PASSWORD}") as host:
        outputs = "--jsonl", "faces.jsonl", "--visits", "visits.csv", "--output", "named.mp4"
        ran = familiar("--source", f"http://ann:{PASSWORD}@{host}/clip", "--end", "0.5", *outputs)
    assert f"http://{host}/clip,Eileen" in familiar("history").out
    assert b"s3cret" not in ran.err.encode() + on_disk(tmp_path) + on_disk(enrolled)


def test_results_that_do_not_fit_on_the_disk_get_one_message(watched, tmp_path):
    with (tmp_path / "history.csv").open("w") as file:
        limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10))  # noqa: E731
        process = start("history", "--store", watched, stdout=file, preexec_fn=limit)
        messages = process.communicate(timeout=60)[1]
    assert (process.returncode, messages.count(b"\n")) == (1, 1)
    assert b"Free some space" in messages


def test_pictures_past_the_limits_are_refused_in_little_memory(store, tmp_path):
    def chunk(content):
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", 30000, 30000, 8, 2, 0, 0, 0))
    (tmp_path / "huge.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT" + zlib.compress(bytes(10**6))))
    (tmp_path / "huge.y4m").write_bytes(b"YUV4MPEG2 W16000 H16000 F25:1 C420\nFRAME\n" + bytes(10**6))
    cap = 700 * 2**20  # Either picture would take more.
    for arguments, limit in (["enroll", "Ann", "huge.png"], b"200 megapixels"), (["--source", "huge.y4m"], b"8K"):
        capped = {"cwd": tmp_path, "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))}
        process = start(*arguments, "--store", store, **capped)
        assert limit in process.communicate(timeout=60)[1]
        assert process.returncode == 1


@pytest.fixture
def no_cameras(monkeypatch):
    for command in "doctor", "cameras":
        monkeypatch.setattr(f"app.commands.{command}.list_cameras", list)


def test_the_doctor_gives_a_cure_for_each_problem(familiar, enrolled, no_cameras, monkeypatch):
    monkeypatch.setattr("app.commands.doctor._quickest", lambda work: work() and 0.001)
    ran = familiar("doctor")
    findings = {line.split()[1]: line for line in ran.out.splitlines()}
    assert (ran.status, list(findings)) == (
        0,
        ["network:", "model:", "dlib:", "display:", "cameras:", "store:", "trial:", "speed:"],
    )
    assert findings["trial:"].startswith("ok")
    assert findings["store:"].startswith("ok       store: 1 person and 0 learned views")
    assert findings["display:"].startswith("problem")
    assert "--web" in findings["display:"]
    assert "--source" in findings["cameras:"]
    (enrolled / "familiar.db").write_text("garbage" * 100)
    ran = familiar("doctor")
    assert ran.status == 1
    assert re.search("problem  store: .* Restore a backup", ran.out)


@pytest.mark.parametrize(
    ("broken", "error", "step"),
    [
        ("app.media.sources.video_file.open_file", TypeError("unexpected keyword"), "decode a video"),
        ("app.people.enrolment.Enroller.enrol", sqlite3.OperationalError("syntax error"), "enrol a photo"),
    ],
)
def test_the_doctor_notices_a_library_that_cannot_do_the_job(familiar, no_cameras, monkeypatch, broken, error, step):
    monkeypatch.setattr("app.commands.doctor._speed", lambda reader: "")
    monkeypatch.setattr(broken, Mock(side_effect=error))
    ran = familiar("doctor")
    assert ran.status == 1
    assert re.search(f"problem  trial: .*{step}.*{error}", ran.out)


def test_the_doctor_names_the_stores_network_and_offers_a_better_one(familiar, store, no_cameras, monkeypatch):
    for slow in "_speed", "run_trial":
        monkeypatch.setattr(f"app.commands.doctor.{slow}", lambda reader: reader.network.name)
    with Store(store, lambda: DLIB):
        pass
    assert re.search("network: .*dlib.*models use sface(.|\n)*trial: dlib", familiar("doctor").out)


def test_no_camera_is_one_message(familiar, no_cameras):
    assert familiar("cameras").refused(1, "--source")
