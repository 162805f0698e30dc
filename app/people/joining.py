"""Finding the groups that show one face, and making one card of them."""

from collections.abc import Collection, Sequence

from app.faces.view import View
from app.store.store import Store


def alike_groups(store: Store, views: Sequence[View], person: int | None) -> list[int]:
    """Those with this person's name, or with none, that show the same face. The nearest is first."""
    standings = store.groups.standings()
    known = [(group, view) for group, view in store.groups.all_views() if standings[group].person == person]
    apart = store.network.between(views, [view for _, view in known]).min(axis=0, initial=float("inf"))
    near = [known[index][0] for index in apart.argsort() if apart[index] < store.network.distances.same_group]
    return list(dict.fromkeys(near))


def join_alike(store: Store, group: int, but: Collection[int | None] = ()) -> int:
    """Makes one card of those that prove to show the same face. Returns its id, which is the oldest."""
    groups = store.groups
    if (standing := groups.standing(group)).person or standing.ignored or not (views := groups.views(group)):
        return group
    for other in alike_groups(store, views, None):
        if other == group or other in but or groups.standing(other).ignored:
            continue
        if other not in store.history.seen_with(group)[1]:
            groups.join(max(group, other), group := min(group, other))
    return group
