"""The two networks against their makers' own code."""

import subprocess
import sys

import cv2
import dlib
import numpy as np
import onnx
import pytest

from app.faces.alignment import align
from app.faces.embedder import Embedder
from app.faces.model_files import LANDMARKS, RESNET, ModelFinder
from app.faces.networks import DLIB, SFACE
from app.faces.odds import MAYBE, SURE
from app.faces.yunet import MIN_SCORE, SAME_FACE
from app.media.files.photos import read_photo
from tests.faces.conftest import loaded
from tests.material import COLLINS, HOPPER, ROOT
from tests.stage import views_of


def dlibs_chip(bgr):
    """In RGB."""
    rgb = np.ascontiguousarray(bgr[..., ::-1])
    box = max(dlib.get_frontal_face_detector()(rgb), key=lambda box: box.area())
    landmarks = dlib.shape_predictor(str(ModelFinder().find(LANDMARKS)))(rgb, box)
    return dlib.get_face_chip(rgb, landmarks, 150, 0.25)


@pytest.fixture(scope="module")
def chip():
    return dlibs_chip(read_photo(HOPPER))


def test_the_converted_network_gives_dlibs_vectors(chip, tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, chip.shape, np.uint8)
    chips = [chip, noise, np.ascontiguousarray(read_photo(COLLINS)[40:190, 150:300, ::-1])]
    original = dlib.face_recognition_model_v1(str(ModelFinder().find(RESNET)))
    expected = np.array([original.compute_face_descriptor(rgb) for rgb in chips])
    embedder = Embedder(DLIB, ModelFinder(cache=tmp_path))

    repeats = DLIB.batch // len(chips) + 1  # into a second batch
    vectors = embedder.embed([rgb[..., ::-1] for rgb in chips] * repeats)

    np.testing.assert_allclose(vectors, np.tile(expected, (repeats, 1)), rtol=0, atol=1e-4)
    assert embedder.embed([]).shape == (0, 128)


def test_a_face_is_aligned_to_within_a_pixel_of_dlibs_own_chip(chip):
    photo = read_photo(HOPPER)
    (face,) = loaded("dlib", "dlib").detector.detect(photo)
    shift, likeness = cv2.phaseCorrelate(align(photo, face, DLIB)[..., 1].astype(float), chip[..., 1].astype(float))
    assert np.hypot(*shift) < 1
    assert likeness > 0.9


def test_sface_is_aligned_and_run_as_opencv_does_it(yunet_reader, sface_file, tmp_path):
    published = onnx.load(sface_file)
    del published.graph.input[1:], published.graph.value_info[:]  # OpenCV refuses weights that are listed as inputs.
    onnx.save(published, tmp_path / "sface.onnx")
    original = cv2.FaceRecognizerSF.create(str(tmp_path / "sface.onnx"), "")
    photo = np.hstack([read_photo(COLLINS)[:300], cv2.resize(read_photo(HOPPER), (256, 300))])
    faces = yunet_reader.detector.detect(photo)
    chips = [original.alignCrop(photo, np.float32([*face.box.rounded(), *face.landmarks.ravel()])) for face in faces]
    expected = np.vstack([original.feature(chip).copy() for chip in chips])

    vectors = Embedder(SFACE, ModelFinder(cache=tmp_path)).embed(chips)
    embeddings = np.array([view.embedding for view in yunet_reader.read(photo, faces)])

    assert len(faces) == 2
    np.testing.assert_allclose(vectors, expected, rtol=0, atol=0.02)  # of vectors that are about 12 long
    cosines = np.vecdot(embeddings / SFACE.length, expected / np.linalg.norm(expected, axis=1, keepdims=True))
    np.testing.assert_allclose(cosines, 1, atol=0.002)


@pytest.mark.parametrize("size", [(640, 320), (333, 171), (1000, 500)])
def test_yunet_is_decoded_as_opencv_decodes_it(yunet_reader, yunet_file, size):
    picture = cv2.resize(np.hstack([read_photo(COLLINS), read_photo(HOPPER)[:512]]), size)
    _, expected = cv2.FaceDetectorYN.create(str(yunet_file), "", size, MIN_SCORE, SAME_FACE).detect(picture)

    rows = np.array(
        [
            [face.box.x, face.box.y, face.box.width, face.box.height, *face.landmarks.ravel(), face.score]
            for face in yunet_reader.detector.detect(picture)
        ]
    )

    assert len(expected) == 2
    np.testing.assert_allclose(rows[:, :-1], expected[:, :-1], rtol=0, atol=0.01)
    np.testing.assert_allclose(rows[:, -1], expected[:, -1], rtol=0, atol=1e-4)


def test_a_photo_enrolled_under_one_detector_is_known_under_the_other(readers):
    network, photos = readers[0].network, [read_photo(COLLINS), read_photo(HOPPER)]
    odds = network.odds(*([views_of(reader, photo)[0] for photo in photos] for reader in readers))
    assert odds.diagonal().min() > SURE
    assert np.fliplr(odds).diagonal().max() < MAYBE


def test_only_the_dlib_detector_imports_dlib(yunet_file, tmp_path):
    """From an empty cache, so that the conversion is held to it too."""
    script = """
import sys
from pathlib import Path
from app.faces.model_files import ModelFinder
from app.faces.networks import default_network
from app.faces.reader import FaceReader
from app.faces.odds import MAYBE, SURE
from app.media.files.photos import read_photo
from app.tracking.photo import read_faces

folder, cache, photo = map(Path, sys.argv[1:])
models = ModelFinder(folder, cache=cache)
print(len(read_faces(FaceReader.load(default_network(), None, models), read_photo(photo))), "dlib" in sys.modules)
FaceReader.load(default_network(), "dlib", models)
print("dlib" in sys.modules)
"""
    command = [sys.executable, "-c", script, yunet_file.parent, tmp_path, HOPPER]
    assert subprocess.check_output(command, cwd=ROOT, text=True).split() == ["1", "False", "True"]
