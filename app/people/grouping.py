"""Putting an unknown visitor with the earlier visits of the same face."""

import numpy as np

from app.faces.background import distances
from app.people.enrolment import varied_views
from app.runtime.visits import Stay
from app.store.store import Store

# Naming a group makes its faces references, so two people in one are worse than one person in two.
SAME_VISITOR = 0.68  # scaled distance
VIEWS_A_VISIT = 2


def file_stranger(store: Store, stay: Stay) -> int | None:
    """The group that the visit joins or founds. Faces that could never be references get none."""
    views = varied_views(stay.views, VIEWS_A_VISIT)
    if not views:
        return None
    start, end = stay.epoch + stay.start, stay.epoch + stay.end
    beside = store.history.groups_present(stay.source, start, end)
    known = [(group, view) for group, view in store.strangers.all_views() if group not in beside]
    apart = distances(views, [view for _, view in known]).min(axis=0)
    group = known[int(np.argmin(apart))][0] if (apart < SAME_VISITOR).any() else store.strangers.add(start, end)
    store.strangers.count_visit(group, end, views, stay.suggestion)
    return group
