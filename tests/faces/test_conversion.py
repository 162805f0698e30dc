import cv2
import numpy as np
import onnxruntime

from app.faces.conversion import fast_buffalo
from app.faces.model_files import BUFFALO_S_FILE
from app.faces.onnx_model import OnnxModel
from app.media.files.photos import read_photo
from tests.material import COLLINS, HOPPER, found


def test_the_rewritten_buffalo_s_gives_the_published_files_vectors():
    path = found(BUFFALO_S_FILE)
    chips = np.stack([cv2.resize(read_photo(photo)[:300, 100:400, ::-1], (112, 112)) for photo in (COLLINS, HOPPER)])
    published = onnxruntime.InferenceSession(path)
    planes = (chips.transpose(0, 3, 1, 2).astype(np.float32) - 127.5) / 127.5
    expected = np.vstack([published.run(None, {"input.1": each[None]})[0] for each in planes])

    (vectors,) = OnnxModel(fast_buffalo(path, for_cpu=True)).run(chips)

    assert vectors.shape == (2, 512)
    np.testing.assert_allclose(vectors, expected, rtol=0, atol=1e-3)
