"""The parts of the window that need no screen."""

import time
from dataclasses import replace
from unittest.mock import Mock

import numpy as np
import pytest

from app.errors import FamiliarError
from app.outputs.canvas import SURFACE, colour_of
from app.visits.results import Result, Sighting, Status
from app.window import Window, bars
from app.window.mosaic import LatestTiles, Tile, compose
from app.window.snapshot import save_snapshot
from tests.outputs.examples import graph, grey_frame

STATUS = Status(fps=30.0, frame_age=0.0, people=1, centroids=0, saving=True)


@pytest.fixture
def clock(monkeypatch):
    clock = Mock(return_value=100.0)
    monkeypatch.setattr(time, "monotonic", clock)
    return clock


@pytest.fixture
def display(monkeypatch):
    display = Mock(
        room=(1300, 700), full_screen=False, **{"poll.return_value": ("", []), "was_closed.return_value": False}
    )
    monkeypatch.setattr("app.window.output.Display", lambda: display)
    return display


def window_with(status=STATUS, show_graph=False):
    controls = Mock(paused=False, **{"status.return_value": status, "graph_summary.return_value": graph(20)})
    controls.paused_sources.return_value = frozenset()
    return Window(controls, show_graph), controls


def test_a_fast_replay_is_drawn_about_30_times_a_second_and_its_graph_4(clock, display):
    window, controls = window_with(show_graph=True)
    result = Result(grey_frame())
    for _ in range(1000):
        clock.return_value += 0.001
        window.write(result)
    assert 30 <= display.show.call_count == display.poll.call_count <= 34
    assert controls.graph_summary.call_count == 4


def test_every_frame_of_a_jittery_camera_is_shown_at_once(clock, display):
    window, _ = window_with()
    for index, jitter in enumerate(np.random.default_rng(0).uniform(-0.012, 0.012, 90)):
        clock.return_value = 100 + index / 30 + jitter
        window.write(Result(grey_frame()))
        assert display.show.call_count == index + 1
        window.write(Result(None))


def test_an_empty_store_gets_an_invitation(display):
    window_with()[0].write(Result(grey_frame()))
    window_with(replace(STATUS, people=0))[0].write(Result(grey_frame()))
    plain, inviting = (call.args[0][:480] for call in display.show.mock_calls)
    assert (plain.std() == 0, inviting.std() > 0) == (True, True)


def test_files_in_turn_replace_each_other_and_cameras_are_tiled():
    tiles = LatestTiles()
    for source, expected in ["aa", "bb", "cc", ("b", "bc"), ("c", "bc")]:
        tiles.update(Result(grey_frame(source=source)), paused=False)
        assert "".join(tile.frame.source for tile in tiles.current()) == expected


@pytest.mark.parametrize("paused", [False, True])
def test_a_silent_source_is_marked_unless_it_is_paused(clock, paused):
    tiles = LatestTiles()
    tiles.update(Result(grey_frame()), paused=False)
    clock.return_value += 5
    tiles.update(Result(None), paused)
    assert bool(tiles.current()[0].notice) != paused


def test_a_camera_that_was_paused_for_privacy_shows_nothing():
    tiles = LatestTiles()
    tiles.update(Result(grey_frame(), (Sighting(1, (9, 9, 9, 9), "Ann", 1),)), paused=False)
    (tile,) = tiles.current({"door"})
    assert (tile.frame.picture.bgr.any(), tile.sightings, tile.notice) == (False, (), "paused")


@pytest.mark.parametrize("count", [1, 2, 5])
@pytest.mark.parametrize("size", [(160, 120), (1080, 1920), (3840, 2160), (2000, 60)])
def test_tiles_fit_and_their_faces_are_where_they_are_drawn(count, size):
    face = Sighting(1, (size[0] // 3, size[1] // 3, size[0] // 4, size[1] // 2), "Ann", 0.9, person=1)
    canvas, faces = compose([Tile(grey_frame(*size), (face,))] * count, (1300, 600), 640)
    assert 640 <= canvas.shape[1] <= 1300
    assert canvas.shape[0] <= 600
    assert len({face.box for face in faces}) == count
    if size[1] > 60:  # On a strip, the label covers the box.
        for x, y, width, height in (face.box for face in faces):
            assert tuple(canvas[y + height // 2, x + width - 1]) == colour_of(1)


def test_all_the_keys_fit_the_narrowest_window():
    assert (bars.status_bar(2000, STATUS, paused=False)[:, bars.LEAST_WIDTH :] == SURFACE).all()


def test_a_snapshot_that_cannot_be_saved_says_why(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tmp_path.rmdir()
    with pytest.raises(FamiliarError, match="Cannot save familiar-snapshot-"):
        save_snapshot(grey_frame().picture.bgr)
