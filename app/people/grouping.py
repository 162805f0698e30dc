"""Putting an unknown visitor with the earlier visits of the same face."""

import numpy as np

from app.faces.background import distances
from app.people.enrolment import varied_views
from app.runtime.visits import OpenVisit
from app.store.store import Store

# Naming a group makes its faces references, so two people in one are worse than one person in two.
SAME_VISITOR = 0.68  # scaled distance
VIEWS_A_VISIT = 2


def file_stranger(store: Store, visit: OpenVisit) -> int | None:
    """The group that the visit joins or founds. Faces that could never be references get none."""
    views = varied_views(visit.views, VIEWS_A_VISIT)
    if not views:
        return None
    start, end = visit.epoch + visit.start, visit.epoch + visit.end
    beside = store.history.groups_present(visit.source, start, end)
    known = [(group, view) for group, view in store.groups.all_views() if group not in beside]
    apart = distances(views, [view for _, view in known]).min(axis=0)
    group = known[int(np.argmin(apart))][0] if (apart < SAME_VISITOR).any() else store.groups.add(start, end)
    store.groups.count_visit(group, end, views, visit.suggestion)
    return group
