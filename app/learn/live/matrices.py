"""The default learner's graph at one moment, as matrices, and what can be read off it."""

from dataclasses import dataclass

import numpy as np

from app.learn.arrays import Floats, Integers
from app.learn.graphs import reachable
from app.learn.harmonic import solve_grounded
from app.learn.live.examples import Matches


@dataclass(frozen=True)
class Matrices:
    weights: Floats  # (n, n) between unlabelled nodes
    sinks: Floats  # (n,) γV, and more for those that are far from everybody
    matches: Matches  # each node's nearest two references
    pulls: Floats  # (n, 2) its edges to them

    def around_last(self, count: int) -> Integers:
        """The nodes that are connected to the last `count`, in order. No other has any effect on them."""
        return np.flatnonzero(reachable(self.weights > 0, np.arange(len(self.sinks)) >= len(self.sinks) - count))

    def solve(self, nodes: Integers) -> tuple[Integers, Floats]:
        """The harmonic solution on whole components: the people who touch them, and the (nodes, people) scores."""
        pulls = self.pulls[nodes]
        rows, ranks = np.nonzero(pulls)
        pulling = self.matches.people[nodes[rows], ranks]
        people = np.flatnonzero(np.bincount(pulling))
        pull = np.zeros((len(nodes), len(people)))
        if not len(people):
            return people, pull
        pull[rows, people.searchsorted(pulling)] = pulls[rows, ranks]
        weights = self.weights.take(nodes, axis=0).take(nodes, axis=1)
        scores = solve_grounded(weights, pulls.sum(axis=1) + self.sinks[nodes], pull)
        for person, barred in self.matches.barred.items():
            scores[np.ix_(barred[nodes], people == person)] = 0
        return people, scores
