"""The default learner on plain vectors, against a dense solve of the graph that docs/algorithm.md describes."""

import math
from itertools import combinations

import numpy as np
import pytest

from app.learn.live.examples import NOBODY, Examples
from app.learn.live.graph import GraphLearner
from app.learn.live.learner import Samples, Settings
from app.learn.live.points import Points
from app.learn.live.reaches import Reaches

REACHES = Reaches(
    reference=1.0,
    centroid=0.8,
    width=0.1,
    track=1.5,
    track_width=0.2,
    slack=0.4,
    shrink=0.15,
    many_references=0.05,
    strangers=3.0,
    presumed=0.05,
    plausible=1.6,
    flawed=0.5,
    veto=0.8,
    merge=0.5,
    strictness=0.4,
)
REFERENCES, PEOPLE = np.array([[0, 0, 0], [0.6, 0, 0], [3, 0, 0], [0, 3, 0]], np.float32), [1, 1, 2, 3]


def samples(vectors, *tracks):
    return Samples(Points.euclidean(np.array(vectors, np.float32).reshape(-1, 3)), np.array(tracks, int))


def started(**settings):
    learner, nothing = GraphLearner(Settings(**settings), 3, REACHES), samples([])
    references = Examples(Points.euclidean(REFERENCES), np.array(PEOPLE), np.full(len(PEOPLE), NOBODY))
    learner.set_examples(references, Examples(nothing.points, nothing.tracks, nothing.tracks))
    return learner


def walks(seed, count):
    """(track, vector): short random walks, which start near a reference."""
    random = np.random.default_rng(seed)
    for step in range(count):
        if step % 5 == 0:
            at = random.choice(REFERENCES) + random.normal(0, 0.6, 3)
        at = at + random.normal(0, 0.3, 3)
        yield step // 5 + 1, at


def weight(distance, reach, width=REACHES.width, strongest=1e4):
    full = min(math.exp((reach - distance) / width), strongest)
    return full if full >= 0.01 else 0


def shrunk(nearest, reach):
    return min(reach, max(reach - REACHES.shrink, nearest + REACHES.slack))


def dense_scores(learner, vector, track):
    """One edge at a time, and then the textbook's formula on the whole graph, with the new point as its last node."""
    centroids = learner.centroids
    vectors, tracks = [*centroids.points.vectors, vector], [*centroids.nodes["track"], track]
    v, new = [*np.minimum(centroids.nodes["multiplicity"], 3), 1], len(centroids)
    nodes, weights = range(new + 1), np.zeros((new + 1, new + 1))

    def apart(a, b):
        return math.dist(vectors[a], vectors[b])

    def resemblance(a):
        distances = np.linalg.norm(REFERENCES - vectors[a], axis=1)
        others = [distances[np.equal(PEOPLE, p)].mean() for p in set(PEOPLE) - {PEOPLE[distances.argmin()]}]
        return max(0, (sum(REACHES.strangers - np.array(others)) + 1.5 * REACHES.presumed) / (len(others) + 1.5))

    alike = [resemblance(a) for a in nodes]
    nearest = [sorted((apart(a, b), b) for b in range(new) if tracks[a] != tracks[b])[:3] for a in nodes]
    nearest = [sorted((distance + max(alike[a], alike[b]), b) for distance, b in nearest[a]) for a in nodes]
    reach = [shrunk(own[0][0] if own else math.inf, REACHES.centroid) for own in nearest]
    for a in nodes:
        for distance, b in nearest[a]:
            weights[a, b] = weights[b, a] = v[a] * v[b] * weight(distance, min(reach[a], reach[b]))
    weights[:new, :new] += centroids.link_weights
    if (last := centroids.latest(track)) is not None:
        weights[[new, last], [last, new]] += weight(apart(new, last), REACHES.track, REACHES.track_width, 1e3)

    def to_person(a, person):
        theirs = [
            math.dist(vectors[a], each) for each, whose in zip(REFERENCES, PEOPLE, strict=True) if whose == person
        ]
        return min(theirs) + alike[a] + REACHES.many_references * math.log(len(theirs))

    matches = [(a, p, d) for a in nodes for d, p in sorted((to_person(a, p), p) for p in set(PEOPLE))[:2]]
    pulls = np.zeros((new + 1, max(PEOPLE) + 1))
    for a, person, distance in matches:
        closest = min(d for _, p, d in matches if p == person)
        pulls[a, person] = v[a] * weight(distance, shrunk(closest, REACHES.reference))
    laplacian = np.diag(weights.sum(axis=1) + pulls.sum(axis=1)) - weights
    to_anybody = [min(to_person(a, person) for person in PEOPLE) for a in nodes]
    sinks = [v[a] * (1 + weight(REACHES.plausible, to_anybody[a], strongest=1e3)) for a in nodes]
    return np.linalg.solve(laplacian + learner.settings["gamma"] * np.diag(sinks), pulls)[new]


