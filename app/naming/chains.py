"""Tracing a name back to the reference that it came from."""

from typing import NamedTuple

import numpy as np

from app.faces.view import View
from app.naming.learner import Learner
from app.store.graph import Centroid
from app.store.people import Example


class Chain(NamedTuple):
    """The way from a reference to a view."""

    reference: Example
    centroids: list[Centroid]  # that lie between them


def chain(learner: Learner, view: View, person: int, weakest: float = -np.inf) -> Chain | None:
    """From one of a person's references, along the strongest edges between their learned views.

    No link may have lower log-odds than `weakest`.
    """
    from scipy.sparse.csgraph import dijkstra

    if not (references := [each for each in learner.labels.references if each.person == person]):
        return None
    centroids = [each for each in learner.centroids if each.owner == person and each.view is not view]
    weights = learner.weights([each.view for each in references] + [each.view for each in centroids] + [view]).clip(
        1e-99
    )
    # Each step also costs as much as the sink does, or a chain would wander through every near copy.
    end, costs = len(weights) - 1, (1 + 1 / weights) * (np.log(weights) + learner.bar > weakest - 1e-3)
    (totals,), (towards,) = dijkstra(costs, indices=[end], return_predecessors=True)
    if np.isinf(totals[: len(references)]).all():
        return None
    path = [int(np.argmin(totals[: len(references)]))]
    while path[-1] != end:
        path.append(int(towards[path[-1]]))
    return Chain(references[path[0]], [centroids[step - len(references)] for step in path[1:-1]])
