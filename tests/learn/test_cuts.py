from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.learn import mincut, similarity_graph
from tests.learn.examples import moons, path


def cost(weights, labels):
    return weights[np.not_equal.outer(labels, labels)].sum()


@given(seed=st.integers(0, 1000), decades=st.sampled_from([1, 10, 100]))
def test_no_labelling_is_cheaper(seed, decades):
    weights = np.triu(10 ** np.random.default_rng(seed).uniform(-decades, 0, (10, 10)), 1)
    weights[np.random.default_rng(seed + 1).random((10, 10)) < 0.6] *= 1e-30
    weights += weights.T
    found = mincut(weights, [1, 0, 1] + [None] * 7)
    cheapest = min(cost(weights, (1, 0, 1, *rest)) for rest in product([0, 1], repeat=7))
    assert found[:3] == [1, 0, 1]
    assert cost(weights, found) == pytest.approx(cheapest, rel=1e-11, abs=0)


def test_tiny_weights_beside_large_ones_still_decide():
    assert mincut(path(1, 2e-80, 1, 1e-80, 1), ["a", None, None, None, None, "b"]) == list("aaaabb")


def test_a_part_with_no_label_is_unknown():
    assert mincut(path(1, 0, 1, 0, 1), ["a", None, None, None, None, "b"]) == ["a", "a", None, None, "b", "b"]


def test_a_tie_is_cut_nearest_the_first_class():
    assert mincut(path(1, 1, 1), ["b", None, None, "a"]) == list("bbba")


def test_it_parts_two_moons():
    points, truth, labels = moons()
    assert mincut(similarity_graph(points, 0.15), labels) == list(truth)
