"""When the window is redrawn, and what each key does."""

import time

from app.errors import FamiliarError
from app.outputs.window.controls import Controls
from app.outputs.window.display import Display
from app.outputs.window.mosaic import LatestTiles, Tile, compose
from app.outputs.window.snapshot import save_snapshot
from app.outputs.window.teaching import ESCAPE, Teacher
from app.outputs.window.view import View
from app.runtime.results import Result

_FRAME_PERIOD = 1 / 32  # a little quicker than a camera, which then never waits; quicker still would slow replays
_POLL_PERIOD = 0.04  # for keys, when no redraw has looked for them
_IDLE_PERIOD = 0.25  # for the status line, when no frames come
_SNAPSHOT_ROOM = (7680, 4320)


class Window:
    """Check `display_available` first. `pause_to_type` is for files, which could end while a name is typed."""

    def __init__(self, controls: Controls, show_graph: bool, pause_to_type: bool = False) -> None:
        self._controls = controls
        self._pause_to_type = pause_to_type
        self._was_paused = False
        self._display = Display()
        self._teacher = Teacher(controls)
        self._view = View(controls, self._teacher, self._display.room, show_graph)
        self._latest = LatestTiles()
        self._shown: list[Tile] = []
        self._changed = True
        self._closed = False
        self._frame_due = self._idle_due = self._poll_due = 0.0

    def write(self, result: Result) -> None:
        if self._closed:
            return
        self._latest.update(result, self._controls.paused)
        self._changed |= result.frame is not None
        now = time.monotonic()
        if now >= (self._frame_due if self._changed else self._idle_due):
            # Up to one unused turn is saved, so that a live frame which comes early is shown at once.
            self._frame_due = max(self._frame_due + _FRAME_PERIOD, now)
            self._idle_due = now + _IDLE_PERIOD
            self._changed = False
            if self._teacher.typed is None:  # The picture stands still while a name is typed.
                self._shown = self._latest.current()
            self._display.show(self._view.draw(self._shown))
        elif now < self._poll_due:
            return
        self._poll_due = now + _POLL_PERIOD
        self._take_input()

    def close(self) -> None:
        self._closed = True
        self._display.close()

    def _take_input(self) -> None:
        typed, clicks = self._display.poll()
        if self._display.was_closed():
            self._closed = True  # Showing another picture would open it again.
            self._controls.stop()
            return
        self._changed |= bool(typed or clicks)
        for x, y in clicks:
            self._teacher.choose_at(x, y - self._view.picture_top)
        for key in typed:
            try:
                if message := self._press(key):
                    self._view.say(message)
            except FamiliarError as error:
                self._view.say(str(error), is_problem=True)

    def _press(self, key: str) -> str | None:
        if key == "\t":
            self._teacher.choose_next()
            return None
        if self._teacher.typed is not None:
            return self._type(key)
        action = {
            "n": self._start_typing,
            "y": self._teacher.confirm,
            "x": self._teacher.reject,
            "u": self._controls.undo,
            "s": self._snapshot,
            " ": self._toggle_pause,
            "g": self._toggle_graph,
            "q": self._controls.stop,
            ESCAPE: self._controls.stop,
        }.get(key.lower())
        return action() if action else None

    def _start_typing(self) -> None:
        self._teacher.start_typing()
        self._view.say("")
        if self._pause_to_type:
            self._was_paused, self._controls.paused = self._controls.paused, True

    def _type(self, key: str) -> str | None:
        message = self._teacher.type(key)
        if self._teacher.typed is None and self._pause_to_type:
            self._controls.paused = self._was_paused
        return message

    def _snapshot(self) -> str:
        if not self._shown:
            raise FamiliarError("There is no picture to save yet.")
        return f"Saved {save_snapshot(compose(self._shown, _SNAPSHOT_ROOM)[0])}"

    def _toggle_pause(self) -> None:
        self._controls.paused = not self._controls.paused

    def _toggle_graph(self) -> None:
        self._view.show_graph = not self._view.show_graph
