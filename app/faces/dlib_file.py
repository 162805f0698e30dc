"""Reading the weights of dlib's face ResNet from its serialised form, without dlib."""

import io
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from app.learn.arrays import Floats


@dataclass(frozen=True)
class Convolution:
    filters: Floats  # (out, in, rows, columns)
    biases: Floats  # (out,)
    stride: int
    padding: int


@dataclass(frozen=True)
class Weights:
    mean_rgb: Floats  # (3,)
    convolutions: list[Convolution]  # in execution order, each with the affine layer after it folded in
    projection: Floats  # (256, 128)


def read_weights(path: Path) -> Weights:
    """The file's checksum is pinned, so its layout is taken on trust."""
    file = _Stream(path.read_bytes())
    file.integer(), file.string(), file.real(), file.real()  # the loss layer
    while file.integer() != 3:  # each layer's version, down to the first layer's
        pass
    file.string()
    mean_rgb = np.array([file.real() for _ in range(3)], np.float32)
    file.integers(2)  # the input's size
    convolutions: list[Convolution] = []
    while (layer := file.string()) != "fc_2":
        if layer == "con_4":
            convolutions.append(_convolution(file))
        elif layer == "affine_":
            convolutions[-1] = _fold_affine(file, convolutions[-1])
        elif layer.endswith("_pool_2"):
            file.integers(6)
        file.read(3), file.tensor(), file.tensor(), file.tensor()  # training state
        if layer == "con_4" and len(convolutions) == 1:
            file.integer()  # only the first layer has this
    outputs, inputs = file.integers(2)
    return Weights(mean_rgb, convolutions, file.tensor().reshape(inputs, outputs))


def _convolution(file: "_Stream") -> Convolution:
    parameters = file.tensor()
    count, rows, columns, stride, _, padding, _ = file.integers(7)
    file.integers(2 * 5 + 4 * 2)  # two shapes and four training rates
    return Convolution(parameters[:-count].reshape(count, -1, rows, columns), parameters[-count:], stride, padding)


def _fold_affine(file: "_Stream", before: Convolution) -> Convolution:
    gains, offsets = file.tensor().reshape(2, -1)
    file.integers(2 * 5 + 1)  # two shapes and a mode
    filters = before.filters * gains[:, None, None, None]
    return Convolution(filters, before.biases * gains + offsets, before.stride, before.padding)


class _Stream(io.BytesIO):
    def integer(self) -> int:
        (control,) = self.read(1)
        magnitude = int.from_bytes(self.read(control & 0x0F), "little")
        return -magnitude if control & 0x80 else magnitude

    def integers(self, count: int) -> list[int]:
        return [self.integer() for _ in range(count)]

    def real(self) -> float:
        mantissa, exponent = self.integers(2)
        return math.ldexp(mantissa, exponent)

    def string(self) -> str:
        return self.read(self.integer()).decode("ascii")

    def tensor(self) -> Floats:
        """Flat."""
        _version, *shape = self.integers(5)
        return np.frombuffer(self.read(4 * math.prod(shape)), "<f4")
