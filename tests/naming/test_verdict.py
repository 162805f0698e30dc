"""The live verdict is the harmonic solution on the graph around a face."""

import numpy as np
import pytest

from app.faces.odds import NAMED
from app.learn import regularized_harmonic
from app.naming.verdict import _harmonic
from app.people.enrolment import Enroller
from tests.cast import NETWORK, Household, face


def test_with_nothing_learned_the_scores_are_those_of_the_published_formula_on_the_likeness():
    view = face(1, 0.83)
    weights = np.zeros((3, 3))
    weights[2, :2] = weights[:2, 2] = np.exp(NETWORK.odds([view], [face(1), face(2)])[0] - NAMED)
    expected = regularized_harmonic(weights, [1, 2, None], gamma=1)[2]
    assert 0.2 < expected[0] < 0.9
    assert list(Household().gallery.learner.judge(view).scores.values()) == pytest.approx(expected, rel=1e-3)


def test_groups_that_may_well_be_somebody_are_centroids_of_the_quantized_solution():
    rng = np.random.default_rng(0)
    to_people, to_groups, multiplicities = rng.uniform(0, 2, (3, 2)), rng.normal(size=2), np.array([3, 5])
    weights = np.zeros((5, 5))  # two people, the face and two groups
    weights[2:, :2], weights[3:, 2] = np.exp(to_people), np.exp(to_groups)
    labels, v = [0, 1, None, None, None], [1, 1, 1, *multiplicities]
    expected = regularized_harmonic(weights + weights.T, labels, gamma=1, multiplicities=v)[2]
    assert _harmonic(to_people, to_groups, multiplicities) == pytest.approx(expected)


def test_a_stranger_who_has_been_seen_before_keeps_her_luckiest_view_from_the_name():
    home, lucky = Household(), face(1, 0.82, towards=5)
    assert home.glance(lucky) == "Ann"
    for distance in 1.0, 1.05, 1.02:
        assert home.visit(face(1, distance, towards=5)) == [None]
    assert home.glance(lucky) is None
    assert home.glance(face(1, 0.82, towards=6)) == "Ann"


def test_a_faint_likeness_is_suggested_in_a_household_and_not_in_a_crowd():
    home, faint = Household(), face(1, 0.915)
    assert home.gallery.learner.judge(faint).suggestion == 1
    for person in range(100, 160):
        Enroller(home.store).enrol(f"Person {person}", face(person))
    home.gallery.sync()
    assert home.gallery.learner.judge(faint).suggestion is None
