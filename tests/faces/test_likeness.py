"""What holds for the shipped likeness of every network."""

import numpy as np
import pytest

from app.faces.likeness import TRACK_WEIGHT, as_tracks, compare, compare_pairs, sums, unit
from app.faces.networks import BY_NAME
from app.faces.odds import NAMED, SURE, UNLIKE


@pytest.fixture(params=BY_NAME)
def likeness(request):
    return BY_NAME[request.param].likeness


def pools(likeness, count, quality=1.0, turn=0.0):
    embeddings = likeness.mean + 0.5 * unit(np.random.default_rng(0).normal(size=(count, len(likeness.mean))))
    return likeness.pools(embeddings, np.full(count, turn), np.full(count, quality))


def test_the_odds_are_the_documented_formula(likeness):
    sets = sums(np.arange(12) % 3, pools(likeness, 12, quality=0.7, turn=0.4))
    (a, b, _), (of_a, of_b, _) = likeness.traits(sets)
    gains, offsets = np.exp((of_a + of_b) @ likeness.gain), (of_a + of_b) @ likeness.offset
    expected = gains * (a @ b) - offsets - likeness.shared**2 @ [0.3**2, 0.4**2]
    signatures = likeness.signatures(sets)
    assert compare(signatures, signatures)[[0, 1], [1, 0]] == pytest.approx([expected] * 2, abs=1e-3)
    assert compare_pairs(signatures[:1], signatures[1:2]) == pytest.approx([expected], abs=1e-3)


def test_a_face_is_itself_and_unlike_others(likeness):
    odds = compare(*[likeness.signatures(pools(likeness, 20))] * 2)
    assert np.diag(odds).min() > SURE
    assert np.median(odds) < UNLIKE + 1


@pytest.mark.parametrize("flaw", [{"quality": 0.1}, {"quality": 0.5}, {"turn": 1.0}])
def test_no_flaw_names_a_face_that_is_unlikely_when_clean(likeness, flaw):
    flawed, clean = (likeness.signatures(pools(likeness, 200, **each)) for each in (flaw, {}))
    unlikely = compare(clean, clean) < 0
    assert max(compare(flawed, clean)[unlikely].max(), compare(flawed, flawed)[unlikely].max()) < NAMED


def test_a_long_track_counts_for_a_few_photos(likeness):
    short, long = as_tracks(pools(likeness, 1) * [[2], [1000]])
    assert (short[-1], long[-1]) == pytest.approx((2, TRACK_WEIGHT))