@pytest.mark.parametrize(("seed", "centroids", "gamma"), [(0, 400, 1), (1, 12, 1), (2, 25, 0.2)])
def test_each_step_gives_the_dense_solution(seed, centroids, gamma):
    learner, between = started(centroids=centroids, gamma=gamma), 0
    for node, (track, vector) in enumerate(walks(seed, 60)):
        expected = dense_scores(learner, vector, track)
        (verdict,) = learner.step(samples(vector, track), [node])
        assert [verdict.scores.get(person, 0) for person in range(4)] == pytest.approx(expected, abs=2e-3)
        between += 0.05 < expected.max() < 0.95
    assert between >= 5  # or the comparison would be of noughts and ones
    assert len(learner.centroids) == min(centroids, 60)


@pytest.mark.parametrize(("turn", "named"), [(0, False), (1, True)])
def test_a_chain_of_matches_names_no_clear_face_that_is_far_from_everybody(turn, named):
    learner = started()
    for node, x in enumerate(np.arange(-0.2, -2.05, -0.2)):
        sample = samples([x, 0, 0], 1)
        sample.points.turns[:] = turn
        (verdict,) = learner.step(sample, [node])
    assert (verdict.confidence > 0.5) == named


def test_scoring_changes_nothing():
    watched, asked = started(centroids=10), started(centroids=10)
    for node, (track, vector) in enumerate(walks(3, 40)):
        asked.score(samples(-vector, track))
        assert asked.step(samples(vector, track), [node]) == watched.step(samples(vector, track), [node])


def test_merging_keeps_count_of_every_point_and_moves_none():
    learner, vectors = started(centroids=4), np.random.default_rng(0).normal(0, 0.05, (30, 3)).astype(np.float32)
    for node, vector in enumerate(vectors):
        learner.step(samples(vector, node + 1), [node])
    assert learner.centroids.nodes["multiplicity"].sum() == 30
    np.testing.assert_array_equal(learner.centroids.points.vectors, vectors[learner.centroids.nodes["id"]])


def test_points_that_are_far_apart_are_forgotten_and_never_merged():
    learner = started(centroids=4)
    for node in range(10):
        learner.step(samples([10 + node, 0, 0], node + 1), [node])
    assert sorted(learner.centroids.nodes[["id", "multiplicity"]].tolist()) == [(6, 1), (7, 1), (8, 1), (9, 1)]


def test_a_restored_graph_scores_as_the_one_that_was_saved():
    learner, restored = started(centroids=15), started(centroids=15)
    for node, (track, vector) in enumerate(walks(4, 50)):
        learner.step(samples(vector, track), [node])
    restored.restore(learner.centroids.points, learner.centroids.nodes, learner.centroids.links())
    for (_, a), (_, b) in combinations(walks(5, 6), 2):
        before, after = (each.score(samples((a + b) / 2, NOBODY))[0].scores for each in (learner, restored))
        assert after == pytest.approx(before, abs=1e-5)
