"""What is written under the pictures: the status or a dialog's field, and the keys."""

from collections.abc import Mapping

from app.media.frame import Pixels
from app.outputs.canvas import AMBER, BACKGROUND, MUTED, RAISED, SURFACE, WHITE, blank, chip, fill, paste
from app.visits.results import Status
from app.window.dialog import Prompt

HEIGHT = 90
LEAST_WIDTH = 640  # holds all the keys

_TEACHING_KEYS = {"n": "name", "y": "yes", "x": "not them", "Tab": "choose", "p": "people", "r": "redo", "u": "undo"}
_VIEWING_KEYS = {"g": "graph", "m": "mirror", "f": "full screen", "s": "snapshot", "Space": "pause", "q": "quit"}
_STEPPING_KEYS = {",": "frame back", ".": "frame on", "Left, Right": "3 seconds"}
_MARGIN = 10


def status_bar(width: int, status: Status, paused: bool, to_undo: str = "", plays_files: bool = False) -> Pixels:
    bar = blank(width, HEIGHT, SURFACE)
    x = _MARGIN
    if paused:
        x = paste(bar, chip("Paused", 15, BACKGROUND, AMBER, padding=8), x, 8) + 18
    people = "1 person enrolled" if status.people == 1 else f"{status.people:,} people enrolled"
    views = "1 learned view" if status.centroids == 1 else f"{status.centroids:,} learned views"
    for text in [people] if paused else [f"{status.fps:.0f} fps", people, views]:
        x = paste(bar, chip(text, 15, WHITE, SURFACE), x, 8) + 18
    if paused and plays_files:
        _keys(bar[:, x - _MARGIN :], _STEPPING_KEYS, 10)
    elif not status.saving:
        paste(bar, chip("not saving what it sees", 15, MUTED, SURFACE), x, 8)
    _keys(bar, _TEACHING_KEYS | ({"u": f"undo “{to_undo}”"} if to_undo else {}), 40)
    _keys(bar, _VIEWING_KEYS, 64)
    return bar


def dialog_bar(width: int, prompt: Prompt) -> Pixels:
    bar = blank(width, HEIGHT, SURFACE)
    x = paste(bar, chip(prompt.title, 17, AMBER, SURFACE, width - 2 * _MARGIN), _MARGIN, 15) + 12
    if prompt.typed is not None:
        field_width = width - x - _MARGIN
        fill(bar, (x, 10, field_width, 36), BACKGROUND)
        text = chip(prompt.typed, 18, WHITE, BACKGROUND, max_width=4000)[:, -(field_width - 28) :]
        end = paste(bar, text, x + 10, 14)
        fill(bar, (end + (6 if prompt.typed.endswith(" ") else 1), 17, 2, 22), AMBER)
    _keys(bar, prompt.keys, 58)
    return bar


def _keys(bar: Pixels, keys: Mapping[str, str], y: int) -> None:
    x = _MARGIN
    for key, meaning in keys.items():
        x = paste(bar, chip(key, 12, WHITE, RAISED, padding=5), x, y) + 4
        x = paste(bar, chip(meaning, 12, MUTED, SURFACE, bar.shape[1] - x - _MARGIN), x, y) + 12
