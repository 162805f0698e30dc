import numpy as np
import pytest

from app.faces.geometry import Rect
from app.tracking.matching import best_pairs, shown, unrivalled


def test_the_best_pair_gives_way_if_two_others_are_better_together():
    assert best_pairs(np.array([[5, 4, -np.inf], [4, -1, -np.inf], [-2, -2, -2]])) == {0: 1, 1: 0}


def test_only_a_pair_with_no_rival_goes_without_an_embedding():
    needed = np.array([[-3, np.inf, 2], [4, -3, -1]])
    assert np.argwhere(unrivalled(needed)).tolist() == [[0, 0]]


def test_a_face_is_hidden_by_the_edge_and_by_a_nearer_head_but_not_by_a_farther_one():
    picture, near, far = Rect(0, 0, 640, 480), Rect(100, 100, 100, 100), Rect(185, 120, 50, 50)
    assert shown(near, [near, far], picture) == 1
    assert shown(far, [near, far], picture) == shown(Rect(615, 0, 50, 50), [], picture) == pytest.approx(0.25)
