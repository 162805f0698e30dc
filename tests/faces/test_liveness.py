import pickle

import cv2
import numpy as np
import pytest

from app.faces.liveness import Liveness
from app.faces.minifasnet import both_as_onnx
from app.faces.model_files import LIVENESS_FILES, ModelFinder
from app.faces.onnx_model import OnnxModel
from app.faces.photo_search import find_faces
from app.faces.torch_file import read_tensors
from tests.material import found, shared
from tests.stage import at_night


def test_the_wiring_gives_what_the_makers_code_does():
    rows, columns, channels = np.indices((80, 80, 3))
    ramp = ((70 * channels + 5 * rows + 3 * columns) % 256).astype(np.uint8)
    blank = np.zeros_like(ramp)
    model = OnnxModel(both_as_onnx(*map(found, LIVENESS_FILES)))

    (logits,) = model.run(np.stack([np.dstack([ramp, blank]), np.dstack([blank, ramp])]))

    np.testing.assert_allclose(logits[0, :3], [0.3483, 0.3634, -0.7121], atol=1e-3)
    np.testing.assert_allclose(logits[1, 3:], [-2.0598, 0.4081, 1.6514], atol=1e-3)


def test_a_file_that_names_anything_else_is_not_read(tmp_path):
    (tmp_path / "other.pth").write_bytes(pickle.dumps(complex(1, 2), protocol=4))
    with pytest.raises(KeyError, match="complex"):
        read_tensors(tmp_path / "other.pth")


@pytest.fixture(scope="module")
def judge(yunet_reader):
    """Of the largest face in a frame."""
    for file in LIVENESS_FILES:
        found(file)
    liveness = Liveness(ModelFinder())

    def judge(bgr):
        face = find_faces(yunet_reader.detector, bgr, every_face=False)[0]
        return liveness.judge(bgr, face.box, face.roll)

    return judge


def frames(kind):
    """One of each person."""
    return [cv2.imread(str(min(folder.iterdir()))) for folder in sorted(shared("data/prints").glob(f"*/{kind}"))]


@pytest.mark.parametrize("quarter_turns", [0, 1])
def test_prints_are_told_from_the_people_themselves(judge, quarter_turns):
    live, printed = ([judge(np.rot90(bgr, quarter_turns).copy()) for bgr in frames(kind)] for kind in ("live", "print"))
    assert max(printed) < 0.1 < min(live)


def test_a_grey_print_in_a_coloured_room_is_judged(judge, yunet_reader):
    bgr = frames("print")[0]
    x, y, width, height = find_faces(yunet_reader.detector, bgr)[0].box.square(1.5).in_pixels_of(bgr)
    bgr[y : y + height, x : x + width] = bgr[y : y + height, x : x + width].mean(axis=2, keepdims=True)
    assert judge(bgr) < 0.1


@pytest.mark.parametrize(
    "spoil",
    [
        lambda bgr: cv2.resize(bgr, None, fx=0.17, fy=0.17, interpolation=cv2.INTER_AREA),
        lambda bgr: bgr // 3,
        at_night,
        lambda bgr: (bgr.mean(axis=2, keepdims=True) * (1, 0.8, 0.95)).astype(np.uint8),
    ],
    ids=["tiny", "dark", "grey", "tinted"],
)
def test_a_face_that_the_networks_would_misjudge_is_not_judged(judge, spoil):
    assert judge(spoil(frames("live")[0])) is None
