"""Boxes, and cutting them out of pictures."""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from app.media.frame import Box, Pixels


@dataclass(frozen=True, slots=True)
class Rect:
    """In pixels; it may reach outside the picture."""

    x: float
    y: float
    width: float
    height: float

    @classmethod
    def around(cls, centre: tuple[float, float], width: float, height: float) -> Self:
        return cls(centre[0] - width / 2, centre[1] - height / 2, width, height)

    @classmethod
    def of(cls, pixels: Pixels) -> Self:
        return cls(0, 0, pixels.shape[1], pixels.shape[0])

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def size(self) -> float:
        """The side of a square of the same area, which changes less than the width when a head turns."""
        return float(self.area**0.5)

    def square(self, factor: float) -> Self:
        return self.around(self.centre, self.size * factor, self.size * factor)

    def grown(self, margin: float) -> Self:
        return self.around(self.centre, self.width + 2 * margin, self.height + 2 * margin)

    def moved(self, right: float, down: float) -> "Rect":
        return Rect(self.x + right, self.y + down, self.width, self.height)

    def scaled(self, factor: float) -> "Rect":
        return Rect(self.x * factor, self.y * factor, self.width * factor, self.height * factor)

    def turned(self, angle: float) -> Self:
        """The box around this one once it is turned about its centre, by radians."""
        cos, sin = abs(math.cos(angle)), abs(math.sin(angle))
        return self.around(self.centre, cos * self.width + sin * self.height, sin * self.width + cos * self.height)

    def contains(self, point: tuple[float, float]) -> bool:
        return self.x <= point[0] <= self.x + self.width and self.y <= point[1] <= self.y + self.height

    def within(self, other: "Rect") -> "Rect":
        """The part that lies inside `other`."""
        x, y = max(self.x, other.x), max(self.y, other.y)
        right = min(self.x + self.width, other.x + other.width)
        bottom = min(self.y + self.height, other.y + other.height)
        return Rect(x, y, max(0, right - x), max(0, bottom - y))

    def overlap(self, other: "Rect") -> float:
        """The share of the smaller that the two have in common."""
        return self.within(other).area / max(1, min(self.area, other.area))

    def in_pixels_of(self, pixels: Pixels) -> Box:
        """The part that lies in the picture."""
        inside = self.within(Rect.of(pixels))
        x, y = round(inside.x), round(inside.y)
        return x, y, round(inside.x + inside.width) - x, round(inside.y + inside.height) - y

    def rounded(self) -> Box:
        return round(self.x), round(self.y), round(self.width), round(self.height)


def cut(pixels: Pixels, area: Rect, scale: float = 1) -> tuple[Pixels, tuple[int, int]]:
    """The part of `area` that is in the picture (at least a pixel), resized, and where its corner was."""
    x, y, width, height = area.within(Rect.of(pixels)).rounded()
    x, y = min(x, pixels.shape[1] - 1), min(y, pixels.shape[0] - 1)
    return resize(pixels[y : y + max(1, height), x : x + max(1, width)], scale), (x, y)


def resize(pixels: Pixels, scale: float) -> Pixels:
    """By exactly `scale` along both axes, without aliasing."""
    while scale <= 0.5 and min(pixels.shape[:2]) > 1:  # OpenCV halves many times faster than it averages other areas.
        height, width = pixels.shape[0] // 2, pixels.shape[1] // 2
        halved = cv2.resize(pixels[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)
        pixels, scale = np.asarray(halved, np.uint8), scale * 2
    if scale == 1:
        return pixels
    if min(pixels.shape[:2]) * scale < 1:  # A sliver keeps one row or column.
        return np.asarray(cv2.resize(pixels, [max(1, round(side * scale)) for side in pixels.shape[1::-1]]), np.uint8)
    return np.asarray(cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_LINEAR), np.uint8)
