"""What holds for the library as a whole: its refusals, its imports and its manual."""

import doctest
import subprocess
import sys

import numpy as np
import pytest

from app import learn
from tests.material import ROOT

MANUAL = ROOT / "docs" / "methods.md"
POINTS, WEIGHTS, LABELS = [[0.0], [1.0], [2.0]], np.ones((3, 3)), ["a", None, "b"]
GRAPH = {"weights": WEIGHTS, "labels": LABELS}
CENTROIDS = {"centroids": POINTS, "multiplicities": [1, 1, 1]}
ONLINE = {"sigma": 1, "gamma": 0, "epsilon": 0}
BATCH = {"sigma": 1, "ridge": 1}

GOOD_CALLS = {
    learn.similarity_graph: {"points": POINTS, "sigma": 1, "epsilon": 0, "neighbours": 1},
    learn.hard_harmonic: GRAPH | {"multiplicities": None},
    learn.regularized_harmonic: GRAPH | {"gamma": 1},
    learn.soft_harmonic: GRAPH | {"gamma": 1, "labelled_cost": 1, "unlabelled_cost": 1, "multiplicities": None},
    learn.mincut: GRAPH,
    learn.best_labels: {"scores": [[1, 0]], "labels": LABELS, "min_score": 0},
    learn.online_ssl_compute_solution: CENTROIDS | {"labels": LABELS, "sigma": 1, "gamma": 0},
    learn.online_ssl_update_centroids: CENTROIDS | {"x": [1], "taboo": {0}, "k": 3},
    learn.NaiveOnline: ONLINE,
    learn.IncrementalKCenters: ONLINE | {"k": 3},
    learn.DoublingKCenters: ONLINE | {"k": 3, "growth": 2},
    learn.LapRLS: BATCH | {"graph_weight": 1, "neighbours": 1},
    learn.LapSVM: BATCH | {"graph_weight": 1, "neighbours": 1},
    learn.MaxMarginGraphCuts: BATCH | {"gamma": 1, "min_score": 0.1, "neighbours": 1},
    learn.TransductiveSVM: BATCH | {"unlabelled_weight": 1},
    learn.LapRLS(sigma=1).fit: {"points": POINTS, "labels": LABELS},
    learn.LapRLS(sigma=1).fit(POINTS, LABELS).predict: {"points": POINTS},
}
BAD_NUMBERS = [-1, np.nan, np.inf, "1", None]
BAD_POINTS = [[0, 1, 2], [[0], [np.nan], [2]], [[0], [1, 1], [2]], [["a"], ["b"], ["c"]], None]
BAD_VALUES = {
    "points": BAD_POINTS,
    "centroids": BAD_POINTS,
    "scores": [[[1, 0, 0]], [[np.nan, 0]]],
    "x": [[], [[1]], [np.inf], 1],
    "weights": [np.ones((3, 2)), -WEIGHTS, np.triu(WEIGHTS), WEIGHTS * np.nan],
    "labels": [[None] * 3, [], ["a", 1, None], [0.0, np.nan, 1.0], [[0], [1], [0]], None],
    "multiplicities": [[1, 1], [1, 0, 1], [1, 1.5, 1], [1, np.nan, 1]],
    "taboo": [{3}, {-1}, {0, 1, 2}, [True, False, False], None],
    "k": [0, 2.5, None],
    "neighbours": [0, 2.5],
    "growth": [1, *BAD_NUMBERS],
    **{name: [0, *BAD_NUMBERS] for name in ("sigma", "ridge", "labelled_cost")},
    **{name: [2, *BAD_NUMBERS] for name in ("epsilon", "min_score")},
}


@pytest.mark.parametrize("call", GOOD_CALLS, ids=lambda call: call.__name__)
def test_a_bad_argument_is_refused_by_name(call):
    good = GOOD_CALLS[call]
    call(**good)
    for name in good:
        for bad in BAD_VALUES.get(name, BAD_NUMBERS):
            with pytest.raises(ValueError, match=rf"\b{name}\b"):
                call(**good | {name: bad})


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: learn.mincut(WEIGHTS, ["a", "b", "c"]), "exactly two classes"),
        (lambda: learn.LapSVM(sigma=1).fit(POINTS, ["a", None, None]), "exactly two classes"),
        (lambda: learn.hard_harmonic(WEIGHTS, ["a", "b"]), "each of the 3 points, not 2"),
        (lambda: learn.LapSVM(sigma=1).predict(POINTS), "call fit first"),
        (lambda: learn.LapRLS(sigma=1).fit(POINTS, LABELS).predict([[1, 2]]), r"\(points, 1\), not \(1, 2\)"),
        (lambda: learn.online_ssl_update_centroids([1], POINTS, [1, 1, 1], set(), 2), "k must be at least"),
    ],
)
def test_arguments_that_do_not_fit_together_are_refused(call, cause):
    with pytest.raises(ValueError, match=cause):
        call()


def test_importing_the_library_loads_nothing_heavy():
    program = "import sys, app.learn; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True).split()
    assert "app.learn.inductive" in loaded
    assert not {"cv2", "dlib", "onnxruntime", "sklearn", "scipy.spatial", "scipy.optimize"} & set(loaded)


def test_only_the_svm_methods_need_scikit_learn(monkeypatch):
    monkeypatch.setitem(sys.modules, "sklearn.svm", None)
    assert learn.LapRLS(sigma=1).fit(POINTS, LABELS).predict([[0]]) == ["a"]
    with pytest.raises(ImportError, match="pip install scikit-learn"):
        learn.LapSVM(sigma=1).fit(POINTS, LABELS)


def test_the_examples_in_the_manual_give_what_they_show():
    failed, attempted = doctest.testfile(str(MANUAL), module_relative=False, encoding="utf-8")
    assert attempted
    assert not failed


@pytest.mark.parametrize("name", learn.__all__)
def test_the_manual_shows_every_public_name_in_use(name):
    assert f"learn.{name}(" in MANUAL.read_text(encoding="utf-8")
