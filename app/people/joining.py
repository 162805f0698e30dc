"""Finding the stored groups that show one face, and making one of them."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from app.faces.likeness import sums
from app.faces.odds import SURE
from app.faces.view import View
from app.learn.arrays import Floats
from app.naming.joining import join
from app.naming.labels import Labels
from app.store.store import Store


def faces_by_group(store: Store, groups: Collection[int]) -> dict[int, list[View]]:
    faces = defaultdict(list)
    for group, view in store.groups.all_views():
        if group in groups:
            faces[group].append(view)
    return faces


def pools_of(store: Store, faces: Mapping[int, Sequence[View]]) -> Floats:
    """A pool for each group."""
    pools = store.network.pools([view for views in faces.values() for view in views])
    return sums(np.array([row for row, views in enumerate(faces.values()) for _ in views], int), pools)


def alike_groups(store: Store, views: Sequence[View], person: int | None) -> list[int]:
    """The groups with this person's name, or with none, that surely show the same face. The likest is first."""
    wanted = {group for group, standing in store.groups.standings().items() if standing.person == person}
    if not views or not (faces := faces_by_group(store, wanted)):
        return []
    pools = pools_of(store, {0: views, **faces})
    pairs = np.array([(0, row) for row in range(1, len(pools))])
    sets = join(Labels(store.network, []), pools, [()] * len(pools), SURE, pairs=pairs)
    alike = [
        (-pool @ pools[0] / pool[-1], group)
        for group, pool, of in zip(faces, pools[1:], sets.of[1:], strict=True)
        if of == sets.of[0]
    ]
    return [group for _, group in sorted(alike)]


def join_alike(store: Store, group: int, but: Collection[int | None] = ()) -> int:
    """Makes one group of those that prove to show the same face. Returns its id, which is the oldest."""
    groups = store.groups
    if (standing := groups.standing(group)).person or standing.ignored or not (views := groups.views(group)):
        return group
    for other in alike_groups(store, views, None):
        if other == group or other in but or groups.standing(other).ignored:
            continue
        if other not in store.history.seen_with(group)[1]:
            groups.join(max(group, other), group := min(group, other))
    return group
