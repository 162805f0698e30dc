"""Where a reference and a veto show the same face, the user's latest word wins."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from app.faces.network import Network
from app.faces.odds import SAME_VIEW, SURE
from app.store.people import Example


def overruled(network: Network, examples: Sequence[Example]) -> set[int]:
    """The ids of the examples, given oldest first, that speak for no other face, as a later one contradicts them."""
    by_person = defaultdict(list)
    for example in examples:
        by_person[example.person].append(example)
    disputed = [theirs for theirs in by_person.values() if len({example.veto for example in theirs}) == 2]
    return {example.id for theirs in disputed for example in _overruled(network, theirs)}


def _overruled(network: Network, examples: list[Example]) -> Iterator[Example]:
    views, veto = [example.view for example in examples], np.array([example.veto for example in examples])
    odds = network.odds(views, views)
    later = np.triu(np.ones(odds.shape, bool), 1)  # [a, b]: b was said after a
    # Only the very same view lifts a veto, since a mistake would bring back a wrong name.
    lifted = veto & (later & ~veto & (odds >= SAME_VIEW)).any(axis=1)
    # An enrolled photo is never overruled: it was chosen with care, and the vetoed face may be a twin's.
    answered = ~veto & np.array([view.track is not None for view in views])
    denied = answered & (later & veto & ~lifted & (odds >= SURE)).any(axis=1)
    # The references of one answer, or of one track, are of one face, however unlike its poses are.
    for origins in [example.correction for example in examples], [view.track for view in views]:
        denied |= answered & np.isin([each or 0 for each in origins], list(filter(None, compress(origins, denied))))
    return compress(examples, lifted | denied)
