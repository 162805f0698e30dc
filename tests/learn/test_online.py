from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_limits

from app.learn import DoublingKCenters, IncrementalKCenters, NaiveOnline, similarity_graph
from tests.learn.examples import exact_harmonic, moons

every_learner = pytest.mark.parametrize(
    "make", [NaiveOnline, partial(IncrementalKCenters, 80), partial(DoublingKCenters, 80, growth=1.5)]
)
streams = st.lists(st.tuples(st.integers(-50, 50), st.integers(-50, 50)), min_size=1, max_size=50)


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    """On a busy computer, BLAS's threads make many small solves far slower."""
    with threadpool_limits(1):
        yield


def taught(learner, points, labels):
    for point, label in zip(points, labels, strict=True):
        learner.learn_one(point, label)
    return learner


@every_learner
def test_with_room_for_every_point_the_scores_are_those_of_the_full_graph(make):
    points, labels = np.random.default_rng(0).normal(size=(8, 2)), [None, "b", None, "a", "c", None, None]
    scores = taught(make(sigma=1, gamma=0.1), points[:-1], labels).score_one(points[-1])
    assert list(scores) == ["a", "b", "c"]
    assert_allclose(list(scores.values()), exact_harmonic(similarity_graph(points, 1), [*labels, None], 0.1)[-1])


@every_learner
def test_two_moons_are_learned_from_one_label_each(make):
    points, _, labels = moons()
    learner = taught(make(sigma=0.1), points, labels)
    new_points, truth, _ = moons(seed=1)
    assert_array_equal([learner.predict_one(point) for point in new_points[:40]], truth[:40])


@every_learner
def test_predicting_changes_nothing(make):
    points, _, labels = moons()
    quiet, asked = make(sigma=0.1), make(sigma=0.1)
    for point, label in zip(points[:120], labels, strict=False):
        asked.predict_one(point + 1)
        for learner in (quiet, asked):
            learner.learn_one(point, label)
    assert_array_equal(asked.centroids, quiet.centroids)
    assert_array_equal(asked.multiplicities, quiet.multiplicities)


@every_learner
def test_a_point_with_no_path_to_a_label_is_unknown(make):
    learner = make(sigma=1, epsilon=0.01)
    assert learner.predict_one([0]) is None
    learner.learn_one([9])
    assert learner.predict_one([9]) is None
    learner.learn_one([0], 0)
    assert [learner.predict_one([x]) for x in (1, 9.5, 1000)] == [0, None, None]


@every_learner
def test_a_refused_point_leaves_the_learner_as_it_was(make):
    learner = taught(make(sigma=1), [[0, 0]], ["a"])
    for point, label, cause in [([1], None, "shape"), ([1, np.nan], None, "NaN"), ([1, 1], 7, "labels")]:
        with pytest.raises(ValueError, match=cause):
            learner.learn_one(point, label)
    assert (learner.centroids.tolist(), learner.labels) == ([[0, 0]], ["a"])


@every_learner
def test_a_learner_keeps_its_own_copy_of_a_point(make):
    point = np.zeros(2)
    learner = taught(make(sigma=1), [point], ["a"])
    point += 1
    learner.centroids[0] += 1
    assert learner.centroids.tolist() == [[0, 0]]


@given(stream=streams, k=st.integers(1, 6), growth=st.sampled_from([1.5, 2]), labelled=st.sets(st.integers(0, 20)))
def test_doubling_keeps_its_invariants(stream, k, growth, labelled):
    learner = DoublingKCenters(k, sigma=1, growth=growth)
    for step, point in enumerate(stream):
        learner.learn_one(point, step if step in labelled else None)
        centres, radius = learner.centroids, learner.radius
        free = np.array([label is None for label in learner.labels])
        spacing = cdist(centres, centres) + np.diag(np.full(len(centres), np.inf))
        references = {label: tuple(centres[node]) for node, label in enumerate(learner.labels) if label is not None}
        assert free.sum() <= k
        assert (spacing[free] >= radius).all()
        assert learner.multiplicities.sum() == step + 1
        assert references == {seen: stream[seen] for seen in labelled if seen <= step}
        # A label that comes late takes over the centres near it, which may add one radius.
        late_label = any(seen not in labelled for seen in range(max(references, default=0)))
        assert cdist(stream[: step + 1], centres).min(axis=1).max() <= radius * (growth / (growth - 1) + late_label)


def test_doubling_scores_a_point_as_the_centre_that_it_joins():
    learner = taught(DoublingKCenters(2, sigma=10), [[0], [10], [3], [3.1], [7]], ["a", "b", None, None, None])
    assert (learner.radius, learner.multiplicities.tolist()) == (pytest.approx(0.16), [1, 1, 2, 1])
    moved = similarity_graph([[0], [10], [3], [3], [7], [7]], 10)
    assert_allclose(list(learner.score_one([7.1]).values()), exact_harmonic(moved, ["a", "b"] + [None] * 4)[-1])
