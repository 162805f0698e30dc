"""The colours and the few shapes that the labels, the window and the graph panel are made of."""

from collections.abc import Iterable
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
# Light enough for dark text, and far from each other and from amber and white, which mean "maybe" and "unknown".
PEOPLE: tuple[Colour, ...] = (
    (255, 180, 90),  # blue
    (110, 220, 90),  # green
    (200, 130, 255),  # pink
    (70, 130, 255),  # orange
    (225, 235, 60),  # turquoise
    (255, 125, 175),  # violet
    (60, 245, 210),  # lime
    (160, 175, 255),  # salmon
)


def colour_of(person: int) -> Colour:
    """A person's own, which is the same in every run and outlasts their name."""
    return PEOPLE[(person - 1) % len(PEOPLE)]


def distinct_colours(people: Iterable[int]) -> dict[int, Colour]:
    """For people who are seen together. Where two have the same colour, the later borrows one that nobody has."""
    own = {person: colour_of(person) for person in people}
    spare = [colour for colour in PEOPLE if colour not in own.values()]
    colours: dict[int, Colour] = {}
    for person, colour in own.items():
        colours[person] = spare.pop() if spare and colour in colours.values() else colour
    return colours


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
