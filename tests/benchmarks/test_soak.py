"""The soaks, small. Their verdicts on speed mean nothing at this size, so only other figures are checked."""

import json
import subprocess
import sys

import pytest

from tests.material import ROOT


def soak(*arguments):
    ran = subprocess.run(
        [sys.executable, ROOT / "scripts" / "benchmarks" / "soak.py", *arguments], capture_output=True, text=True
    )
    assert not ran.stderr
    return json.loads(ran.stdout)


@pytest.mark.usefixtures("default_models")
def test_nothing_acknowledged_is_lost_to_a_kill():
    figures = soak("kills", "--count", "2")
    assert min(figures["enrolled"], figures["confirmed"]) > 0
    assert figures["of those, lost"] == 0


def test_a_busy_replay_keeps_its_memory():
    figures = soak("hour", "--people", "5", "--round", "2", "--rounds", "3")
    assert figures["frames"] == 150
    assert figures["faces a frame"] > 3
    assert figures["MB"][2] < 1.15 * figures["MB"][0]


def test_more_people_add_little_memory():
    figures = soak("people", "--count", "20")
    assert [each["enrolled"] for each in figures.values()] == [1, 2, 20]
    assert figures["all"]["MB recognising"] < figures["one"]["MB recognising"] + 20


def test_each_passing_stranger_is_filed_and_none_is_named():
    figures = soak("strangers", "--faces", "300")
    assert (figures["visits kept"], figures["faces named"]) == (30, 0)
