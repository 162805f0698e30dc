"""Running a face network under onnxruntime."""

from collections.abc import Sequence

import numpy as np

from app.faces.model_files import ModelFinder
from app.faces.network import Network
from app.faces.onnx_model import OnnxModel
from app.faces.view import DIMENSIONS
from app.learn.arrays import Floats
from app.media.frame import Pixels

BATCH = 8  # Larger batches are no faster for each face, and take more memory.


class Embedder:
    def __init__(self, network: Network, models: ModelFinder) -> None:
        self._model = OnnxModel(models.converted(models.find(network.model), network.convert, version=1))

    def embed(self, chips: Sequence[Pixels]) -> Floats:
        """(n, 128) embeddings of n aligned BGR chips."""
        vectors = np.empty((len(chips), DIMENSIONS), np.float32)
        for start in range(0, len(chips), BATCH):
            (vectors[start : start + BATCH],) = self._model.run(np.stack(chips[start : start + BATCH])[..., ::-1])
        return vectors
