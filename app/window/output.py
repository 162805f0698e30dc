"""When the window is redrawn, and what each key does."""

import time
from collections.abc import Callable
from dataclasses import replace

from app.errors import FamiliarError
from app.visits.results import Result
from app.window.controls import Controls
from app.window.dialog import Dialog, Next
from app.window.display import Display
from app.window.keys import ESCAPE, LEFT, RIGHT, TAB
from app.window.mosaic import LatestTiles, Tile, compose
from app.window.naming import NameEntry
from app.window.people import PeopleList
from app.window.rewind import Rewind
from app.window.said import Said
from app.window.snapshot import save_snapshot
from app.window.teaching import Teacher
from app.window.view import View

_FRAME_PERIOD = 1 / 32  # a little quicker than a camera, which then never waits; quicker still would slow replays
_POLL_PERIOD = 0.04  # for keys, when no redraw has looked for them
_IDLE_PERIOD = 0.25  # for the status line, when no frames come
_SNAPSHOT_ROOM = (7680, 4320)
_A_FRAME, _A_JUMP = 1e-6, 3  # seconds of a file


class Window:
    """Check `display_available` first. `pause_to_type` is for files: they wait for a dialog, and can be rewound."""

    def __init__(self, controls: Controls, show_graph: bool, pause_to_type: bool = False) -> None:
        self._controls = controls
        self._pause_to_type = pause_to_type
        self._was_paused = self._stepping = False
        self._rewind = Rewind(controls)
        self._display = Display()
        self._said = Said(controls)
        self._teacher = Teacher(controls, self._said)
        self._view = View(controls, self._teacher, self._said, show_graph, pause_to_type)
        self._dialog: Dialog | None = None
        self._latest = LatestTiles()
        self._shown: list[Tile] = []
        self._changed = True
        self._closed = False
        self._frame_due = self._idle_due = self._poll_due = 0.0

    def write(self, result: Result) -> None:
        if self._closed:
            return
        if self._pause_to_type:
            self._rewind.note(result)
        if self._stepping and result.frame:
            self._stepping, self._controls.paused = False, True
        self._latest.update(result, self._controls.paused)
        self._changed |= result.frame is not None
        now = time.monotonic()
        if now >= (self._frame_due if self._changed else self._idle_due):
            # Up to one unused turn is saved, so that a live frame which comes early is shown at once.
            self._frame_due = max(self._frame_due + _FRAME_PERIOD, now)
            self._idle_due = now + _IDLE_PERIOD
            self._changed = False
            self._redraw()
        elif now < self._poll_due:
            return
        self._poll_due = now + _POLL_PERIOD
        self._take_input()

    def say(self, message: str) -> None:
        self._view.say(message)

    def close(self) -> None:
        self._closed = True
        self._display.close()

    def _redraw(self) -> None:
        if self._controls.paused:  # No frame will bring the names that an answer has changed.
            self._latest.relabel(self._controls.sightings)
        if self._dialog is None and (tile := self._rewind.tile):
            self._shown = [replace(tile, sightings=tuple(map(self._teacher.as_answered, tile.sightings)))]
        elif self._dialog is None:
            self._shown = self._latest.current(self._controls.paused_sources())
        prompt = self._dialog.prompt() if self._dialog else None
        self._display.show(self._view.draw(self._shown, prompt, self._display.room, self._display.full_screen))

    def _take_input(self) -> None:
        typed, clicks = self._display.poll()
        if self._display.was_closed():
            self._closed = True  # Showing another picture would open it again.
            self._controls.stop()
            return
        self._changed |= bool(typed or clicks)
        for x, y in clicks:
            self._click(x, y)
        for key in typed:
            try:
                if (following := self._dialog.press(key) if self._dialog else self._press(key)) is not None:
                    self._go_on(following)
            except FamiliarError as error:
                self._view.say(str(error), is_problem=True)

    def _click(self, x: int, y: int) -> None:
        if self._dialog and (row := self._view.row_at(x, y)) is not None:
            self._dialog.select(row)
        elif self._dialog is None or isinstance(self._dialog, NameEntry):
            on_a_face = self._teacher.choose_at(x, y - self._view.picture_top)
            if not (on_a_face or self._dialog):
                self._teacher.drop_choice()

    def _press(self, key: str) -> Next | None:
        actions: dict[str, Callable[[], Next | None]] = {
            "n": self._ask_for_a_name,
            "y": self._teacher.confirm,
            "x": self._teacher.reject,
            TAB: self._teacher.choose_next,
            "p": lambda: PeopleList(self._controls),
            "u": self._said.undo,
            "r": self._said.redo,
            "g": self._toggle_graph,
            "m": self._toggle_mirror,
            "f": self._display.toggle_full_screen,
            "s": self._snapshot,
            " ": self._toggle_pause,
            ",": lambda: self._move(-_A_FRAME),
            ".": lambda: self._move(_A_FRAME),
            LEFT: lambda: self._move(-_A_JUMP),
            RIGHT: lambda: self._move(_A_JUMP),
            "q": self._controls.stop,
            ESCAPE: self._display.toggle_full_screen if self._display.full_screen else self._controls.stop,
        }
        return actions[key.lower()]() if key.lower() in actions else None

    def _go_on(self, following: Next) -> None:
        dialog, message = (None, following) if isinstance(following, str) else (following, "")
        if self._pause_to_type and dialog and not self._dialog:
            self._was_paused, self._controls.paused = self._controls.paused, True
        elif self._pause_to_type and self._dialog and not dialog:
            self._controls.paused = self._was_paused
        self._dialog = dialog
        self._view.say(message)

    def _ask_for_a_name(self) -> Next:
        self._teacher.choose_one_to_name()
        return NameEntry(self._controls, self._teacher)

    def _snapshot(self) -> str:
        if not self._shown:
            raise FamiliarError("There is no picture to save yet.")
        return f"Saved {save_snapshot(compose(self._shown, _SNAPSHOT_ROOM, mirrored=self._view.mirrored)[0])}"

    def _toggle_pause(self) -> None:
        self._stepping, self._controls.paused = False, not self._controls.paused

    def _move(self, seconds: float) -> str:
        """On from the newest frame, the file plays until one more has come."""
        if not self._pause_to_type:
            raise FamiliarError("Only a file can be stepped through.")
        self._stepping = seconds > 0 and not self._rewind.tile
        self._controls.paused = not self._stepping
        return "" if self._stepping else self._rewind.move(seconds)

    def _toggle_graph(self) -> None:
        self._view.show_graph = not self._view.show_graph

    def _toggle_mirror(self) -> None:
        self._view.mirrored = not self._view.mirrored
