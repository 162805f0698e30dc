"""The newest picture of each source, side by side."""

import math
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from app.media.frame import ArrayPicture, Frame, Pixels
from app.outputs.canvas import AMBER, BACKGROUND, MUTED, WHITE, Colour, blank, chip, paste
from app.outputs.drawing import colours_in_view, draw_sightings
from app.visits.results import Result, Sighting

_SILENT_AFTER = 3.0  # seconds; sooner would flag slow cameras, and later lets an old picture pass for a live one
_GAP = 4


@dataclass(frozen=True)
class Tile:
    frame: Frame
    sightings: tuple[Sighting, ...]
    notice: str = ""  # why it is not live


class LatestTiles:
    def __init__(self) -> None:
        self._tiles: dict[str, Tile] = {}
        self._heard: dict[str, float] = {}

    def update(self, result: Result, paused: bool) -> None:
        now = time.monotonic()
        if paused:
            self._heard.update(dict.fromkeys(self._tiles, now))
        if result.frame is not None:
            source = result.frame.source
            if source not in self._heard:
                # Files that replay in turn replace each other. Live sources are back with their next frame.
                self._tiles.clear()
            self._tiles[source] = Tile(result.frame, result.sightings)
            self._heard[source] = now
        for source, tile in self._tiles.items():
            if now - self._heard[source] > _SILENT_AFTER:
                self._tiles[source] = replace(tile, notice="no new picture")

    def relabel(self, sightings_of: Callable[[str], tuple[Sighting, ...]]) -> None:
        self._tiles = {source: replace(tile, sightings=sightings_of(source)) for source, tile in self._tiles.items()}

    def current(self, hidden: Collection[str] = ()) -> list[Tile]:
        """A `hidden` source was paused for privacy, so its last picture goes too."""
        for source in self._tiles.keys() & hidden:
            frame = self._tiles[source].frame
            self._tiles[source] = Tile(
                replace(frame, picture=ArrayPicture(np.zeros_like(frame.picture.bgr))), (), "paused"
            )
        return [self._tiles[source] for source in sorted(self._tiles)]


def compose(
    tiles: Sequence[Tile], room: tuple[int, int], least_width: int = 0, mirrored: bool = False
) -> tuple[Pixels, list[Sighting]]:
    """The annotated tiles within `room`, and their faces with boxes in the pixels of that picture."""
    if not tiles:
        canvas = blank(least_width, min(room[1], least_width * 3 // 4), BACKGROUND)
        paste(canvas, chip("Waiting for a picture…", 18, MUTED, BACKGROUND), 20, 16)
        return canvas, []
    columns, width, height = _grid([tile.frame.picture.bgr for tile in tiles], room, least_width)
    colours = colours_in_view(face for tile in tiles for face in tile.sightings)
    views = [_view(tile, (width, height), colours, mirrored) for tile in tiles]
    for tile, (view, _) in zip(tiles, views, strict=True):
        _caption(view, tile, named=len(tiles) > 1)
    if len(views) == 1 and views[0][0].shape[1] >= least_width:
        return views[0]
    grid_width = columns * (width + _GAP) - _GAP
    canvas = blank(max(grid_width, least_width), math.ceil(len(tiles) / columns) * (height + _GAP) - _GAP, BACKGROUND)
    faces = []
    for index, (view, sightings) in enumerate(views):
        x = (canvas.shape[1] - grid_width + width - view.shape[1]) // 2 + index % columns * (width + _GAP)
        y = (height - view.shape[0]) // 2 + index // columns * (height + _GAP)
        paste(canvas, view, x, y)
        faces += [_moved(sighting, 1, x, y) for sighting in sightings]
    return canvas, faces


def _grid(pictures: Sequence[Pixels], room: tuple[int, int], least_width: int) -> tuple[int, int, int]:
    """The columns, and a cell's width and height, that show the pictures largest."""
    width = max(picture.shape[1] for picture in pictures)
    height = max(picture.shape[0] for picture in pictures)

    def fit(columns: int) -> float:
        rows = math.ceil(len(pictures) / columns)
        return float(min(((room[0] + _GAP) / columns - _GAP) / width, ((room[1] + _GAP) / rows - _GAP) / height))

    columns = max(range(1, len(pictures) + 1), key=fit)
    scale = min(fit(columns), max(1, least_width / (columns * width)))
    return columns, max(1, int(width * scale)), max(1, int(height * scale))


def _view(
    tile: Tile, room: tuple[int, int], colours: Mapping[int, Colour], mirrored: bool
) -> tuple[Pixels, list[Sighting]]:
    """Labels are drawn after scaling, so that they are sharp and their size suits the screen."""
    picture = tile.frame.picture.bgr
    scale = min(room[0] / picture.shape[1], room[1] / picture.shape[0])
    size = max(1, round(picture.shape[1] * scale)), max(1, round(picture.shape[0] * scale))
    view: Pixels = np.asarray(cv2.resize(picture, size))
    sightings = [_moved(sighting, scale, 0, 0) for sighting in tile.sightings]
    if mirrored:
        view = np.asarray(cv2.flip(view, 1))
        sightings = [_moved(face, 1, size[0] - 2 * face.box[0] - face.box[2], 0) for face in sightings]
    draw_sightings(view, sightings, colours)
    return view, sightings


def _moved(sighting: Sighting, scale: float, right: int, down: int) -> Sighting:
    x, y, width, height = (round(number * scale) for number in sighting.box)
    return replace(sighting, box=(x + right, y + down, width, height))


def _caption(view: Pixels, tile: Tile, named: bool) -> None:
    x = 0
    if tile.notice:
        view //= 3
    if named:
        x = paste(view, chip(tile.frame.source, 14, WHITE, BACKGROUND, view.shape[1] // 2, 8), 0, 0)
    if tile.notice:
        paste(view, chip(tile.notice, 14, AMBER, BACKGROUND, padding=8), x, 0)
