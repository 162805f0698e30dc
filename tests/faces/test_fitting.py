"""The script that fits a network, on made-up embeddings, and what SFace's fit does for real faces."""

import importlib
from dataclasses import replace

import numpy as np
import pytest

from app.faces.networks import SFACE
from app.faces.view import USABLE
from app.media.files.photos import read_photo
from tests.material import COLLINS, HOPPER, ROOT


@pytest.fixture
def fit(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts" / "benchmarks")
    return importlib.import_module("fit_network")


def test_a_background_damps_what_disguises_change_and_spreads_a_crowded_group(fit):
    rng = np.random.default_rng(0)
    plain = rng.normal(size=(2000, 128))
    plain[:400] = 0.6 * plain[:400] + rng.normal(size=128)
    shifts = rng.normal(size=(500, 128)) * np.r_[10, np.ones(127)]

    background = fit.fit_background(plain, shifts)

    assert background.damping[0, 0] < 0.3 * background.damping[1, 1]
    _, scales = background.place(plain)
    assert np.median(scales[:400]) < 0.8 * np.median(scales[400:])


def test_distances_keep_their_rate_of_false_matches_on_another_ruler(fit):
    old = np.array([1.0, 1.1, 1.2, 1.25, 1.3, 1.4])
    tuned = replace(SFACE.distances, first_sight=1.1, clear_lead=0.05, jumps=(1.3, 0.5))
    carried = fit.carry_over(tuned, old, 2 * old - 1.4)
    assert (carried.first_sight, carried.clear_lead, carried.jumps) == (0.8, 0.1, (1.2, 0.3))
    assert carried.graph.width == pytest.approx(2 * tuned.graph.width, abs=1e-3)


def test_a_mask_costs_no_name_and_sunglasses_are_noticed(fit, yunet_reader):
    photos, rng = [read_photo(COLLINS), read_photo(HOPPER)], np.random.default_rng(0)
    faces = [yunet_reader.detector.detect(photo)[0] for photo in photos]

    def views(draw):
        drawn = (draw(photo, face.landmarks, rng) for photo, face in zip(photos, faces, strict=True))
        return [yunet_reader.read(photo, yunet_reader.detector.detect(photo)[:1])[0] for photo in drawn]

    bare, masked, shaded = map(views, (lambda photo, *_: photo, fit.disguises.with_mask, fit.disguises.with_sunglasses))
    assert min(view.quality for view in masked) > USABLE
    assert ((SFACE.between(bare, masked) < SFACE.distances.likely_same) == np.eye(2)).all()
    shades = [SFACE.background.shaded(SFACE.points(each).vectors) for each in (bare, shaded)]
    assert shades[0].max() < 0.2 < shades[1].min()
