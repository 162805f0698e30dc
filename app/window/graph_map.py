"""The graph itself: its nodes, its edges, and the lit chain from the face in view to a photo."""

from collections.abc import Mapping
from itertools import groupby

import cv2
import numpy as np

from app.learn.arrays import Floats
from app.media.frame import Pixels
from app.naming.summary import FACE, GraphSummary, NodeSummary
from app.outputs.canvas import BACKGROUND, SURFACE, WHITE, Colour, chip, paste
from app.window.layout import spread
from app.window.thumbnails import draw_count, draw_round, draw_square

_STRONG_EDGE: Colour = (112, 102, 94)
_BORDER = 38  # holds half a reference and its name
_LANDMARK = 38  # pixels across a reference, and the face in view
_LINK = 25  # the same for a centroid on the chain
_GAP = 12  # between two faces, in which their edge shows
_SMALLEST_FACE = 19  # Smaller nodes are dots.


def draw_map(area: Pixels, graph: GraphSummary, places: Floats, colours: Mapping[int | None, Colour]) -> None:
    """`places` is (nodes, 2), from 0 to 1."""
    centroids = sorted((node for node in graph.nodes if node.id > FACE), key=lambda node: node.multiplicity)
    least = min(30, max(6, (area.shape[0] * area.shape[1]) ** 0.5 / max(1, len(centroids)) ** 0.75))
    sides = {node.id: round(least * min(node.multiplicity, 100) ** 0.15) for node in centroids}
    low, high = np.full(2, _BORDER), np.array(area.shape[1::-1]) - _BORDER
    places = low + places * (high - low)
    # Faces must not hide each other. Dots may, since parting hundreds would cost frames.
    sides |= {node.id: max(_LINK, sides[node.id]) for node in graph.chain if node.id > FACE}
    room = np.array([sides.get(node.id, _LANDMARK + (22 if node.taboo else 6)) + _GAP for node in graph.nodes])
    faces = room >= _SMALLEST_FACE + _GAP
    places[faces] = spread(places[faces], room[faces], low, high)
    pixels = places.round().astype(np.int32)
    at = {node.id: (x, y) for node, (x, y) in zip(graph.nodes, pixels.tolist(), strict=True)}

    cv2.polylines(area, list(pixels[graph.edges[~graph.strong]]), False, SURFACE, 1, cv2.LINE_AA)
    cv2.polylines(area, list(pixels[graph.edges[graph.strong]]), False, _STRONG_EDGE, 1, cv2.LINE_AA)
    for node in centroids:
        if least >= _SMALLEST_FACE:
            draw_round(area, node.crop, colours[node.person], *at[node.id], sides[node.id])
        else:
            cv2.circle(area, at[node.id], sides[node.id] // 2 + 1, BACKGROUND, cv2.FILLED, cv2.LINE_AA)
            cv2.circle(area, at[node.id], sides[node.id] // 2, colours[node.person], cv2.FILLED, cv2.LINE_AA)
    for node in centroids if least >= _SMALLEST_FACE else centroids[-1:]:  # More numbers would hide the dots.
        if node.multiplicity > 1:
            draw_count(area, node.multiplicity, at[node.id][0], at[node.id][1] + sides[node.id] // 2 + 3)

    chain = [np.array([at[node.id] for node in graph.chain], np.int32)] if graph.chain else []
    cv2.polylines(area, chain, False, BACKGROUND, 6, cv2.LINE_AA)
    cv2.polylines(area, chain, False, WHITE, 2, cv2.LINE_AA)
    references = sorted((node for node in graph.nodes if node.taboo), key=lambda node: node.person or 0)
    for person, theirs in groupby(references, key=lambda node: node.person):
        for node in theirs:
            _draw_reference(area, node, colours[person], *at[node.id])
        name = chip(graph.names[person or 0], 12, BACKGROUND, colours[person], 110, 4)
        left = min(max(0, at[node.id][0] - name.shape[1] // 2), area.shape[1] - name.shape[1])
        paste(area, name, left, at[node.id][1] - _LANDMARK // 2 - name.shape[0])
    if graph.chain:
        _light_up(area, graph.chain, at, colours)


def _light_up(
    area: Pixels,
    chain: tuple[NodeSummary, ...],
    at: Mapping[int, tuple[int, int]],
    colours: Mapping[int | None, Colour],
) -> None:
    for node in (*chain[1:], chain[0]):
        if node.taboo:
            _draw_reference(area, node, colours[node.person], *at[node.id])
        else:
            draw_round(area, node.crop, WHITE, *at[node.id], _LANDMARK if node.id == FACE else _LINK)
    now = chip("now", 11, BACKGROUND, WHITE, padding=3)[2:-1]
    paste(area, now, at[FACE][0] - now.shape[1] // 2, at[FACE][1] + _LANDMARK // 2 - 3)


def _draw_reference(area: Pixels, node: NodeSummary, colour: Colour, x: int, y: int) -> None:
    draw_square(area, node.crop, colour, x, y, _LANDMARK)
    if node.multiplicity > 1:
        draw_count(area, node.multiplicity, x, y + _LANDMARK // 2 + 3)
