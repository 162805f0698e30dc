"""Reading the tensors of a file in PyTorch's old format, without PyTorch."""

import pickle
from collections import OrderedDict
from pathlib import Path
from typing import Any

import numpy as np

from app.learn.arrays import Floats

# All that the file may name. A tensor is left as its description, since its numbers come later in the file.
_NAMES: dict[tuple[str, str], object] = {
    ("collections", "OrderedDict"): OrderedDict,
    ("torch._utils", "_rebuild_tensor_v2"): lambda storage, start, shape, *_: (storage, start, shape),
    ("torch", "FloatStorage"): "<f4",
    ("torch", "LongStorage"): "<i8",
}


def read_tensors(path: Path) -> dict[str, Floats]:
    """By name. Call it only for a file whose checksum has matched: the layout is taken on trust."""
    with path.open("rb") as file:
        *_header, tensors, keys = (_Unpickler(file).load() for _ in range(5))
        types, numbers = {key: np.dtype(kind) for (kind, key), _, _ in tensors.values()}, {}
        for key in keys:
            count = int.from_bytes(file.read(8), "little")
            numbers[key] = np.frombuffer(file.read(count * types[key].itemsize), types[key])
    return {
        name: numbers[key][start : start + int(np.prod(shape))].reshape(shape)
        for name, ((_, key), start, shape) in tensors.items()
    }


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        return _NAMES[module, name]

    def persistent_load(self, storage: Any) -> tuple[str, str]:
        """Its type and its key."""
        return storage[1], storage[2]
