"""The graph at one moment, with one face in it, for showing."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from app.errors import NotFoundError
from app.faces.odds import MAYBE, SURE
from app.learn.arrays import Floats, Integers, Mask
from app.naming.chains import chain
from app.naming.gallery import Gallery
from app.naming.labels import best_columns
from app.naming.namer import Namer
from app.store.graph import Centroid

# More of either cannot be told apart on a laptop's screen, and laying them out would cost frames.
SHOWN_REFERENCES, SHOWN_CENTROIDS = 24, 400
SHOWN_EDGES = 3  # of each node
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
    learner, references = gallery.learner, gallery.labels.references
    person = belief and (belief.person or belief.suggestion)
    found = chain(learner, belief.evidence or belief.latest, person) if belief and person else None
    way = [*(each.id for each in reversed(found.centroids)), -found.reference.id] if found else []

    def reference(index: int) -> NodeSummary:
        example, multiplicity = references[index], learner.reference_multiplicity(index)
        return NodeSummary(-example.id, gallery.store.people.crop(example.id), multiplicity, example.person)

    owners = {person, *(centroid.owner for centroid in gallery.centroids)}
    first = sorted(
        range(len(references)), key=lambda n: (-references[n].id not in way, references[n].person not in owners)
    )
    newest = sorted(gallery.centroids, key=lambda each: (each.id not in way, -each.used))[:SHOWN_CENTROIDS]
    shown = [(reference(index), references[index].view) for index in sorted(first[:SHOWN_REFERENCES])]
    shown += [(_centroid(each), each.view) for each in sorted(newest, key=lambda each: each.id)]
    hidden = len(references) + len(gallery.centroids) - len(shown)
    shown += [(NodeSummary(FACE, belief.latest.crop, person=belief.person), belief.latest)] if belief else []
    nodes, views = {node.id: node for node, _ in shown}, [view for _, view in shown]

    weights, rows = learner.weights(views), {node: row for row, node in enumerate(nodes)}
    np.fill_diagonal(weights, 0)
    way = [FACE, *(node for node in way if not belief or views[rows[node]] is not belief.latest)] if belief else []
    strongest = best_columns(np.where(weights > np.exp(MAYBE), weights, -np.inf), SHOWN_EDGES)
    followed = np.array(list(pairwise(rows[node] for node in way)), int).reshape(-1, 2)
    edges = np.unique(np.sort(np.r_[strongest, followed], axis=1), axis=0)
    merged = None
    if merge := learner.last_merge:
        stayed = reference(merge.stayed) if isinstance(merge.stayed, int) else _centroid(merge.stayed)
        merged = stayed, replace(_centroid(merge.left), person=stayed.person)
    settings = {"k" if name == "centroids" else name: f"{value:g}" for name, value in learner.settings.items()}
    return GraphSummary(
        nodes=tuple(nodes.values()),
        edges=edges,
        strong=weights[*edges.T] > 1,
        distances=np.sqrt((1 - gallery.network.odds(views, views) / (4 * SURE)).clip(0)) * (1 - np.eye(len(views))),
        chain=tuple(nodes[node] for node in way),
        scores=belief.verdict.scores if belief else {},
        merged=merged,
        names=gallery.names,
        settings={"learner": gallery.settings.learner} | settings,
        hidden=hidden,
    )


def _centroid(centroid: Centroid) -> NodeSummary:
    return NodeSummary(centroid.id, centroid.view.crop or None, centroid.multiplicity, centroid.owner)
