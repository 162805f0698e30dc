"""dlib's face ResNet, under onnxruntime."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from app.faces.model_files import RESNET, ModelFinder
from app.faces.network import Network
from app.faces.view import DIMENSIONS
from app.learn.arrays import Floats
from app.media.frame import Pixels

BATCH = 8  # Larger batches are no faster for each face, and take more memory.


class Embedder:
    def __init__(self, models: ModelFinder) -> None:
        model = models.converted(models.find(RESNET), _convert, version=1)
        # It loads while the source opens and the first frame is searched.
        self._loading = ThreadPoolExecutor(1).submit(Network, model)

    def embed(self, chips: Sequence[Pixels]) -> Floats:
        """(n, 128) raw vectors of n aligned 150x150 BGR chips."""
        vectors = np.empty((len(chips), DIMENSIONS), np.float32)
        for start in range(0, len(chips), BATCH):
            rgb = np.stack(chips[start : start + BATCH])[..., ::-1]
            (vectors[start : start + BATCH],) = self._loading.result().run(rgb)
        return vectors


def _convert(path: Path) -> bytes:
    from app.faces.conversion import resnet_as_onnx

    return resnet_as_onnx(path)
