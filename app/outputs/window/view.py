"""What goes where in the window."""

import time
from collections.abc import Sequence

import numpy as np

from app.media.frame import Pixels
from app.outputs.canvas import BACKGROUND, blank, paste
from app.outputs.window import bars, graph_panel
from app.outputs.window.controls import Controls
from app.outputs.window.mosaic import Tile, compose
from app.outputs.window.teaching import Teacher

_GRAPH_PERIOD = 0.25  # Quicker cannot be followed by eye, and would cost frames.
_INVITATION = "Nobody is enrolled yet. Press n to name a face."


class View:
    def __init__(self, controls: Controls, teacher: Teacher, room: tuple[int, int], show_graph: bool) -> None:
        self.show_graph = show_graph
        self.picture_top = 0  # The faces' boxes are measured from here.
        self._controls = controls
        self._teacher = teacher
        self._room = room
        self._panel: Pixels | None = None
        self._message, self._is_problem = "", False
        self._panel_due = self._message_ends = 0.0

    def say(self, message: str, is_problem: bool = False) -> None:
        self._message, self._is_problem = message, is_problem
        self._message_ends = time.monotonic() + 3 + len(message) / 20  # time to read it

    def draw(self, tiles: Sequence[Tile]) -> Pixels:
        """Also tells the teacher which faces are now on the screen."""
        status, typed = self._controls.status(), self._teacher.typed
        panel_width = min(graph_panel.WIDTH, self._room[0] // 2) if self.show_graph else 0
        room = self._room[0] - panel_width, self._room[1] - bars.HEIGHT
        picture, self._teacher.faces = compose(tiles, room, min(room[0], bars.LEAST_WIDTH))
        if chosen := self._teacher.chosen:
            bars.mark_chosen(picture, chosen.box)
        if time.monotonic() < self._message_ends:
            bars.draw_message(picture, self._message, self._is_problem)
        elif status.people == 0 and typed is None:
            bars.draw_message(picture, _INVITATION, is_problem=False)

        width = picture.shape[1]
        bar = bars.status_bar(width, status, self._controls.paused) if typed is None else bars.name_bar(width, typed)
        if not self.show_graph:
            self.picture_top = 0
            return np.vstack([picture, bar])
        height = max(picture.shape[0] + bars.HEIGHT, min(graph_panel.LEAST_HEIGHT, self._room[1]))
        self.picture_top = (height - bars.HEIGHT - picture.shape[0]) // 2
        canvas = blank(width + panel_width, height, BACKGROUND)
        paste(canvas, picture, 0, self.picture_top)
        paste(canvas, bar, 0, height - bars.HEIGHT)
        paste(canvas, self._graph(panel_width, height), width, 0)
        return canvas

    def _graph(self, width: int, height: int) -> Pixels:
        if self._panel is None or self._panel.shape[0] != height or time.monotonic() >= self._panel_due:
            self._panel = graph_panel.draw_graph(self._controls.graph_summary(), width, height)
            self._panel_due = time.monotonic() + _GRAPH_PERIOD
        return self._panel
