import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import LinearConstraint, minimize
from scipy.sparse.csgraph import laplacian
from sklearn.kernel_ridge import KernelRidge
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from app.learn import LapRLS, LapSVM, MaxMarginGraphCuts, TransductiveSVM
from tests.learn.examples import exact_harmonic, first_labels, moons

POINTS, TRUTH, LABELS = moons()
NEW_POINTS, NEW_TRUTH, _ = moons(seed=1)
SIGNS = 2 * TRUTH - 1
TEN_LABELS = [*TRUTH[:10]] + [None] * 190
SETTINGS = {"sigma": 0.5, "ridge": 0.25}
RBF = {"kernel": "rbf", "gamma": 2.0}  # 1 / 2σ²
C = 2.0  # 1 / (2 ridge)
KERNEL = rbf_kernel(POINTS[:16], gamma=2.0)


def test_laprls_without_the_graph_is_kernel_ridge():
    ours = LapRLS(**SETTINGS, graph_weight=0).fit(POINTS, TEN_LABELS)
    theirs = KernelRidge(**RBF, alpha=0.25).fit(POINTS[:10], SIGNS[:10])
    assert_allclose(ours.decision_function(NEW_POINTS), theirs.predict(NEW_POINTS), atol=1e-10)


@pytest.mark.parametrize(
    "ours",
    [
        LapSVM(**SETTINGS, graph_weight=0),
        TransductiveSVM(**SETTINGS, unlabelled_weight=0),
        MaxMarginGraphCuts(**SETTINGS, min_score=1),
    ],
)
def test_an_svm_that_ignores_the_unlabelled_points_is_svc(ours):
    expected = SVC(**RBF, C=C).fit(POINTS[:10], SIGNS[:10]).decision_function(NEW_POINTS)
    assert_allclose(ours.fit(POINTS, TEN_LABELS).decision_function(NEW_POINTS), expected, atol=1e-3)


def test_laprls_is_the_closed_form_of_its_paper():
    labelled = np.diag(np.arange(16) < 10)
    alpha = np.linalg.solve((labelled + 0.3 * laplacian(KERNEL)) @ KERNEL + 0.25 * np.eye(16), labelled @ SIGNS[:16])
    ours = LapRLS(**SETTINGS, graph_weight=0.3).fit(POINTS[:16], TEN_LABELS[:16])
    assert_allclose(ours.decision_function(NEW_POINTS), rbf_kernel(NEW_POINTS, POINTS[:16], gamma=2.0) @ alpha)


def test_lapsvm_minimises_its_objective():
    # The unknowns are the 16 values of f without its bias, the bias, and a hinge loss for each of the 10 labels.
    penalty = 0.25 * np.linalg.inv(KERNEL) + 0.3 * laplacian(KERNEL)
    margins = np.column_stack([np.eye(10, 16) * SIGNS[:10, None], SIGNS[:10], np.eye(10)])
    best = minimize(
        lambda z: z[17:].sum() + z[:16] @ penalty @ z[:16],
        np.ones(27),
        bounds=[(None, None)] * 17 + [(0, None)] * 10,
        constraints=LinearConstraint(margins, lb=1),
        tol=1e-10,
    ).x
    ours = LapSVM(**SETTINGS, graph_weight=0.3).fit(POINTS[:16], TEN_LABELS[:16])
    assert_allclose(ours.decision_function(POINTS[:16]), best[:16] + best[16], atol=0.01)


def test_graph_cuts_are_svc_on_the_confident_harmonic_signs():
    harmonic = exact_harmonic(KERNEL, LABELS[:16], gamma=0.2) @ [-1, 1]
    sure = np.abs(harmonic) >= 0.1
    assert 2 < sure.sum() < 16
    expected = SVC(**RBF, C=C).fit(POINTS[:16][sure], np.sign(harmonic[sure])).decision_function(NEW_POINTS)
    ours = MaxMarginGraphCuts(**SETTINGS, gamma=0.2, min_score=0.1).fit(POINTS[:16], LABELS[:16])
    assert_allclose(ours.decision_function(NEW_POINTS), expected, atol=1e-3)


@pytest.mark.parametrize("method", [LapRLS, LapSVM, MaxMarginGraphCuts])
def test_the_graph_parts_two_moons_from_one_label_each(method):
    ours = method(sigma=0.15, neighbours=7)
    assert_array_equal(ours.fit(POINTS, LABELS).predict(NEW_POINTS), NEW_TRUTH)
    given = [label is not None for label in LABELS]
    assert np.mean(ours.fit(POINTS[given], TRUTH[given]).predict(NEW_POINTS) == NEW_TRUTH) < 0.85


@pytest.mark.parametrize("on_the_left", [50, 60])
def test_the_transductive_svm_moves_its_boundary_into_the_gap(on_the_left):
    # The labels are at -1 and 9, so the plain SVM cuts at 4, through the right-hand cluster.
    line = np.concatenate([np.linspace(-1, -5, on_the_left), np.linspace(9, 2, 100 - on_the_left)])[:, None]
    truth = (line[:, 0] > 0).astype(int)
    labels = first_labels(truth, 1)
    assert TransductiveSVM(sigma=5, unlabelled_weight=0).fit(line, labels).predict([[3.9], [4.1]]) == [0, 1]
    assert TransductiveSVM(sigma=5).fit(line, labels).predict([[0], [1], [3.9]]) == [0, 1, 1]


@pytest.mark.parametrize("method", [LapRLS, LapSVM, MaxMarginGraphCuts, TransductiveSVM])
def test_islands_with_no_label_are_unknown_and_duplicates_do_no_harm(method):
    points = [[0], [0], [0.5], [5], [5], [5.5], [100], [100.5]]
    fitted = method(sigma=1).fit(points, ["b", None, None, "a", None, None, None, None])
    assert fitted.predict([*points, [-100]]) == [*"bbbaaa", None, None, None]
    assert fitted.predict([]) == []
