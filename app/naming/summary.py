"""The whole graph at one moment, for showing."""

from collections.abc import Mapping
from dataclasses import dataclass

from app.learn.live.learner import Verdict
from app.naming.gallery import Gallery

SHOWN_REFERENCES = 48


@dataclass(frozen=True)
class NodeSummary:
    """A node of the graph, for showing."""

    id: int  # stable, and distinct between references and centroids
    thumbnail: bytes | None  # JPEG
    multiplicity: int
    taboo: bool  # a reference
    name: str | None  # a reference's person, or the person whom a centroid scores for


@dataclass(frozen=True)
class GraphSummary:
    """The learner at one moment, for showing."""

    nodes: tuple[NodeSummary, ...]  # references first, then centroids in their slots
    merged: tuple[NodeSummary, NodeSummary] | None  # the last merge: the node that stayed, and the one that left
    settings: Mapping[str, str]  # such as {"learner": "plain", "k": "20", "sigma": "0.1"}
    scores: Mapping[str, float]  # of the face that was judged last, by name, best first


def graph_summary(gallery: Gallery, verdict: Verdict) -> GraphSummary:
    learner, names = gallery.learner, gallery.names

    def reference(index: int, with_thumbnail: bool = True) -> NodeSummary:
        example = gallery.references[index]
        thumbnail = gallery.store.people.crop(example.id) if with_thumbnail else None
        return NodeSummary(-example.id, thumbnail, learner.reference_multiplicity(index), True, names[example.person])

    order = sorted(
        range(len(gallery.references)), key=lambda index: gallery.references[index].person not in verdict.scores
    )
    shown = set(order[:SHOWN_REFERENCES])
    references = [reference(index, index in shown) for index in range(len(order))]
    centroids = {
        node.id: NodeSummary(node.id, node.view.crop, node.multiplicity, False, names.get(owner or 0))
        for node, owner in gallery.nodes()
    }
    merged = None
    if (merge := learner.last_merge) and (merge.into_reference or merge.stayed in centroids):
        left = gallery.view(merge.left)
        stayed = reference(merge.stayed) if merge.into_reference else centroids[merge.stayed]
        merged = stayed, NodeSummary(merge.left, left.crop if left else None, merge.multiplicity, False, stayed.name)
    settings = {"k" if name == "centroids" else name: f"{value:g}" for name, value in learner.settings.items()}
    scores = {names[person]: score for person, score in verdict.scores.items() if person in names}
    return GraphSummary(
        (*references, *centroids.values()), merged, {"learner": gallery.settings.learner} | settings, scores
    )
