"""A line of text, in any script, as pixels."""

import math
import threading
import unicodedata
from bisect import bisect
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from app.media.frame import Pixels
from app.outputs import right_to_left
from app.outputs.fonts import font_for, load_font

_LINE_HEIGHT = 1.5  # of the size: room for the stacked marks of Vietnamese and Thai
_BASELINE = 1.12
_fonts_in_use = threading.Lock()  # A FreeType font serves one thread at a time.


def line_height(size: int) -> int:
    return round(size * _LINE_HEIGHT)


def render(text: str, size: int, max_width: int) -> Pixels:
    """(line_height(size), width) ink from 0 to 255. What does not fit ends in an ellipsis. Slow, so cache it."""
    text = " ".join(unicodedata.normalize("NFC", text).encode(errors="replace").decode().split())
    with _fonts_in_use:
        if _width(text, size) > max_width:
            whole = text
            fitting = bisect(range(1, len(whole)), max_width, key=lambda count: _width(whole[:count] + "…", size))
            text = whole[:fitting].rstrip() + "…"
        image = Image.new("L", (max(1, min(max_width, _width(text, size))), line_height(size)))
        pen, x = ImageDraw.Draw(image), 0.0
        for run, font in _runs(text, size):
            pen.text((round(x), round(size * _BASELINE)), run, fill=255, font=font, anchor="ls")
            x += font.getlength(run)
    return np.asarray(image)


def _width(text: str, size: int) -> int:
    return math.ceil(sum(font.getlength(run) for run, font in _runs(text, size)))


def _runs(text: str, size: int) -> Iterator[tuple[str, ImageFont.FreeTypeFont]]:
    """Pieces of one font and one direction, from left to right."""
    for span, backwards in right_to_left.spans(text):
        runs = _split_by_font(span)
        for run, path in reversed(runs) if backwards else runs:
            font = load_font(path, size)
            unshaped = backwards and font.layout_engine == ImageFont.Layout.BASIC
            yield right_to_left.as_drawn(run) if unshaped else run, font


def _split_by_font(text: str) -> list[tuple[str, Path | None]]:
    runs: list[tuple[str, Path | None]] = []
    for character in text:
        category = unicodedata.category(character)
        # Marks and joiners are shaped with their letter, so they stay in its font; so do spaces.
        attached = category[0] == "M" or category in ("Cf", "Zs")
        if runs and (attached or runs[-1][1] == font_for(character)):
            runs[-1] = (runs[-1][0] + character, runs[-1][1])
        else:
            runs.append((character, font_for(character)))
    return runs
