"""What is laid over the foot of the pictures: messages, and a dialog's text and people."""

import textwrap

from app.media.frame import Box, Pixels
from app.outputs.canvas import AMBER, BACKGROUND, MUTED, RAISED, SURFACE, WHITE, blank, chip, colour_of, outline, paste
from app.window.dialog import Prompt, Row
from app.window.thumbnails import draw_square

_ROW, _ROW_WIDTH, _PORTRAIT = 52, 440, 44
_MARGIN = 10


def draw_message(canvas: Pixels, message: str, is_problem: bool) -> int:
    """Centred at the foot of the canvas. Returns the y at which it begins."""
    height, width = canvas.shape[:2]
    ink, paper = (BACKGROUND, AMBER) if is_problem else (WHITE, BACKGROUND)
    lines = [chip(line, 16, ink, paper, width - 40) for line in textwrap.wrap(message, width // 10, max_lines=5)]
    if not lines:
        return int(height)
    plate = blank(max(line.shape[1] for line in lines) + 28, sum(line.shape[0] for line in lines) + 12, paper)
    for index, line in enumerate(lines):
        paste(plate, line, 14, 6 + index * line.shape[0])
    top = int(height - plate.shape[0] - _MARGIN)
    paste(canvas, plate, (width - plate.shape[1]) // 2, top)
    return top


def draw_rows(canvas: Pixels, prompt: Prompt) -> dict[int, Box]:
    """As many as fit at the foot of the canvas, on the page that holds the selected one. Returns where each is."""
    room = max(1, (canvas.shape[0] - 2 * _MARGIN) // _ROW)
    first = (prompt.selected or 0) // room * room
    page = range(first, min(first + room, len(prompt.rows)))
    width, top = min(_ROW_WIDTH, canvas.shape[1]), canvas.shape[0] - _MARGIN - min(room, len(prompt.rows)) * _ROW
    boxes = {row: ((canvas.shape[1] - width) // 2, top + place * _ROW, width, _ROW) for place, row in enumerate(page)}
    for row, (x, y, _, _) in boxes.items():
        paste(canvas, _row(prompt.rows[row], width, row == prompt.selected), x, y)
    return boxes


def mark_chosen(canvas: Pixels, box: Box) -> None:
    """Inside the face's own box, where it covers no label."""
    x, y, width, height = box
    outline(canvas, box, BACKGROUND, 6)
    outline(canvas, (x + 1, y + 1, width - 2, height - 2), WHITE, 4)


def _row(row: Row, width: int, selected: bool) -> Pixels:
    paper, left = RAISED if selected else SURFACE, _ROW + 8
    plate = blank(width, _ROW, paper)
    draw_square(plate, row.crop, colour_of(row.person), _ROW // 2, _ROW // 2, _PORTRAIT)
    paste(plate, chip(row.name, 16, WHITE, paper, width - left - 8), left, 3 if row.remark else 13)
    paste(plate, chip(row.remark, 12, MUTED, paper, width - left - 8), left, 28 if row.remark else _ROW)
    return plate
