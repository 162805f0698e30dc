"""Which learned views go with a person who is forgotten, or whose learning is reset."""

from collections.abc import Iterable, Sequence

from app.store.graph import Centroid
from app.store.people import Example


def belongings(person: int, centroids: Sequence[Centroid], references: Iterable[Example]) -> tuple[set[int], set[int]]:
    """The ids of the centroids that are a person's or lie nameless on a track of theirs alone, and those tracks."""
    named = [(each.view.track, each.owner) for each in centroids if each.owner]
    named += [(reference.view.track, reference.person) for reference in references]
    others = {track for track, who in named if who != person}
    tracks = {track for track, who in named if track and who == person} - others
    return {each.id for each in centroids if each.owner == person or each.view.track in tracks}, tracks
