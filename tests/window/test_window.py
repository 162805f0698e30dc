"""The real window, under a real X server."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager

import cv2
import pytest

from app.outputs.canvas import AMBER, WHITE, colour_of
from app.window import bars, graph_panel
from tests.material import ROOT, program
from tests.outputs.examples import count_of
from tests.outputs.waiting import running, wait_for
from tests.screen import virtual_screen


@pytest.fixture(scope="module")
def screen():
    with virtual_screen(1366, 768) as screen:
        yield screen


@contextmanager
def showing(screen, folder, scene="camera", **variables):
    """Gives the process, and a function that waits for the first `count` calls to the controls."""
    log = folder / "calls"
    log.touch()

    def calls(count):
        wait_for(lambda: log.read_text().count("\n") >= count, "the controls to be called")
        return [json.loads(line) for line in log.read_text().splitlines()]

    command = [sys.executable, "-m", "tests.window.scripted_window", scene, log]
    path = os.pathsep.join([str(ROOT), os.environ.get("PYTHONPATH", "")])
    with running(command, env={**screen.env, "PYTHONPATH": path, **variables}, cwd=folder, stderr=None) as process:
        wait_for(lambda: count_of(colour_of(1), screen.screenshot()), "the picture")
        yield process, calls
    wait_for(lambda: not screen.windows(), "the window to go")


def test_a_name_typed_fast_keeps_every_letter_and_capital(screen, tmp_path):
    with showing(screen, tmp_path) as (_, calls):
        screen.type("nquincy van McDonald-O'Neilx\b\n", delay_ms=2)
        assert calls(1) == [["confirm", 2, "quincy van McDonald-O'Neil"]]


@pytest.mark.parametrize(
    ("layout", "keys", "name"),
    [
        ("de", ["Z", "o", "dead_acute", "e", "udiaeresis", "ssharp"], "Zoéüß"),
        ("us,ru", ["Cyrillic_YA", "Cyrillic_en"], "Ян"),
    ],
)
def test_names_are_typed_in_the_keyboards_own_layout(screen, tmp_path, layout, keys, name):
    subprocess.run([program("setxkbmap"), layout], env=screen.env, check=True)
    try:
        with showing(screen, tmp_path) as (_, calls):
            screen.press("n", *keys, "Return")
            assert calls(1) == [["confirm", 2, name]]
    finally:
        subprocess.run([program("setxkbmap"), "us"], env=screen.env, check=True)


def test_the_picture_stands_still_while_a_click_picks_the_face_to_name(screen, tmp_path):
    with showing(screen, tmp_path) as (_, calls):
        screen.press("n")
        wait_for(lambda: count_of(WHITE, screen.screenshot()[122:124, 262:378]) == 2 * 116, "the mark")
        (tmp_path / "leave").touch()
        screen.type("Bo")
        screen.click(510, 170)
        wait_for(lambda: count_of(WHITE, screen.screenshot()[142:144, 482:538]) == 2 * 56, "the mark to move")
        screen.press("Return")
        assert calls(1) == [["confirm", 3, "Bo"]]
        wait_for(lambda: not count_of(colour_of(1), screen.screenshot()), "the picture to move on")


def test_a_refused_name_is_explained_and_can_be_mended_while_a_file_waits(screen, tmp_path):
    with showing(screen, tmp_path, "file") as (_, calls):
        screen.type("nrefused\n", delay_ms=5)
        wait_for(lambda: count_of(AMBER, screen.screenshot()[400:480]) > 2000, "the message")
        screen.type("2\n")
        assert calls(3) == [["paused", True], ["confirm", 2, "refused2"], ["paused", False]]


def test_keys_correct_pause_save_and_show_the_graph(screen, tmp_path):
    with showing(screen, tmp_path) as (process, calls):
        assert screen.screenshot().shape == (480 + bars.HEIGHT, 640, 3)
        screen.press("n", "Escape", "y", "x", "u", "s", "s", "space", "g", "space")
        assert calls(5) == [["confirm", 1, "Ann"], ["reject", 1], ["undo"], ["paused", True], ["paused", False]]
        snapshots = [cv2.imread(str(path)) for path in tmp_path.glob("familiar-snapshot-*.png")]
        assert [snapshot.shape for snapshot in snapshots] == [(480, 640, 3)] * 2
        assert count_of(colour_of(1), snapshots[0])
        wait_for(lambda: count_of(colour_of(2), screen.screenshot()[:, 640:]), "the graph")
        assert screen.screenshot().shape[1] == 640 + graph_panel.WIDTH
        screen.press("q")
        assert process.wait(10) == 0


def test_the_arrow_keys_go_through_the_names_that_fit(screen, tmp_path):
    with showing(screen, tmp_path) as (_, calls):
        screen.press("n", "a", "Down", "Down", "Down", "Up", "Return")
        assert calls(1) == [["confirm", 2, "Anton"]]


def test_a_click_finds_its_face_in_the_mirror_and_escape_leaves_the_full_screen(screen, tmp_path):
    with showing(screen, tmp_path) as (_, calls):
        screen.press("f")
        wait_for(lambda: screen.screenshot().shape == (768, 1366, 3), "the full screen")
        screen.press("Escape", "m")
        wait_for(lambda: screen.screenshot().shape == (480 + bars.HEIGHT, 640, 3), "the window")
        wait_for(lambda: count_of(colour_of(1), screen.screenshot()[:, 440:]), "the mirror image")
        screen.click(640 - 510, 170)
        wait_for(lambda: count_of(WHITE, screen.screenshot()[142:144, 102:158]) == 2 * 56, "the mark")
        screen.type("nBo\n")
        assert calls(1) == [["confirm", 3, "Bo"]]


def test_a_window_that_stays_blank_is_opened_again_and_takes_keys(screen, tmp_path):
    with showing(screen, tmp_path, "blank") as (_, calls):
        screen.press("x")
        assert (calls(1), len(screen.windows())) == ([["reject", 1]], 1)


def test_several_large_sources_fit_the_screen(screen, tmp_path):
    with showing(screen, tmp_path, "large") as (process, _):
        wait_for(lambda: all(count_of(colour_of(person), screen.screenshot()) for person in (1, 2)), "both tiles")
        height, width = screen.screenshot().shape[:2]
        assert (width <= 1366, height <= 768) == (True, True)
        screen.press("Escape")
        assert process.wait(10) == 0


def test_closing_the_window_stops_the_run_also_on_a_wayland_desktop(screen, tmp_path):
    with showing(screen, tmp_path, QT_QPA_PLATFORM="wayland") as (process, _):
        screen.close_window()
        assert process.wait(10) == 0


def display_available(env):
    code = "from app.window import display_available; print(display_available())"
    return subprocess.check_output([sys.executable, "-c", code], env=env, cwd=ROOT, text=True).strip() == "True"


def test_a_display_that_is_missing_or_dead_is_not_available():
    with virtual_screen() as screen:
        assert display_available(screen.env)
    assert not display_available(screen.env)
    assert not display_available({key: value for key, value in screen.env.items() if key != "DISPLAY"})
