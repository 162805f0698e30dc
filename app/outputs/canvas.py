"""The colours and the few shapes that the labels, the window and the graph panel are made of."""

import colorsys
import zlib
from functools import lru_cache
from typing import TypeAlias

import cv2
import numpy as np

from app.media.frame import Box, Pixels
from app.outputs.text import render

Colour: TypeAlias = tuple[int, int, int]  # blue, green, red

BACKGROUND: Colour = (28, 24, 22)
SURFACE: Colour = (48, 42, 38)
RAISED: Colour = (84, 75, 68)
MUTED: Colour = (180, 170, 162)
WHITE: Colour = (248, 246, 244)
AMBER: Colour = (70, 200, 255)


@lru_cache(maxsize=1024)
def colour_of(name: str) -> Colour:
    """The same in every run, and always light enough for dark text."""
    checksum = zlib.crc32(name.encode(errors="replace"))
    red, green, blue = colorsys.hls_to_rgb(checksum % 360 / 360, 0.64 + checksum // 360 % 3 * 0.06, 0.85)
    return round(blue * 255), round(green * 255), round(red * 255)


def blank(width: int, height: int, colour: Colour) -> Pixels:
    canvas = np.empty((height, width, 3), np.uint8)
    fill(canvas, (0, 0, width, height), colour)
    return canvas


def fill(canvas: Pixels, box: Box, colour: Colour) -> None:
    cv2.rectangle(canvas, box, colour, cv2.FILLED)


def outline(canvas: Pixels, box: Box, colour: Colour, thickness: int) -> None:
    """With square corners, inside the box."""
    x, y, width, height = box
    for side in ((x, y, width, thickness), (x, y + height - thickness, width, thickness)):
        fill(canvas, side, colour)
    for side in ((x, y, thickness, height), (x + width - thickness, y, thickness, height)):
        fill(canvas, side, colour)


def paste(canvas: Pixels, piece: Pixels, x: int, y: int) -> int:
    """Whatever falls outside the canvas is cut off. Returns the x at which the piece ends."""
    visible = piece[max(0, -y) :, max(0, -x) :]
    target = canvas[max(0, y) :, max(0, x) :][: visible.shape[0], : visible.shape[1]]
    target[:] = visible[: target.shape[0], : target.shape[1]]
    return x + int(piece.shape[1])


@lru_cache(maxsize=1024)
def chip(text: str, size: int, ink: Colour, paper: Colour, max_width: int = 2000, padding: int = 0) -> Pixels:
    """Text on a plain ground, to be pasted. It is shared, so nobody writes to it."""
    coverage = np.pad(render(text, size, max(1, max_width - 2 * padding)), ((0, 0), (padding, padding)))
    shades: Pixels = np.linspace(paper, ink, 256).round().astype(np.uint8)  # (256, 3)
    return shades[coverage]
