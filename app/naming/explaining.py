"""The graph as people see it: the whole of it, and the path by which a face got its name."""

from dataclasses import dataclass
from typing import Literal

from app.errors import NotFoundError
from app.learn.live.learner import Verdict
from app.naming.belief import Belief
from app.naming.gallery import Gallery
from app.runtime.results import GraphSummary, NodeSummary

SHOWN_REFERENCES = 48


@dataclass(frozen=True)
class Step:
    kind: Literal["reference", "learned", "face"]
    thumbnail: bytes  # JPEG
    date: float  # seconds since 1970


def why(gallery: Gallery, belief: Belief) -> list[Step]:
    """From a reference, through the learned views along which the graph resists least, to the face."""
    earned = belief.evidence or belief.latest
    chain = gallery.learner.chain(gallery.samples([earned]), belief.person) if belief.person else None
    if chain is None:
        raise NotFoundError("That face has no name to explain.")
    reference = gallery.references[chain[0]]
    learned = [view for view in map(gallery.view, chain[1]) if view and view not in (earned, belief.latest)]
    learned += [] if earned is belief.latest else [earned]
    return [
        Step("reference", gallery.store.people.crop(reference.id) or b"", reference.view.date),
        *(Step("learned", view.crop, view.date) for view in learned),
        Step("face", belief.latest.crop, belief.latest.date),
    ]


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
