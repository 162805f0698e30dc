"""Every method of app.learn behind one signature, for the scripts that set them side by side."""

from collections.abc import Callable
from functools import partial

import numpy as np

from app import learn
from app.learn.arrays import Floats, Integers

NEIGHBOURS = 7
GAMMA = 1e-3

Labels = list[int | None]


def labelled_first(points: Floats, truth: Integers, a_class: int, seed: int) -> tuple[Floats, Integers, Labels]:
    """The points and their classes in random order, but for `a_class` labelled points of each class at the front."""
    order = np.random.default_rng(seed).permutation(len(truth))
    given = np.concatenate([order[truth[order] == label][:a_class] for label in np.unique(truth)])
    order = np.concatenate([given, order[~np.isin(order, given)]])
    return points[order], truth[order], truth[given].tolist() + [None] * (len(truth) - len(given))


def every_method(points: Floats, labels: Labels, sigma: float, k: int) -> dict[str, Callable[[], Labels]]:
    """For each method a call that labels all (n, d) points. The online ones name each point as it arrives."""
    graph = partial(learn.similarity_graph, points, sigma, neighbours=NEIGHBOURS)

    def online(learner: learn.NaiveOnline | learn.IncrementalKCenters | learn.DoublingKCenters) -> Labels:
        named = []
        for point, label in zip(points, labels, strict=True):
            named.append(learner.predict_one(point) if label is None else label)
            learner.learn_one(point, label)
        return named

    def batch(classifier: learn.LapRLS | learn.LapSVM | learn.MaxMarginGraphCuts | learn.TransductiveSVM) -> Labels:
        return classifier.fit(points, labels).predict(points)

    return {
        "SVM on the labels alone": lambda: batch(learn.TransductiveSVM(sigma=sigma, unlabelled_weight=0)),
        "hard harmonic": lambda: learn.best_labels(learn.hard_harmonic(graph(), labels), labels),
        "regularized harmonic": lambda: learn.best_labels(learn.regularized_harmonic(graph(), labels, GAMMA), labels),
        "soft harmonic": lambda: learn.best_labels(learn.soft_harmonic(graph(), labels), labels),
        "MinCut": lambda: learn.mincut(graph(), labels),
        "online, naive": lambda: online(learn.NaiveOnline(sigma=sigma)),
        f"online, incremental, k = {k}": lambda: online(learn.IncrementalKCenters(k, sigma=sigma)),
        f"online, doubling, k = {k}": lambda: online(learn.DoublingKCenters(k, sigma=sigma, growth=1.5)),
        "LapRLS": lambda: batch(learn.LapRLS(sigma=sigma, neighbours=NEIGHBOURS)),
        "LapSVM": lambda: batch(learn.LapSVM(sigma=sigma, neighbours=NEIGHBOURS)),
        "max-margin graph cuts": lambda: batch(learn.MaxMarginGraphCuts(sigma=sigma, neighbours=NEIGHBOURS)),
        "transductive SVM": lambda: batch(learn.TransductiveSVM(sigma=sigma)),
    }
