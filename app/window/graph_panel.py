"""The panel that shows the algorithm at work: why a face has its name, the graph, and what its parts are called."""

from collections.abc import Mapping

import cv2

from app.media.frame import Pixels
from app.naming.summary import FACE, GraphSummary, NodeSummary
from app.outputs.canvas import BACKGROUND, MUTED, RAISED, SURFACE, WHITE, Colour, blank, chip, colour_of, fill, paste
from app.visits.results import Sighting
from app.window.graph_map import draw_map
from app.window.layout import Layout
from app.window.thumbnails import draw_count, draw_round, draw_square

WIDTH = 560
LEAST_HEIGHT = 676

_MARGIN = 14
_CHAIN_HEIGHT, _LINK, _LINK_SPACING = 132, 56, 84
_ROW, _SAMPLE = 40, 32  # of the legend
_LEGEND_HEIGHT = 4 * _ROW + 20
_LEAST_MAP = 160  # On a screen with less room than this, the legend gives way.

Colours = Mapping[int | None, Colour]


class GraphPanel:
    def __init__(self) -> None:
        self._layout = Layout()

    def draw(
        self, graph: GraphSummary, face: Sighting | None, in_view: Mapping[int, Colour], size: tuple[int, int]
    ) -> Pixels:
        """`in_view` has the colours that the picture beside it uses."""
        colours: Colours = {None: MUTED} | {p: in_view.get(p) or colour_of(p) for p in graph.names}
        panel = blank(*size, SURFACE)
        inner = panel[8:-6, _MARGIN:-_MARGIN]
        _chain(inner[:_CHAIN_HEIGHT], graph, face, colours)
        area = inner[_CHAIN_HEIGHT:]
        if len(area) >= _LEAST_MAP + _LEGEND_HEIGHT:
            _legend(area[-_LEGEND_HEIGHT:], graph, colours)
            area = area[: -_LEGEND_HEIGHT - 8]
        area[:] = BACKGROUND
        places = self._layout.place([node.id for node in graph.nodes], graph.distances, graph.edges[graph.strong])
        draw_map(area, graph, places, colours)
        return panel


def _chain(area: Pixels, graph: GraphSummary, face: Sighting | None, colours: Colours) -> None:
    title, remark = _verdict(face)
    paste(area, chip(title, 17, WHITE, SURFACE, area.shape[1]), 0, 0)
    scores = [f"{graph.names[p]} {score:.2f}" for p, score in graph.scores.items() if p in graph.names][:3]
    remark += f" Scores: {', '.join(scores)}." if scores else ""
    paste(area, chip(remark, 13, MUTED, SURFACE, area.shape[1]), 0, 25)

    links: list[NodeSummary | None] = list(graph.chain)
    room = max(3, (area.shape[1] - _LINK) // _LINK_SPACING + 1)
    left_out = len(links) - room + 1
    if len(links) > room:
        links[room // 2 : room // 2 + left_out] = [None]
    y = 50 + _LINK // 2
    cv2.line(area, (_LINK // 2, y), (_LINK // 2 + _LINK_SPACING * max(0, len(links) - 1), y), WHITE, 2 if links else 1)
    for index, node in enumerate(links):
        x = _LINK // 2 + index * _LINK_SPACING
        if node is None:
            _centred(area, chip(f"{left_out} more", 12, WHITE, SURFACE, padding=4), x, y - 9)
            continue
        _node(area, node, colours[node.person] if node.taboo else WHITE, x, y, _LINK)
        role = "now" if node.id == FACE else "reference" if node.taboo else "learned view"
        _centred(area, chip(role, 12, MUTED, SURFACE), x, y + _LINK // 2 + 3)


def _verdict(face: Sighting | None) -> tuple[str, str]:
    if face is None:
        return "Nobody is in view", "When a face comes, its way to a photo lights up here."
    if face.name:
        return f"Why this is {face.name}", "The name flows from the photo along edges."
    if face.reason == "picture":
        return "Why this face has no name", "It looks like a photo or a screen, not a person."
    if face.suggestion:
        return f"Why this may be {face.suggestion}", "The edges are too weak to carry the name."
    return "Why this face is unknown", "No strong edges lead from it to a photo."


def _legend(area: Pixels, graph: GraphSummary, colours: Colours) -> None:
    """Each word is explained beside a real node of the graph above."""
    references = [node for node in graph.nodes if node.taboo]
    centroids = [node for node in graph.nodes if node.id > FACE]
    heaviest = max(references + centroids, key=lambda node: node.multiplicity, default=None)
    most = heaviest.multiplicity if heaviest else 1
    limit = int(graph.settings.get("k", 0))
    rows = [
        (
            next((node for node in graph.chain if node.taboo), references[0] if references else None),
            "Reference",
            "A photo that you named. It is on the taboo list,",
            "so it is never merged away and its name is never lost.",
        ),
        (
            min(centroids, key=lambda node: (node.multiplicity, node.id), default=None),
            "Learned view",
            f"A face that was kept as a centroid. Up to {limit:,} fit." if limit else "This learner keeps none.",
            "Edges join faces that look alike or followed each other." if limit else "",
        ),
        (
            heaviest if most > 1 else None,
            "Multiplicity",
            "How many faces a centroid stands for. Larger ones hold more.",
            f"This one stands for {most:,}." if most > 1 else "So far each stands for one.",
        ),
        (
            graph.merged[0] if graph.merged else None,
            "Merge",
            "With no room left, the two closest centroids become one.",
            "This one has just taken in the one on the right." if graph.merged else "None lately.",
        ),
    ]
    for index, (node, word, *lines) in enumerate(rows):
        top = index * _ROW
        if node:
            _node(area, node, colours[node.person], _SAMPLE // 2 + 2, top + _SAMPLE // 2 + 1, _SAMPLE)
        else:
            cv2.circle(area, (_SAMPLE // 2 + 2, top + _SAMPLE // 2 + 1), _SAMPLE // 2 - 2, RAISED, 1, cv2.LINE_AA)
        paste(area, chip(word, 14, WHITE, SURFACE), _SAMPLE + 14, top + 6)
        for number, line in enumerate(lines):
            paste(area, chip(line, 12, MUTED, SURFACE, area.shape[1] - 148), 148, top - 1 + 17 * number)
    if graph.merged:
        left = graph.merged[1]
        _node(area, left, colours[left.person], area.shape[1] - _SAMPLE // 2 - 4, 3 * _ROW + _SAMPLE // 2 + 1, _SAMPLE)
    fill(area, (0, 4 * _ROW, area.shape[1], 1), RAISED)
    facts = [f"{key} = {value}" for key, value in graph.settings.items()]
    facts += [f"{graph.hidden:,} not drawn"] if graph.hidden else []
    paste(area, chip(", ".join(facts), 12, MUTED, SURFACE, area.shape[1]), 0, 4 * _ROW + 2)


def _node(area: Pixels, node: NodeSummary, colour: Colour, x: int, y: int, side: int) -> None:
    (draw_square if node.taboo else draw_round)(area, node.crop, colour, x, y, side)
    if node.multiplicity > 1:
        draw_count(area, node.multiplicity, x, y + side // 2 - 3)


def _centred(area: Pixels, text: Pixels, x: int, top: int) -> None:
    paste(area, text, x - text.shape[1] // 2, top)
