"""Stepping through a real file in a real loop, with no screen."""

from contextlib import closing
from unittest.mock import Mock

import numpy as np
import pytest

from app.media.sources.opening import Feed, SourceOptions, open_sources
from app.runtime.loop import Loop
from app.window import Window
from app.window.keys import LEFT, RIGHT
from tests.clips import write_clip
from tests.stage import GRACE, Stage, picture, swaying


class Viewer:
    def __init__(self, loop, results, display):
        self.loop, self._results, self._display = loop, results, display
        self._window = Window(loop, show_graph=False, pause_to_type=True)
        self.played = []

    def play_until(self, condition):
        while not condition():
            self._window.write(result := next(self._results))
            self.played += [result.frame] if result.frame else []

    def press(self, keys):
        """Returns the tile that is then on the screen."""
        waiting = [(keys, [])]
        self._display.poll.side_effect = lambda: waiting.pop() if waiting else ("", [])
        self.play_until(lambda: not waiting and self.loop.paused)
        shown = self._display.show.call_count
        self.play_until(lambda: self._display.show.call_count > shown)
        return self._window._shown[0]


@pytest.fixture
def viewer(tmp_path, monkeypatch, default_models):
    """Paused near 3.4 s of a mirrored file, which Grace left at 1 s."""
    display = Mock(room=(1300, 700), full_screen=False, **{"was_closed.return_value": False})
    display.poll.return_value = "", []
    monkeypatch.setattr("app.window.output.Display", lambda: display)
    clip = write_clip(tmp_path / "door.mp4", swaying(GRACE, 5, x=200) + [picture()] * 25, fps=5)
    loop = Loop(Stage().engine, Feed(open_sources([str(clip)], SourceOptions(mirror=True))))
    with closing(loop.run()) as results:
        viewer = Viewer(loop, results, display)
        viewer.play_until(lambda: viewer.played and viewer.played[-1].index >= 17)
        loop.paused = True
        yield viewer


def test_a_paused_file_steps_and_goes_back_to_a_face_that_can_be_named_and_no_frame_is_played_twice(viewer):
    newest = viewer.played[-1].index
    shown = [viewer.press(key).frame.index - newest for key in (".", ",", ",", ".", RIGHT, LEFT)]
    assert shown == [1, 0, -1, 0, 1, -14]

    tile = viewer.press(LEFT + ".")
    assert np.array_equal(tile.frame.picture.bgr, viewer.played[1].picture.bgr)
    labels = [[face.name for face in viewer.press(keys).sightings] for keys in ("", "nGrace\r", ".", "u")]
    assert labels == [[None], ["Grace"], ["Grace"], [None]]

    viewer.loop.paused = False
    viewer.play_until(lambda: viewer.played[-1].index > newest + 1)
    indices, viewer.loop.paused = [frame.index for frame in viewer.played], True  # A key might come after the end.
    assert (indices, viewer.press("").sightings) == (sorted(set(indices)), ())
