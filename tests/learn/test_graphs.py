import numpy as np
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import kneighbors_graph

from app.learn import best_labels, similarity_graph

POINTS = np.random.default_rng(0).normal(size=(30, 3))
FULL = rbf_kernel(POINTS, gamma=1 / (2 * 0.8**2)) - np.eye(30)


def test_weights_are_gaussian_with_no_loops():
    assert_allclose(similarity_graph(POINTS, 0.8), FULL)


def test_epsilon_drops_the_light_edges():
    assert_allclose(similarity_graph(POINTS, 0.8, epsilon=0.1), FULL * (FULL >= 0.1))


def test_an_edge_stays_if_either_end_counts_the_other_a_neighbour():
    chosen = kneighbors_graph(POINTS, 4).toarray()
    assert_allclose(similarity_graph(POINTS, 0.8, neighbours=4), FULL * np.maximum(chosen, chosen.T))


def test_more_neighbours_than_points_keeps_every_edge():
    assert_allclose(similarity_graph(POINTS, 0.8, neighbours=99), FULL)


def test_points_far_from_the_origin_lose_no_precision():
    assert_array_equal(similarity_graph([[1e9], [1e9 + 1]], 1), similarity_graph([[0], [1]], 1))


def test_best_labels_follow_the_sorted_classes_and_leave_low_scores_unknown():
    scores, labels = [[0.7, 0.3], [0.0, 0.1], [0.0, 0.0]], ["bob", None, "ann"]
    assert best_labels(scores, labels) == ["ann", "bob", None]
    assert best_labels(scores, labels, min_score=0.5) == ["ann", None, None]
