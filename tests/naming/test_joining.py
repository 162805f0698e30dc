"""Joining sightings into people, against a plain one-pair-at-a-time version of the same rule."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from app.faces.likeness import compare
from app.faces.odds import LIKELY, NAMED
from app.naming.joining import join
from app.naming.labels import NOBODY, Labels
from app.store.people import Example
from tests.cast import NETWORK, face

ANN, BOB = Example(1, 1, False, face(1)), Example(2, 2, False, face(2))


def joined(views, examples=(ANN, BOB), said=None, beside=()):
    labels, pairs = Labels(NETWORK, list(examples)), np.array(beside, int).reshape(-1, 2)
    return join(labels, NETWORK.pools(views), said or [()] * len(views), LIKELY, beside=pairs)


def partition(numbers):
    return {frozenset(np.flatnonzero(numbers == number).tolist()) for number in numbers}


def one_pair_at_a_time(views):
    pools, sets = NETWORK.pools(views), [[row] for row in range(len(views))]
    while len(sets) > 1:
        signatures = NETWORK.likeness.signatures(np.array([pools[rows].sum(axis=0) for rows in sets]))
        odds = compare(signatures, signatures)
        a, b = max(combinations(range(len(sets)), 2), key=odds.__getitem__)
        if odds[a, b] < NAMED / 2:
            break
        sets[a] += sets.pop(b)
    return set(map(frozenset, sets))


@pytest.mark.parametrize("seed", range(5))
def test_rounds_find_the_groups_that_one_pair_at_a_time_does(seed):
    rng = np.random.default_rng(seed)
    views = [face(rng.integers(10, 18), rng.uniform(0.3, 0.62), towards) for towards in range(60)]
    expected = one_pair_at_a_time(views)
    assert 6 <= len(expected) <= 12
    assert partition(joined(views, []).of) == expected


def test_identical_sightings_end_in_one_group():
    assert len(set(joined([face(7)] * 50).of)) == 1


def sister(distance, towards):
    """About halfway between Ann and a stranger, so that some of her photos are like Ann's."""
    own = face(9, distance, towards)
    return replace(own, embedding=own.embedding + 0.3 * face(1).embedding)


def test_a_sister_s_other_photos_keep_her_luckiest_one_from_the_name():
    lucky = replace(lucky := sister(0.4, 0), embedding=lucky.embedding + 0.17 * face(1).embedding)
    assert joined([lucky]).people.tolist() == [1]
    sets = joined([lucky, *(sister(0.4, towards) for towards in range(1, 6))])
    assert (set(sets.people), len(set(sets.of))) == ({NOBODY}, 1)


def test_photos_that_are_each_too_unlike_are_named_through_the_rest_of_the_person():
    far = face(1, 0.93, towards=1)
    assert joined([far]).people.tolist() == [NOBODY]
    assert joined([far, face(1, 0.6, towards=1), face(1, 0.75, towards=1)]).people.tolist() == [1] * 3


def test_two_faces_in_one_picture_are_neither_one_person_nor_one_group():
    views = [face(1, 0.7, 1), face(1, 0.5, 2), face(7, 0.5, 1), face(7, 0.5, 2)]
    assert joined(views).people.tolist() == [1, 1, NOBODY, NOBODY]
    sets = joined(views, beside=[(0, 1), (2, 3)])
    assert (sets.people.tolist(), len(set(sets.of))) == ([NOBODY, 1, NOBODY, NOBODY], 4)


def test_a_reflection_is_not_another_person():
    assert joined([face(1, 0.5), face(1, 0.52)], beside=[(0, 1)]).people.tolist() == [1, 1]


def test_a_face_between_two_people_gets_neither_name():
    between = replace(ANN.view, embedding=ANN.view.embedding + BOB.view.embedding)
    assert joined([between], [ANN]).people.tolist() == [1]
    sets = joined([between])
    assert (sets.people.tolist(), sets.likeliest()[0] in (1, 2)) == ([NOBODY], True)


def test_the_user_s_word_holds_whatever_the_likeness():
    yes, no = Example(3, 1, False, replace(face(8), track=8)), Example(4, 1, True, replace(face(1, 0.1), track=9))
    sets = joined([face(2, 0.1), face(1, 0.1)], [ANN, BOB, yes, no], said=[[yes], [no]])
    assert sets.people.tolist() == [1, NOBODY]


@pytest.mark.parametrize("seed", range(5))
def test_another_reference_takes_no_name_from_a_face_that_a_photo_surely_matches(seed):
    rng = np.random.default_rng(seed)
    views = [face(1, rng.uniform(0.3, 0.7), towards) for towards in range(12)]
    poor = Example(3, 1, False, face(1, rng.uniform(0.8, 1.05), 99, quality=0.4))
    assert set(joined(views, [ANN, BOB, poor]).people) == {1}


def test_a_named_face_that_shows_nothing_names_no_other():
    blank = replace(face(8, quality=0.0), track=8)
    drawn = Example(3, 3, False, blank)
    assert joined([blank, face(8, 0.2)], [ANN, drawn], said=[[drawn], []]).people.tolist() == [3, NOBODY]
