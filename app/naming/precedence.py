"""Where a reference and a veto show the same face, the user's latest word wins."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from app.faces.network import Network
from app.store.people import Example


def overruled(network: Network, examples: Sequence[Example]) -> set[int]:
    """The ids of the examples, given oldest first, that a later one of the same person contradicts."""
    by_person = defaultdict(list)
    for example in examples:
        by_person[example.person].append(example)
    disputed = [theirs for theirs in by_person.values() if len({example.veto for example in theirs}) == 2]
    return {example.id for theirs in disputed for example in _overruled(network, theirs)}


def _overruled(network: Network, examples: list[Example]) -> Iterator[Example]:
    views, distances = [example.view for example in examples], network.distances
    apart, veto = network.between(views, views), np.array([example.veto for example in examples])
    later = np.triu(np.ones(apart.shape, bool), 1)  # [a, b]: b was said after a
    # A veto is lifted only by a very close reference, since the mistake would bring back a wrong name.
    lifted = veto & (later & ~veto & (apart < distances.graph.merge)).any(axis=1)
    # So is a photo overruled, as it was chosen with more care than a face on the screen. Beyond those distances, a
    # reference that is more like the vetoed face than like the person's first is still probably of that face.
    least = [distances.graph.merge if view.track is None else distances.surely_same for view in views]
    reach = apart[:, np.argmin(veto)].clip(least, distances.maybe_same)
    if len({(e.correction, e.view.track) for e in examples if not e.veto}) == 1 and views[np.argmin(veto)].track:
        reach = reach.clip(distances.likely_same)  # Nothing but one answer on the screen speaks for the name.
    denied = ~veto & (later & veto & ~lifted & (apart < reach[:, None])).any(axis=1)
    # The references of one answer, or of one track, are of one face, however unlike its poses are.
    for origins in [example.correction for example in examples], [view.track for view in views]:
        denied |= ~veto & np.isin([each or 0 for each in origins], list(filter(None, compress(origins, denied))))
    return (examples[index] for index in np.flatnonzero(lifted | denied))
