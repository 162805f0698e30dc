import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from app.learn import (
    best_labels,
    hard_harmonic,
    online_ssl_compute_solution,
    regularized_harmonic,
    similarity_graph,
    soft_harmonic,
)
from app.learn.harmonic import solve_grounded
from tests.learn.examples import exact_harmonic, moons, path

POINTS = np.random.default_rng(0).normal(size=(9, 2))
WEIGHTS = similarity_graph(POINTS, 1.0)
LABELS = [2, None, 0, None, None, 1, None, 0, None]
COUNTS = np.array([2, 1, 3, 4, 1, 1, 5, 1, 2])


def test_scores_along_a_path_fall_like_voltage_along_resistors():
    scores = hard_harmonic(path(1, 1, 0.5), ["b", None, None, "a"])
    assert_allclose(scores, [[0, 1], [0.25, 0.75], [0.5, 0.5], [1, 0]])


@pytest.mark.parametrize("gamma", [0.0, 0.3])
def test_scores_match_the_laplace_learning_of_graphlearning(gamma):
    graphlearning = pytest.importorskip("graphlearning")
    weights = similarity_graph(np.random.default_rng(1).normal(size=(80, 3)), 1.0, neighbours=8)
    given_labels = np.array([0, 1, 2, 0, 1, 2])
    theirs = graphlearning.ssl.laplace(csr_matrix(weights), tau=gamma, tol=1e-12).fit(np.arange(6), given_labels)
    assert_allclose(regularized_harmonic(weights, [*given_labels] + [None] * 74, gamma), theirs, atol=1e-8)


@pytest.mark.parametrize("gamma", [0.0, 0.5])
def test_a_score_is_the_share_of_random_walks_that_end_at_the_class(gamma):
    random, sink = np.random.default_rng(0), len(LABELS)
    steps = np.column_stack([WEIGHTS, np.full(sink, gamma)]).cumsum(axis=1)
    ends = np.array([-1 if label is None else label for label in LABELS] + [3])
    at = np.repeat(np.arange(sink)[:, None], 20_000, axis=1)
    while (walking := ends[at] == -1).any():
        choices = steps[at[walking]]
        at[walking] = (choices < random.random((len(choices), 1)) * choices[:, -1:]).sum(axis=1)
    shares = (ends[at][..., None] == [0, 1, 2]).mean(axis=1)
    assert_allclose(regularized_harmonic(WEIGHTS, LABELS, gamma), shares, atol=0.015)


@given(seed=st.integers(0, 1000), sigma=st.sampled_from([1, 0.1, 0.05, 0.03]), gamma=st.sampled_from([0, 1e-30, 0.1]))
def test_a_narrow_kernel_gives_the_scores_of_exact_arithmetic(seed, sigma, gamma):
    weights = similarity_graph(np.random.default_rng(seed).random((9, 2)) * [1.5, 0.3], sigma)
    weights += path(*[1e-140] * 8)
    assert_allclose(regularized_harmonic(weights, LABELS, gamma), exact_harmonic(weights, LABELS, gamma), atol=1e-8)


def test_a_tight_cluster_shares_out_leaks_too_small_for_cholesky():
    scores = hard_harmonic(path(3e-100, 1, 1, 1e-100), ["a", None, None, None, "b"])
    assert_allclose(scores[1:4], [[0.75, 0.25]] * 3)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_solve_grounded_solves_its_system_and_leaves_its_arguments(dtype):
    arguments = [array.astype(dtype) for array in (WEIGHTS + np.eye(9), COUNTS / 10, np.abs(POINTS))]
    weights, leak, pull = (array.astype(float) for array in arguments)
    assert_allclose((np.diag(weights.sum(axis=1) + leak) - weights) @ solve_grounded(*arguments), pull)
    for argument, before in zip(arguments, (weights, leak, pull), strict=True):
        assert_array_equal(argument, before)


@pytest.mark.parametrize("solution", [hard_harmonic, soft_harmonic, lambda *given: regularized_harmonic(*given, 0.1)])
def test_parts_with_no_label_are_unknown(solution):
    points = [[100], [0], [100.3], [0.5], [-70], [100.9], [4], [4.5]]
    labels = [None, "a", None, None, None, None, "b", None]
    scores = solution(similarity_graph(points, 1), labels)
    assert best_labels(scores, labels) == [None, "a", None, "a", None, None, "b", "b"]


def test_only_the_sink_can_reject_an_outlier():
    arguments = [[0], [0.1], [8]], [1, 1, 1], ["a", None, None], 1.0
    assert_allclose(online_ssl_compute_solution(*arguments), [[1], [1], [1]])
    assert_allclose(online_ssl_compute_solution(*arguments, gamma=0.01), [[1], [0.99], [0]], atol=1e-3)


def test_duplicate_points_share_their_labels_evenly():
    scores = online_ssl_compute_solution([[1, 1]] * 4, [1, 1, 7, 1], ["a", "b", None, None], 0.5)
    assert_allclose(scores, [[1, 0], [0, 1], [0.5, 0.5], [0.5, 0.5]])


def test_graphs_with_nothing_to_solve():
    assert online_ssl_compute_solution([], [], [], 1.0).shape == (0, 0)
    assert_array_equal(online_ssl_compute_solution([[0], [1]], [1, 1], ["b", "a"], 1.0), [[0, 1], [1, 0]])


@pytest.mark.parametrize("gamma", [0.0, 0.2])
def test_the_quantized_solution_is_the_full_one_with_points_moved_onto_their_centroids(gamma):
    home = np.repeat(np.arange(9), COUNTS)
    moved, labels = similarity_graph(POINTS[home], 1.0), [LABELS[node] for node in home]
    full = exact_harmonic(moved, labels, gamma)
    assert_allclose(online_ssl_compute_solution(POINTS, COUNTS, LABELS, 1.0, gamma)[home], full)
    assert_allclose(regularized_harmonic(WEIGHTS, LABELS, gamma, multiplicities=COUNTS)[home], full)
    assert_allclose(
        soft_harmonic(WEIGHTS, LABELS, gamma, unlabelled_cost=0.1, multiplicities=COUNTS)[home],
        soft_harmonic(moved, labels, gamma, unlabelled_cost=0.1),
    )


def test_the_soft_solution_minimises_its_objective():
    target = np.array([label == 0 for label in LABELS])
    costs = np.array([0.2 if label is None else 3 for label in LABELS])

    def objective(f):
        return costs @ (f - target) ** 2 + np.sum(WEIGHTS * np.subtract.outer(f, f) ** 2) / 2 + 0.1 * f @ f

    scores = soft_harmonic(WEIGHTS, LABELS, 0.1, labelled_cost=3, unlabelled_cost=0.2)
    assert_allclose(scores[:, 0], minimize(objective, np.zeros(9)).x, atol=1e-5)


def test_the_soft_solution_outvotes_a_wrong_label_that_the_hard_one_spreads():
    points, truth, _ = moons()
    labels = [*truth[:20]] + [None] * 180
    labels[0] = 1 - truth[0]
    weights = similarity_graph(points, 0.15, neighbours=7)
    assert np.sum(best_labels(hard_harmonic(weights, labels), labels) != truth) > 3
    assert_array_equal(best_labels(soft_harmonic(weights, labels, labelled_cost=0.01), labels), truth)
