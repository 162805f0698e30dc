"""dlib's HOG detector and five landmarks. No other module imports dlib."""

import cmath
import subprocess
import sys

import numpy as np

from app.errors import FamiliarError
from app.faces.detector import Detection, Detector
from app.faces.geometry import Rect
from app.faces.model_files import LANDMARKS, ModelFinder
from app.learn.arrays import Floats
from app.media.frame import Pixels


def check_dlib() -> None:
    """In another process, since on an x86 processor without AVX the import kills the one that tries it."""
    if subprocess.run([sys.executable, "-c", "import dlib"], capture_output=True, check=False).returncode:
        raise FamiliarError(
            "dlib does not run here; its wheel needs a processor with AVX.",
            "Use the YuNet detector.",
            code="dlib-cannot-run",
        )


class Hog(Detector):
    name = "dlib"
    smallest = 48
    ideal = 90
    scan_interval = 0.5

    def __init__(self, models: ModelFinder) -> None:
        check_dlib()
        import dlib

        self._find_landmarks = dlib.shape_predictor(str(models.find(LANDMARKS)))
        self._find_boxes = dlib.get_frontal_face_detector()

    def detect(self, bgr: Pixels) -> list[Detection]:
        rgb = np.ascontiguousarray(bgr[..., ::-1])
        faces = []
        for found, margin, _ in zip(*self._find_boxes.run(rgb, 0), strict=True):
            box = Rect(found.left(), found.top(), found.width(), found.height())
            landmarks = np.array([(point.x, point.y) for point in self._find_landmarks(rgb, found).parts()], float)
            # The classifier's margin is 0 at its threshold and about 1 for a clean face.
            score = min(0.95, 0.8 + 0.15 * margin)
            faces.append(Detection(box, score, landmarks, *_angles(landmarks, box), self.name))
        return faces


def _angles(landmarks: Floats, box: Rect) -> tuple[float, float]:
    """Turn and lean. The turn is measured along the line of the eyes."""
    right_outer, right_inner, left_outer, left_inner, nose = (complex(x, y) for x, y in landmarks.tolist())
    eyes = (right_outer + right_inner + left_outer + left_inner) / 4
    across = (right_outer - left_outer) / (abs(right_outer - left_outer) or 1)
    return abs(((nose - eyes) * across.conjugate()).real) / box.width, cmath.phase(across)
