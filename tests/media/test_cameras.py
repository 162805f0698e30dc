"""OpenCV's capture is replaced by a stand-in, since no camera can be counted on."""

import itertools
import os
import threading
import time
from types import SimpleNamespace

import cv2
import pytest

from app.errors import FamiliarError
from app.media.sources import cameras
from app.media.sources.cameras import CameraInfo, list_cameras
from app.media.sources.opening import Feed, SourceOptions, open_sources
from tests.media.footage import frames_of, numbered, play


@pytest.fixture
def computer(tmp_path, monkeypatch):
    computer = SimpleNamespace(system="linux", plugged={0}, silent=False, refusals=0, captures=[], retrieved=0)

    class Capture:
        def __init__(self, index, backend):
            self.index, self.backend, self.thread = index, backend, threading.current_thread()
            computer.refusals -= 1
            self.open = index in computer.plugged and computer.refusals < 0
            if not self.open and backend == cv2.CAP_AVFOUNDATION:
                os.write(2, b"OpenCV: camera failed to properly initialize!\n")
            self.settings = {cv2.CAP_PROP_FRAME_WIDTH: 160, cv2.CAP_PROP_FRAME_HEIGHT: 120, cv2.CAP_PROP_FPS: 100}
            computer.captures.append(self)

        def isOpened(self):
            return self.open

        def get(self, name):
            return self.settings[name]

        def set(self, name, value):
            self.settings[name] = value if name == cv2.CAP_PROP_FOURCC else min(value, 1280)

        def grab(self):
            time.sleep(0.01)
            self.open &= self.index in computer.plugged
            return self.open and not computer.silent

        def retrieve(self):
            computer.retrieved += 1
            return True, numbered(1)

        def release(self):
            self.open = False

    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    monkeypatch.setattr(cameras, "_system", lambda: computer.system)
    monkeypatch.setattr(cameras, "_DEVICES", tmp_path)
    monkeypatch.setattr(cameras, "_DEVICE_NAMES", tmp_path / "sys")
    return computer


def test_a_camera_is_opened_on_the_calling_thread_and_released(computer):
    frames = play(0, end=0.2, mirror=True, size=(1280, 720), rate=15)
    (capture,) = computer.captures
    assert (capture.thread, capture.backend, capture.open) == (threading.current_thread(), cv2.CAP_V4L2, False)
    assert list(capture.settings.values()) == [1280, 720, 15, cv2.VideoWriter.fourcc(*"MJPG")]
    assert (frames[0].picture.bgr == numbered(1)[:, ::-1]).all()
    assert all(0 <= frame.time < 0.2 for frame in frames)


def test_a_size_that_the_camera_lacks_is_reported(computer, caplog):
    play(0, end=0.05, size=(1920, 1080))
    assert caplog.messages == ["Camera 0 cannot give 1920x1080, and gives 1280x1080."]


def test_frames_between_samples_are_counted_but_not_converted(computer):
    frames = play(0, end=0.6, sample_fps=5)
    assert computer.retrieved <= 3 < frames[-1].index


@pytest.mark.parametrize(
    ("system", "device", "allowed", "cure"),
    [
        ("linux", False, True, "no camera 3.*Plug one in"),
        ("linux", True, False, "usermod -aG video"),
        ("linux", True, True, "in use.*fuser"),
        ("darwin", False, True, "System Settings > Privacy & Security > Camera"),
        ("win32", False, True, "desktop apps"),
    ],
)
def test_each_system_gets_its_own_cure(computer, tmp_path, monkeypatch, caplog, system, device, allowed, cure):
    computer.system = system
    if device:
        (tmp_path / "video3").touch()
    monkeypatch.setattr(os, "access", lambda *_: allowed)
    with pytest.raises(FamiliarError, match=cure):
        play(3, timeout=0.05)
    assert not caplog.messages


def test_macos_is_given_time_to_ask_for_permission(computer, capfd):
    computer.system, computer.refusals = "darwin", 2
    assert play(0, end=0.05)
    assert [capture.backend for capture in computer.captures] == [cv2.CAP_AVFOUNDATION] * 3
    os.write(2, b"ours")
    assert capfd.readouterr().err == "ours"


def test_a_silent_camera_is_one_message(computer, caplog):
    computer.silent = True
    with pytest.raises(FamiliarError, match="gives no picture"):
        play(0, timeout=0.2)
    assert not caplog.messages


def test_a_camera_that_is_plugged_in_again_carries_on(computer, caplog):
    with Feed(open_sources(["0"], SourceOptions(timeout=0.3))) as feed:
        before = feed.next(10)
        computer.plugged = set()
        while not caplog.messages:
            before = feed.next(0.02) or before
        computer.plugged = {0}
        after = feed.next(10)
    assert after.index > before.index
    assert after.time > before.time + 0.3


def test_a_camera_that_is_missing_at_first_joins_the_others_later(computer, caplog):
    with Feed(open_sources(["door=0", "hall=1"], SourceOptions())) as feed:
        assert {frame.source for frame in itertools.islice(frames_of(feed), 3)} == {"door"}
        computer.plugged = {0, 1}
        assert any(frame.source == "hall" for frame in frames_of(feed))
    assert len(caplog.messages) == 2
    assert caplog.messages[1] == "hall is sending pictures now."


def test_linux_lists_cameras_by_name_without_their_metadata_devices(computer, tmp_path):
    for index, (name, role) in {0: ("Webcam", 0), 1: ("Webcam", 1), 10: ("Busy", 0)}.items():
        (tmp_path / f"video{index}").touch()
        (folder := tmp_path / "sys" / f"video{index}").mkdir(parents=True)
        (folder / "name").write_text(f"{name}\n")
        (folder / "index").write_text(f"{role}\n")
    working, busy = list_cameras()
    assert working == CameraInfo(0, "Webcam", (160, 120))
    assert (busy.index, busy.name, busy.size) == (10, "Busy", None)
    assert "in use" in str(busy.problem)
    assert not any(capture.open for capture in computer.captures)


def test_other_systems_list_cameras_by_number(computer):
    computer.system, computer.plugged = "win32", {0, 2}
    assert [camera.name for camera in list_cameras()] == ["Camera 0", "Camera 2"]


def test_the_real_opencv_adds_nothing_to_the_message(capfd):
    with pytest.raises(FamiliarError, match=r"(?i)camera 63"):
        play(63, timeout=0.1)
    assert capfd.readouterr().err == ""
