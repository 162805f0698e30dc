"""What goes where in the window."""

import time
from collections.abc import Sequence

from app.media.frame import Box, Pixels
from app.outputs.canvas import BACKGROUND, blank, paste
from app.outputs.drawing import colours_in_view
from app.window import bars, graph_panel, overlays
from app.window.controls import Controls
from app.window.dialog import Prompt
from app.window.mosaic import Tile, compose
from app.window.said import Said
from app.window.teaching import Teacher

_GRAPH_PERIOD = 0.25  # Quicker cannot be followed by eye.
_GRAPH_SHARE = 0.1  # of the time that drawing the graph may take. A large one is refreshed less often instead.
_INVITATION = "Nobody is enrolled yet. Press n to name a face."


class View:
    def __init__(self, controls: Controls, teacher: Teacher, said: Said, show_graph: bool, plays_files: bool) -> None:
        self.show_graph = show_graph
        self.mirrored = False
        self.picture_top = 0  # The faces' boxes are measured from here.
        self._controls, self._plays_files = controls, plays_files
        self._teacher, self._said = teacher, said
        self._graph_panel = graph_panel.GraphPanel()
        self._panel: Pixels | None = None
        self._rows: dict[int, Box] = {}
        self._message, self._is_problem = "", False
        self._panel_due = self._message_ends = 0.0

    def say(self, message: str, is_problem: bool = False) -> None:
        self._message, self._is_problem = message, is_problem
        self._message_ends = time.monotonic() + 3 + len(message) / 20  # time to read it

    def row_at(self, x: int, y: int) -> int | None:
        """The dialog's row that was last drawn there."""
        hit = (row for row, box in self._rows.items() if 0 <= x - box[0] < box[2] and 0 <= y - box[1] < box[3])
        return next(hit, None)

    def draw(self, tiles: Sequence[Tile], prompt: Prompt | None, room: tuple[int, int], fill: bool) -> Pixels:
        """At most the size of `room`, and with `fill` just that. Also tells the teacher which faces are now shown."""
        panel_width = min(graph_panel.WIDTH, room[0] // 2) if self.show_graph else 0
        for_picture = room[0] - panel_width, room[1] - bars.HEIGHT
        least_width = for_picture[0] if fill else min(for_picture[0], bars.LEAST_WIDTH)
        picture, self._teacher.faces = compose(tiles, for_picture, least_width, self.mirrored)
        if chosen := self._teacher.chosen:
            overlays.mark_chosen(picture, chosen.box)

        least_height = room[1] if fill else min(graph_panel.LEAST_HEIGHT, room[1]) if self.show_graph else 0
        width, height = picture.shape[1], max(picture.shape[0] + bars.HEIGHT, least_height)
        canvas = blank(width + panel_width, height, BACKGROUND)
        stage, status = canvas[: -bars.HEIGHT, :width], self._controls.status()
        self.picture_top = (len(stage) - len(picture)) // 2
        paste(stage, picture, 0, self.picture_top)
        self._overlay(stage, prompt, _INVITATION if status.people == 0 else "")
        if prompt:
            paste(canvas, bars.dialog_bar(width, prompt), 0, len(stage))
        else:
            bar = bars.status_bar(width, status, self._controls.paused, self._said.last(), self._plays_files)
            paste(canvas, bar, 0, len(stage))
        if self.show_graph:
            paste(canvas, self._graph(panel_width, height), width, 0)
        return canvas

    def _overlay(self, stage: Pixels, prompt: Prompt | None, idle_message: str) -> None:
        if self._message and time.monotonic() < self._message_ends:
            top = overlays.draw_message(stage, self._message, self._is_problem)
        else:
            top = overlays.draw_message(stage, prompt.text if prompt else idle_message, is_problem=prompt is not None)
        self._rows = overlays.draw_rows(stage[: max(1, top)], prompt) if prompt else {}

    def _graph(self, width: int, height: int) -> Pixels:
        began = time.monotonic()
        if self._panel is None or self._panel.shape[:2] != (height, width) or began >= self._panel_due:
            face = self._teacher.foremost
            graph = self._controls.graph_summary(face.track if face else None)
            self._panel = self._graph_panel.draw(graph, face, colours_in_view(self._teacher.faces), (width, height))
            self._panel_due = began + min(2, max(_GRAPH_PERIOD, (time.monotonic() - began) / _GRAPH_SHARE))
        return self._panel
