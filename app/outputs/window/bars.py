"""What is written under and over the pictures: status, keys, the name field and messages."""

import textwrap

from app.media.frame import Box, Pixels
from app.outputs.canvas import AMBER, BACKGROUND, MUTED, RAISED, SURFACE, WHITE, blank, chip, fill, outline, paste
from app.runtime.results import Status

HEIGHT = 66
LEAST_WIDTH = 640  # holds all the keys

_KEYS = {
    "n": "name",
    "y": "yes",
    "x": "not them",
    "Tab": "choose",
    "u": "undo",
    "s": "snapshot",
    "Space": "pause",
    "g": "graph",
    "q": "quit",
}
_TYPING_KEYS = {"Enter": "enrol", "Tab": "or click: another face", "Esc": "cancel"}
_MARGIN = 10


def status_bar(width: int, status: Status, paused: bool) -> Pixels:
    bar = _bar(width, _KEYS)
    x = _MARGIN
    if paused:
        x = paste(bar, chip("Paused", 15, BACKGROUND, AMBER, padding=8), x, 8) + 18
    people = "1 person" if status.people == 1 else f"{status.people:,} people"
    centroids = "1 centroid" if status.centroids == 1 else f"{status.centroids:,} centroids"
    for text in [people, centroids] if paused else [f"{status.fps:.0f} fps", people, centroids]:
        x = paste(bar, chip(text, 15, WHITE, SURFACE), x, 8) + 18
    if not status.saving:
        paste(bar, chip("not saving what it sees", 15, MUTED, SURFACE), x, 8)
    return bar


def name_bar(width: int, typed: str) -> Pixels:
    bar = _bar(width, _TYPING_KEYS)
    x = paste(bar, chip("Who is this?", 15, AMBER, SURFACE), _MARGIN, 8) + 10
    field_width = width - x - _MARGIN
    fill(bar, (x, 6, field_width, 27), BACKGROUND)
    text = chip(typed, 16, WHITE, BACKGROUND, max_width=4000)[:, -(field_width - 24) :]
    end = paste(bar, text, x + 8, 7)
    fill(bar, (end + (6 if typed.endswith(" ") else 1), 10, 2, 19), AMBER)
    return bar


def draw_message(canvas: Pixels, message: str, is_problem: bool) -> None:
    """Centred at the foot of the picture."""
    height, width = canvas.shape[:2]
    ink, paper = (BACKGROUND, AMBER) if is_problem else (WHITE, BACKGROUND)
    lines = [chip(line, 16, ink, paper, width - 40) for line in textwrap.wrap(message, width // 10, max_lines=5)]
    if not lines:
        return
    card = blank(max(line.shape[1] for line in lines) + 28, sum(line.shape[0] for line in lines) + 12, paper)
    for index, line in enumerate(lines):
        paste(card, line, 14, 6 + index * line.shape[0])
    paste(canvas, card, (width - card.shape[1]) // 2, height - card.shape[0] - 14)


def mark_chosen(canvas: Pixels, box: Box) -> None:
    """Inside the face's own box, where it covers no label."""
    x, y, width, height = box
    outline(canvas, box, BACKGROUND, 6)
    outline(canvas, (x + 1, y + 1, width - 2, height - 2), WHITE, 4)


def _bar(width: int, keys: dict[str, str]) -> Pixels:
    bar = blank(width, HEIGHT, SURFACE)
    x = _MARGIN
    for key, meaning in keys.items():
        x = paste(bar, chip(key, 12, WHITE, RAISED, padding=4), x, 40) + 3
        x = paste(bar, chip(meaning, 12, MUTED, SURFACE), x, 40) + 8
    return bar
