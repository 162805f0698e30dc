"""Putting an unknown visitor with the earlier visits of the same face."""

from collections.abc import Sequence

import numpy as np

from app.faces.view import View
from app.people.enrolment import varied_views
from app.store.store import Store

VIEWS_A_VISIT = 2


def file_stranger(
    store: Store, views: Sequence[View], source: str, start: float, end: float, suggestion: int | None
) -> int | None:
    """The group that a visit joins or founds. Faces that could never be references get none."""
    network = store.network
    views = varied_views(network, views, VIEWS_A_VISIT)
    if not views:
        return None
    beside = store.history.groups_present(source, start, end)
    known = [(group, view) for group, view in store.groups.all_views() if group not in beside]
    apart = network.between(views, [view for _, view in known]).min(axis=0)
    seen_before = (apart < network.distances.same_group).any()
    group = known[int(np.argmin(apart))][0] if seen_before else store.groups.add(start, end)
    store.groups.count_visit(group, end, views, suggestion)
    return group
