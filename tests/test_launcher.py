"""What the two set-up commands ask pip for. CI runs them for real."""

import os
import sys
from pathlib import Path

import pytest

from scripts.launcher import environment


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """With an environment whose Python is this one."""
    monkeypatch.setattr(environment, "ENVIRONMENT", tmp_path)
    monkeypatch.setattr(environment, "PYTHON", Path(sys.executable))
    monkeypatch.setattr(environment, "_has_desktop_libraries", lambda: True)
    return tmp_path


@pytest.fixture
def provide(checkout, monkeypatch):
    """Gives the commands that were run for a part, as one text."""

    def commands_for(part):
        commands = []
        monkeypatch.setattr(environment, "_run", lambda *arguments: commands.append(" ".join(arguments)))
        environment.provide(part)
        return "\n".join(commands)

    return commands_for


def test_the_first_run_installs_the_app_alone_once_behind_one_line(provide, capsys):
    first = provide("app")
    assert all(package in first for package in ("av>=", "fastapi", "paho-mqtt"))
    assert not any(package in first for package in ("mypy", "playwright", "face_recognition_models", "matplotlib"))
    assert provide("app") == ""
    assert capsys.readouterr().err.count("\n") == 1
    assert "mypy" in provide("tests")


def test_opencv_is_headless_for_as_long_as_libgl_is_missing(provide, checkout, monkeypatch):
    monkeypatch.setattr(environment, "_has_desktop_libraries", lambda: False)
    assert "opencv-python-headless>=" in provide("app")
    assert "opencv-python-headless==" in (checkout / "familiar-pins.txt").read_text()
    monkeypatch.setattr(environment, "_has_desktop_libraries", lambda: True)
    again = provide("app")
    assert again.index("uninstall --yes opencv-python-headless") < again.index("opencv-python>=")


def test_macos_is_told_not_to_warn_of_ffmpegs_duplicate_classes(checkout, monkeypatch):
    started_with = []
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr(os, "execv", lambda *_: started_with.append(dict(os.environ)))
    environment.run_module("app", [], [])
    assert started_with == [{"OBJC_DEBUG_DUPLICATE_CLASSES": "NO"}]


def test_a_failure_shows_the_installers_words_and_the_next_start_begins_afresh(provide, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(environment, "_install", lambda *_, **__: environment._run("no_such_installer"))
        with pytest.raises(SystemExit, match="No module named no_such_installer"):
            environment.provide("plots")
    assert "--force-reinstall" in provide("plots")
