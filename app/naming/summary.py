"""The graph at one moment, with one face in it, for showing."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from app.errors import NotFoundError
from app.learn.arrays import Floats, Integers, Mask
from app.naming.belief import Belief
from app.naming.gallery import Gallery
from app.naming.namer import Namer

# More of either cannot be told apart on a laptop's screen, and laying them out would cost frames.
SHOWN_REFERENCES, SHOWN_CENTROIDS = 24, 400
FACE = 0  # the id of the node that is the face in view


@dataclass(frozen=True)
class NodeSummary:
    """A node of the graph, for showing."""

    id: int  # stable: below 0 for a reference, above it for a centroid
    crop: bytes | None
    multiplicity: int = 1
    person: int | None = None  # a reference's, or the one whom another node scores for

    @property
    def taboo(self) -> bool:
        return self.id < 0


@dataclass(frozen=True)
class GraphSummary:
    """The part of the graph that can be shown."""

    nodes: tuple[NodeSummary, ...]  # references, then centroids, then the face if there is one
    edges: Integers  # (m, 2) places in `nodes`
    strong: Mask  # (m,) the edges that outweigh the sink, and so can carry a name
    distances: Floats  # (nodes, nodes), where 1 is about as far as two views of one person can be
    chain: tuple[NodeSummary, ...]  # from the face to the reference that it scores for; the face alone if to none
    scores: Mapping[int, float]  # of the face, by person, best first
    merged: tuple[NodeSummary, NodeSummary] | None  # the last merge: the node that stayed, and the one that left
    names: Mapping[int, str]
    settings: Mapping[str, str]  # such as {"learner": "plain", "k": "20", "sigma": "0.1"}
    hidden: int = 0  # nodes that are left out


def graph_summary(gallery: Gallery, namer: Namer, track: int | None) -> GraphSummary:
    """`track` is that of the face in view."""
    try:
        belief = None if track is None else namer.belief(track)
    except NotFoundError:  # The picture has stood still while the face left.
        belief = None
    learner, first = gallery.learner, len(gallery.references)
    faces = [belief.latest] if belief else []
    centroids = gallery.nodes()
    views = [*(reference.view for reference in gallery.references), *(node.view for node, _ in centroids), *faces]
    rows = {node.id: row for row, (node, _) in enumerate(centroids, first)}

    def node_at(row: int) -> NodeSummary:
        if row < first:
            reference = gallery.references[row]
            crop = gallery.store.people.crop(reference.id)
            return NodeSummary(-reference.id, crop, learner.reference_multiplicity(row), reference.person)
        if belief and row == len(views) - 1:
            return NodeSummary(FACE, belief.latest.crop, person=belief.person)
        node, owner = centroids[row - first]
        return NodeSummary(node.id, node.view.crop, node.multiplicity, owner)

    edges = learner.edges(gallery.samples(faces))
    chain = [len(views) - 1, *_way_to_a_reference(gallery, belief, rows)] if belief else []
    linked = set(edges.ends.ravel().tolist())
    references = sorted(range(first), key=lambda row: row not in linked)[:SHOWN_REFERENCES]
    newest = sorted(rows.values(), key=lambda row: -centroids[row - first][0].used)[:SHOWN_CENTROIDS]
    shown = sorted({*references, *newest, *chain})

    merged = None
    if (merge := learner.last_merge) and (merge.into_reference or merge.stayed in rows):
        stayed, left = node_at(merge.stayed if merge.into_reference else rows[merge.stayed]), gallery.view(merge.left)
        merged = stayed, NodeSummary(merge.left, left.crop if left else None, merge.multiplicity, stayed.person)
    drawn = np.isin(edges.ends, shown).all(axis=1)
    points = gallery.network.points([views[row] for row in shown])
    settings = {"k" if name == "centroids" else name: f"{value:g}" for name, value in learner.settings.items()}
    return GraphSummary(
        nodes=tuple(map(node_at, shown)),
        edges=np.searchsorted(shown, edges.ends[drawn]),
        strong=edges.weights[drawn] > learner.settings.get("gamma", 0),
        distances=points.distances(points) / gallery.network.distances.maybe_same,
        chain=tuple(map(node_at, chain)),
        scores=belief.verdict.scores if belief else {},
        merged=merged,
        names=gallery.names,
        settings={"learner": gallery.settings.learner} | settings,
        hidden=len(views) - len(shown),
    )


def _way_to_a_reference(gallery: Gallery, belief: Belief, rows: Mapping[int, int]) -> list[int]:
    """A name that the track only holds is traced from the view that earned it."""
    person = belief.person or belief.suggestion
    view = belief.latest if belief.verdict.best == person else belief.evidence or belief.latest
    chain = gallery.learner.chain(gallery.samples([view]), person) if person else None
    if chain is None:
        return []
    reference, nodes = chain
    return [*(rows[node] for node in reversed(nodes) if gallery.view(node) is not belief.latest), reference]
