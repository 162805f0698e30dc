"""Running a face network under onnxruntime."""

from collections.abc import Sequence

import numpy as np

from app.faces.model_files import ModelFinder
from app.faces.network import Network
from app.faces.onnx_model import OnnxModel
from app.faces.providers import CPU, Provider
from app.learn.arrays import Floats
from app.media.frame import Pixels

DEVICE_BATCH = 16  # faces that any provider but the CPU takes at once


class Embedder:
    def __init__(self, network: Network, models: ModelFinder, provider: Provider = CPU) -> None:
        for_cpu, source = provider is CPU, models.find(network.model)
        model = models.converted(source, lambda path: network.convert(path, for_cpu), "1" if for_cpu else "1-standard")
        self._model = OnnxModel(model, provider, threads=2)  # A new face waits for it.
        self._batch = network.batch if for_cpu else DEVICE_BATCH
        self._dimensions = network.dimensions

    def embed(self, chips: Sequence[Pixels]) -> Floats:
        """(n, dimensions) what the network gives for n aligned BGR chips."""
        vectors = np.empty((len(chips), self._dimensions), np.float32)
        for start in range(0, len(chips), self._batch):
            batch = slice(start, start + self._batch)
            (vectors[batch],) = self._model.run(np.stack(chips[batch])[..., ::-1])
        return vectors
