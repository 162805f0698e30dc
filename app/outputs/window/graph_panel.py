"""The learner's graph as a picture, for watching the algorithm at work."""

import textwrap
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import islice

import cv2
import numpy as np

from app.media.frame import Pixels
from app.naming.summary import GraphSummary, NodeSummary
from app.outputs.canvas import AMBER, MUTED, RAISED, SURFACE, WHITE, blank, chip, colour_of, fill, outline, paste

WIDTH = 560
LEAST_HEIGHT = 680  # holds 400 centroids

_MARGIN = 14
_HEADING = 24
_CELL_SIZES = (76, 59, 44, 35, 28, 22)  # Few, so that a growing graph seldom has its thumbnails decoded again.
_REFERENCES_HEIGHT = 60
_SCORES_SHOWN = 3


def draw_graph(view: GraphSummary, width: int, height: int) -> Pixels:
    panel = blank(width, height, SURFACE)
    inner = panel[_MARGIN // 2 : -_MARGIN // 2, _MARGIN:-_MARGIN]
    middle = inner.shape[1] * 3 // 5
    y = _settings(inner, view.settings)
    _scores(inner[y:, : middle - _MARGIN], view.scores)
    _last_merge(inner[y:, middle:], view.merged)
    y += _HEADING + 68

    stayed = view.merged[0].id if view.merged else None
    # If not all of the references fit, those of the people in the scores come first.
    leaders = list(islice(view.scores, _SCORES_SHOWN))
    references = sorted((node for node in view.nodes if node.taboo), key=lambda node: node.name not in leaders)
    area = inner[y : y + _HEADING + _REFERENCES_HEIGHT]
    _grid(area, "References", "T for taboo: never merged away", references, stayed)
    centroids = [node for node in view.nodes if not node.taboo]
    _grid(inner[y + area.shape[0] + 4 :], "Centroids", "number: multiplicity; colour: best person", centroids, stayed)
    return panel


def _settings(area: Pixels, settings: Mapping[str, str]) -> int:
    """Returns the height used."""
    text = ", ".join(f"{key}={value}" for key, value in settings.items())
    lines = textwrap.wrap(text, area.shape[1] // 7, max_lines=3)
    for index, line in enumerate(lines):
        paste(area, chip(line, 13, MUTED, SURFACE, area.shape[1]), 0, index * 19)
    return len(lines) * 19 + 6


def _scores(area: Pixels, scores: Mapping[str, float]) -> None:
    _heading(area, "Scores of the current face", "" if scores else "none yet")
    left = area.shape[1] * 2 // 5
    length = area.shape[1] - left - 38
    for index, (name, score) in enumerate(islice(scores.items(), _SCORES_SHOWN)):
        y = _HEADING + index * 20
        paste(area, chip(name, 13, WHITE, SURFACE, left - 8), 0, y)
        fill(area, (left, y + 6, length, 9), RAISED)
        fill(area, (left, y + 6, round(length * min(1, max(0, score))), 9), colour_of(name))
        paste(area, chip(f"{score:.2f}", 13, WHITE, SURFACE), left + length + 8, y)


def _last_merge(area: Pixels, merged: tuple[NodeSummary, NodeSummary] | None) -> None:
    _heading(area, "Last merge", "" if merged else "none yet")
    if merged:
        stayed, left = merged
        size = _CELL_SIZES[1]
        x = paste(area, _cell(left, size, marked=False), 0, _HEADING)
        x = paste(area, chip("into", 13, MUTED, SURFACE, padding=8), x, _HEADING + 18)
        paste(area, _cell(stayed, size, marked=True), x, _HEADING)


def _grid(area: Pixels, title: str, legend: str, nodes: Sequence[NodeSummary], stayed: int | None) -> None:
    def capacity(size: int) -> int:
        return int(area.shape[1] // size * max(0, (area.shape[0] - _HEADING) // size))

    size = next((size for size in _CELL_SIZES if capacity(size) >= len(nodes)), _CELL_SIZES[-1])
    shown = nodes[: capacity(size)]
    count = f"{len(nodes):,}" if len(shown) == len(nodes) else f"{len(shown):,} of {len(nodes):,}"
    _heading(area, f"{title}: {count}", legend)
    for index, node in enumerate(shown):
        row, column = divmod(index, area.shape[1] // size)
        paste(area, _cell(node, size, marked=node.id == stayed), column * size, _HEADING + row * size)


def _heading(area: Pixels, title: str, note: str) -> None:
    x = paste(area, chip(title, 14, WHITE, SURFACE), 0, 0)
    paste(area, chip(note, 12, MUTED, SURFACE), x + 10, 2)


@lru_cache(maxsize=1024)
def _cell(node: NodeSummary, size: int, marked: bool) -> Pixels:
    """Most nodes are the same from one refresh to the next, so their thumbnails are decoded once."""
    side = size - 1 - size // 30
    cell = blank(side, side, RAISED)
    face = cv2.imdecode(np.frombuffer(node.thumbnail, np.uint8), cv2.IMREAD_COLOR) if node.thumbnail else None
    if face is not None:
        cell[:] = cv2.resize(face, (side, side), interpolation=cv2.INTER_AREA)
    text_size = max(8, min(13, size // 4))
    trim = text_size // 3  # Digits need none of the room above and below a line.
    paper = MUTED if node.name is None else colour_of(node.name)
    count = chip(_short(node.multiplicity), text_size, SURFACE, paper, padding=1)[trim : 1 - trim]
    fill(cell, (0, side - max(2, side // 14), side, side), paper)
    if node.multiplicity > 1 or size > _CELL_SIZES[-1]:  # In the smallest cells a number hides much of the face.
        paste(cell, count, side - count.shape[1], side - count.shape[0])
    if node.taboo:
        paste(cell, chip("T", text_size, SURFACE, WHITE, padding=2)[trim : 1 - trim], 0, 0)
    if marked:
        outline(cell, (0, 0, side, side), AMBER, 2)
    return cell


def _short(count: int) -> str:
    if count < 1000:
        return str(count)
    return f"{count // 1000}k" if count < 1_000_000 else f"{count // 1_000_000}M"
