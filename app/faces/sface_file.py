"""Reading the weights out of SFace's published file, with each batch normalisation folded into its neighbour."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from app.learn.arrays import Floats


@dataclass(frozen=True)
class Layer:
    """A convolution and the PReLU after it."""

    filters: Floats  # (out, in, rows, columns); in is 1 where each channel is filtered alone
    biases: Floats  # (out,)
    slopes: Floats  # (out,) below zero
    attributes: dict[str, Any]  # of ONNX's Conv


@dataclass(frozen=True)
class Weights:
    layers: list[Layer]
    projection: Floats  # (128, channels, cells) of the last layer's output
    offset: Floats  # (128,)


def read_weights(path: Path) -> Weights:
    graph = onnx.load(path).graph
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    nodes = {node.output[0]: node for node in graph.node}

    def attributes(name: str) -> dict[str, Any]:
        return {each.name: helper.get_attribute_value(each) for each in nodes[name].attribute}

    def unpacked(name: str) -> Floats:
        """Each block of int8 has a scale and a zero of its own."""
        packed, scales, zeros = (stored[f"{name}_{part}"] for part in ("quantized", "scales", "zero_point"))
        blocks = np.subtract(packed.reshape(*scales.shape, -1), zeros[..., None], dtype=np.float32)
        blocks *= scales[..., None]  # in place, since a first start has no more memory than any other
        return np.asarray(blocks.reshape(stored.get(f"{name}_shape", packed.shape)))

    def normalisation(name: str) -> tuple[Floats, Floats]:
        """As a gain and a shift for each channel."""
        gamma, beta, mean, variance = (stored[each] for each in nodes[name].input[1:])
        gain = gamma / np.sqrt(variance + attributes(name)["epsilon"])
        return gain, beta - gain * mean

    layers = []
    for name in (name.removesuffix("_conv2d") for name, node in nodes.items() if node.op_type == "Conv"):
        gain, shift = normalisation(f"{name}_batchnorm")
        filters = unpacked(f"{name}_conv2d_weight") * gain[:, None, None, None]
        layers.append(Layer(filters, shift, stored[f"{name}_relu_gamma"].ravel(), attributes(f"{name}_conv2d")))
    (gain, shift), (last_gain, last_shift) = normalisation("bn1"), normalisation("fc1")
    projection = unpacked("pre_fc1_weight").reshape(len(last_gain), len(gain), -1)
    offset = last_gain * (unpacked("pre_fc1_bias") + projection.sum(axis=2) @ shift) + last_shift
    projection *= np.outer(last_gain, gain)[..., None]
    return Weights(layers, projection, offset)
