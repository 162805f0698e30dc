"""The script that fits a likeness, on made-up embeddings, and what SFace's fit does for real faces."""

import importlib

import numpy as np
import pytest
from scipy.special import expit

from app.faces.likeness import compare_pairs
from app.faces.networks import SFACE
from app.faces.odds import NAMED
from app.faces.view import USABLE
from app.media.files.photos import read_photo
from tests.material import COLLINS, HOPPER, ROOT


@pytest.fixture
def fit(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "scripts" / "benchmarks")
    script = importlib.import_module("fit_network")
    monkeypatch.setattr(script, "CENTRES", 8)
    monkeypatch.setattr(script, "DRAWS", 12)
    return script


def made_up(seed, families, members, photos):
    """Relatives share a third of their face, and one direction is nothing but noise."""
    labelled, rng = importlib.import_module("labelled_faces"), np.random.default_rng(seed)
    faces, embeddings = [], []
    for family in range(families):
        shared = rng.normal(size=24)
        for member in range(members):
            own = 0.7 * shared + rng.normal(size=24)
            for photo in range(photos):
                labels = f"F{family}" * (members > 1), f"{seed}/{family}/{member}", f"{seed}/{family}/{member}/{photo}"
                faces.append((*labels, photo % 2, 0, 1))
                embeddings.append(1 + own + rng.normal(size=24) * np.r_[6, np.ones(23)])
    return labelled.LabelledFaces(np.array(faces, labelled.FACE), np.array(embeddings))


def test_a_fit_shrinks_the_noise_and_gives_true_odds_for_other_families(fit):
    likeness = fit.fit(made_up(0, 40, 3, 10), made_up(1, 200, 1, 2))
    assert likeness.whitening[0, 0] < 0.4 * likeness.whitening[1, 1]

    pools, kinds = fit.draw_trials(likeness, made_up(2, 40, 3, 10), np.random.default_rng(0))
    said, weights = expit(compare_pairs(*map(likeness.signatures, pools))), fit.weights_of(kinds)
    for some in said < 0.1, (said > 0.1) & (said < 0.8), said > 0.8:
        expected, found = (np.average(each[some], weights=weights[some]) for each in (said, kinds == 0))
        assert found == pytest.approx(expected, abs=0.1)


def test_neither_a_mask_nor_sunglasses_cost_a_name_or_give_one(fit, yunet_reader):
    disguises, rng = importlib.import_module("disguises"), np.random.default_rng(0)
    photos = [read_photo(COLLINS), read_photo(HOPPER)]
    faces = [yunet_reader.detector.detect(photo)[0] for photo in photos]

    def views(draw):
        drawn = (draw(photo, face.landmarks, rng) for photo, face in zip(photos, faces, strict=True))
        return [yunet_reader.read(photo, yunet_reader.detector.detect(photo)[:1])[0] for photo in drawn]

    bare = views(lambda photo, *_: photo)
    for hidden in views(disguises.with_mask), views(disguises.with_sunglasses):
        assert min(view.quality for view in hidden) > USABLE
        for others in bare, hidden:
            assert ((SFACE.odds(others, hidden) >= NAMED) == np.eye(2)).all()
