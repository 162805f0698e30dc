"""Which learned views go with a person who is forgotten, or whose learning is reset."""

from collections.abc import Iterable, Sequence

from app.store.graph import Node
from app.store.people import Example


def belongings(
    person: int, nodes: Sequence[tuple[Node, int | None]], references: Iterable[Example]
) -> tuple[set[int], set[int]]:
    """The ids of the centroids that score for a person or lie nameless on a track of theirs alone, and those tracks."""
    named = [(node.view.track, owner) for node, owner in nodes if owner]
    named += [(reference.view.track, reference.person) for reference in references]
    tracks = {track for track, who in named if track and who == person} - {
        track for track, who in named if who != person
    }
    return {node.id for node, owner in nodes if owner == person or node.view.track in tracks}, tracks
