import importlib
import shutil
import subprocess
import sys

import cv2
import pytest

from tests.commands.household import portrait
from tests.material import COLLINS, HOPPER, ROOT, shared

BENCHMARKS = ROOT / "scripts" / "benchmarks"


@pytest.fixture
def accuracy(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    return importlib.import_module("accuracy")


def test_each_frame_counts_once_and_empty_ones_not_at_all(accuracy):
    counts = accuracy.score(["Ann", "Ann", "Ann", None, "Bob", "Bob"], ["Ann", "Cy", None, "Ann", "Ann", None], {"Ann"})
    assert counts == {"enrolled": 3, "right": 1, "wrong": 1, "missed": 1, "stranger": 2} | {
        "stranger named": 1,
        "stranger unnamed": 1,
    }


def test_a_bystander_is_not_taken_for_the_subject(accuracy):
    bystander, subject = {"box": [0, 0, 60, 60], "name": "Bob"}, {"box": [110, 0, 40, 40], "name": "Ann"}
    assert accuracy.name_of_subject([bystander, subject], 250, 0.3) == "Ann"
    assert accuracy.name_of_subject([bystander], 250, 0.3) is None


def test_the_public_sets_are_found_whole(accuracy):
    poses, press = accuracy.SETS["pointing04"](shared("data/pointing04")), accuracy.SETS["lfw"](shared("data/lfw"))
    assert [[len(take) for take in person.takes] for person in poses.people.values()] == [[92, 93]] * 15
    assert len(press.people) == 1680


def test_the_command_prints_the_table_or_says_which_set_is_missing(tmp_path):
    for name, photo in {"Eileen": COLLINS, "Grace": HOPPER}.items():
        cv2.imwrite(str(tmp_path / f"{name}_0001.jpg"), portrait(photo))
        shutil.copy(tmp_path / f"{name}_0001.jpg", tmp_path / f"{name}_0002.jpg")
    command = [sys.executable, BENCHMARKS / "accuracy.py", tmp_path, "--shuffles", "1"]
    assert "test.zip" in subprocess.run(command, capture_output=True, text=True).stderr
    table = subprocess.check_output([*command, "--sets", "lfw"], text=True)
    assert table.splitlines()[-1] == "| lfw | 100.0% | 100.0% | 0.0% | 0.0% |"
