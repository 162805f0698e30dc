"""Running an ONNX graph."""

from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from app.errors import FamiliarError
from app.faces.providers import CPU, Provider
from app.learn.arrays import Floats
from app.media.frame import Pixels

onnxruntime.disable_telemetry_events()


class OnnxModel:
    def __init__(
        self, model: Path | bytes, provider: Provider = CPU, *, frugal: bool = False, threads: int = 1
    ) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        # The cores have other work too, so a thread sleeps when it has none, and takes its share in small pieces.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.add_session_config_entry("session.dynamic_block_base", "4")
        # The arena keeps the memory of the largest input for ever. Without it, chips fragment the heap.
        options.enable_cpu_mem_arena = not frugal
        options.enable_mem_pattern = False  # One would be kept for each size of input.
        options.log_severity_level = 3
        self._session: Any = onnxruntime.InferenceSession(model, options, providers=[provider.key])
        if provider.key not in self._session.get_providers():  # It has gone back to the CPU.
            raise FamiliarError(
                f"onnxruntime could not start its {provider.name} provider.",
                "Install the driver and libraries that it names above, or use the CPU.",
            )
        self._input = self._session.get_inputs()[0].name

    def run(self, pictures: Pixels) -> list[Floats]:
        """`pictures` is (batch, height, width, 3)."""
        planes = np.ascontiguousarray(pictures.transpose(0, 3, 1, 2), np.float32)
        return list(self._session.run(None, {self._input: planes}))
