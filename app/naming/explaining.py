"""The path by which a face got its name."""

from dataclasses import dataclass
from typing import Literal

from app.errors import NotFoundError
from app.naming.belief import Belief
from app.naming.gallery import Gallery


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
