"""The app in a process of its own: signals, pipes, other terminals, a full disk and the window."""

import csv
import re
import resource
import signal
import subprocess
import urllib.request

import pytest

from app.outputs.canvas import colour_of
from app.store.store import Store
from tests.clips import read_clip
from tests.commands.household import on_disk, start, watching
from tests.material import HOPPER
from tests.outputs.examples import count_of
from tests.outputs.waiting import wait_for
from tests.screen import virtual_screen


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_a_video_that_plays_the_visits_and_what_was_learned(enrolled, tmp_path, number):
    outputs = "--headless", "--output", tmp_path / "named.mp4", "--visits", tmp_path / "visits.csv"
    with watching(enrolled, *outputs, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as camera:
        for _ in range(3):
            camera.wait_for_names("Eileen", None)
        camera.process.send_signal(number)
        assert "2 visits" in camera.messages()
        assert camera.process.returncode == 0
    assert len(read_clip(tmp_path / "named.mp4")) >= 3
    with (tmp_path / "visits.csv").open() as file:
        assert sorted(row["name"] for row in csv.DictReader(file)) == ["Eileen", "unknown"]
    with Store(enrolled) as store:
        assert store.graph.ids()


def test_a_closed_pipe_ends_quietly(enrolled, clip):
    with start("--source", clip, "--headless", "--jsonl", "-", "--store", enrolled, stdout=subprocess.PIPE) as process:
        process.stdout.close()
        messages = process.stderr.read()
    assert process.returncode == 0
    assert not re.search(b"Error|Exception|fault|pipe", messages)


def test_other_terminals_reach_a_running_app_and_the_forgotten_stay_so(familiar, watched):
    with Store(watched) as store:
        (reference,) = store.people.examples()
    familiar("people", "export", "all.zip")
    with watching(watched, "--headless") as camera:
        camera.wait_for_names("Eileen", None)
        familiar("enroll", "Grace", HOPPER)
        camera.wait_for_names("Eileen", "Grace")
        familiar("people", "rename", "Grace", "Admiral")
        camera.wait_for_names("Eileen", "Admiral")
        assert familiar("people", "import", "all.zip").refused(1, "running")
        familiar("people", "forget", "Eileen", "--yes")
        camera.wait_for_names(None, "Admiral")
        camera.process.terminate()
        assert "Traceback" not in camera.messages()
    assert [person["name"] for person in familiar("people", "list", "--json").json] == ["Admiral"]
    assert b"Eileen" not in on_disk(watched)
    assert reference.view.embedding.tobytes()[:24] not in on_disk(watched)


def test_on_a_full_disk_recognition_carries_on_and_says_so_once(watched):
    before = on_disk(watched)
    with watching(
        watched, "--headless", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
    ) as camera:
        for _ in range(3):
            camera.wait_for_names("Eileen", None)
        camera.process.terminate()
        assert camera.messages().count("Not saving") == 1
        assert camera.process.returncode == 0
    assert on_disk(watched) == before


def test_the_demo_goes_on_for_the_page(tmp_path):
    with start("--demo", "--headless", "--web", "0", cwd=tmp_path, text=True) as process:
        try:
            assert any("until Ctrl-C" in line for line in process.stderr)
            page, token = re.search(r"(http://\S+)/#\?token=(\w+)", process.stderr.readline()).groups()
            request = urllib.request.Request(f"{page}/api/people", headers={"Authorization": f"Bearer {token}"})
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
                assert b"Eileen Collins" in answer.read()
        finally:
            process.terminate()
        process.communicate(timeout=60)
    assert process.returncode == 0


def test_a_name_typed_into_the_window_is_enrolled_and_shown(familiar, enrolled):
    with virtual_screen(1366, 768) as screen, watching(enrolled, "--show-graph", env=screen.env) as camera:
        camera.wait_for_names("Eileen", None)
        wait_for(lambda: count_of(colour_of(1), screen.screenshot()), "the picture")
        assert not count_of(colour_of(2), screen.screenshot())
        screen.type("nGrace\n")
        camera.wait_for_names("Eileen", "Grace")
        wait_for(lambda: count_of(colour_of(2), screen.screenshot()), "the new name")
        with_graph = screen.screenshot().shape[1]
        screen.press("g")
        wait_for(lambda: screen.screenshot().shape[1] != with_graph, "the graph to go")
        screen.press("q")
        assert camera.process.wait(60) == 0
    assert [person["name"] for person in familiar("people", "list", "--json").json] == ["Eileen", "Grace"]
