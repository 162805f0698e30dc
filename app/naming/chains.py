"""Tracing a name back to the reference that it came from."""

import numpy as np

from app.faces.view import View
from app.naming.learner import Learner
from app.store.graph import Centroid
from app.store.people import Example


def chain(learner: Learner, view: View, person: int) -> tuple[Example, list[Centroid]] | None:
    """A person's reference, and their learned views that lead on from it to a view, along the strongest edges."""
    from scipy.sparse.csgraph import dijkstra

    if not (references := [each for each in learner.labels.references if each.person == person]):
        return None
    centroids = [each for each in learner.centroids if each.owner == person and each.view is not view]
    weights = learner.weights([each.view for each in references] + [each.view for each in centroids] + [view])
    # Each step also costs as much as the sink does, or a chain would wander through every near copy.
    end = len(weights) - 1
    (totals,), (towards,) = dijkstra(1 + 1 / weights.clip(1e-100), indices=[end], return_predecessors=True)
    path = [int(np.argmin(totals[: len(references)]))]
    while (step := int(towards[path[-1]])) != end:
        path.append(step)
    return references[path[0]], [centroids[step - len(references)] for step in path[1:]]
