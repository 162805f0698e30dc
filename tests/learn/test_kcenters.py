import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from app.learn import online_ssl_update_centroids


def test_points_are_appended_while_there_is_room():
    centroids, counts, index = online_ssl_update_centroids([1, 2], [], [], set(), k=2)
    assert (centroids.tolist(), counts.tolist(), index) == ([[1, 2]], [1], 0)
    centroids, counts, index = online_ssl_update_centroids([1, 2], centroids, counts, {0}, k=2)
    assert (centroids.tolist(), counts.tolist(), index) == ([[1, 2], [1, 2]], [1, 1], 1)


@pytest.mark.parametrize(
    ("counts", "taboo", "expected"),
    [
        pytest.param([1, 5, 2], set(), ([9.5, 1, 3], [1, 6, 2], 0), id="the heavier stays"),
        pytest.param([4, 4, 2], set(), ([0, 9.5, 3], [8, 1, 2], 1), id="in a tie the lower index stays"),
        pytest.param([5, 1, 2], {1}, ([9.5, 1, 3], [1, 6, 2], 0), id="the taboo one stays though lighter"),
        pytest.param([1, 1, 7], {0, 1}, ([0, 1, 9.5], [1, 8, 1], 2), id="two taboo ones are no pair"),
    ],
)
def test_the_closest_pair_merges_and_the_point_takes_the_free_slot(counts, taboo, expected):
    centroids, counts, index = online_ssl_update_centroids([9.5], [[0], [1], [3]], counts, taboo, k=3)
    assert (centroids[:, 0].tolist(), counts.tolist(), index) == expected


def test_the_arguments_are_left_as_they_were():
    centroids, counts, taboo = np.array([[0.0], [1.0]]), np.array([1, 2]), {0}
    online_ssl_update_centroids(np.array([5.0]), centroids, counts, taboo, k=2)
    assert (centroids.tolist(), counts.tolist(), taboo) == ([[0], [1]], [1, 2], {0})


@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5), st.booleans()), max_size=60), st.integers(2, 8))
def test_size_stays_bounded_and_no_reference_or_count_is_lost(stream, k):
    centroids, counts, references = [], [], {}
    for seen, (*point, labelled) in enumerate(stream, start=1):
        centroids, counts, index = online_ssl_update_centroids(point, centroids, counts, set(references), k)
        assert (len(centroids), counts.sum()) == (min(seen, k), seen)
        assert (centroids[index].tolist(), counts[index]) == (point, 1)
        assert index not in references
        for slot, reference in references.items():
            assert_array_equal(centroids[slot], reference)
        if labelled and len(references) < k - 1:
            references[index] = point
