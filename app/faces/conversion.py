"""Turning the makers' model files into the ONNX graphs that run here. Imported only on a first start."""

from pathlib import Path

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper

from app.faces.dlib_file import Convolution, read_weights


def any_size_yunet(path: Path) -> bytes:
    """The published file declares 640x640, though the network runs at any multiple of 32."""
    model = onnx.load(path)
    _, _, height, width = model.graph.input[0].type.tensor_type.shape.dim
    height.dim_param, width.dim_param = "height", "width"
    for output in model.graph.output:
        output.type.tensor_type.shape.dim[1].dim_param = f"cells_{output.name}"
    del model.graph.value_info[:]
    return bytes(model.SerializeToString())


def resnet_as_onnx(path: Path) -> bytes:
    """(batch, 3, 150, 150) RGB from 0 to 255 in, (batch, 128) out. dlib's file holds the weights but not the wiring."""
    weights = read_weights(path)
    stem, *rest = weights.convolutions
    graph = _Graph()
    x = graph.add("Sub", "chips", graph.constant(weights.mean_rgb.reshape(1, 3, 1, 1)))
    x = graph.add("Div", x, graph.constant(np.float32(256)))
    x = graph.add("MaxPool", graph.add("Relu", graph.convolve(x, stem)), kernel_shape=[3, 3], strides=[2, 2])
    side = 35
    for first, second in zip(rest[::2], rest[1::2], strict=True):
        branch = graph.convolve(graph.add("Relu", graph.convolve(x, first)), second)
        if first.stride == 2:
            # Where the two paths differ in size, dlib pads the smaller with zeros at its end.
            channels_out, channels_in = first.filters.shape[:2]
            x = graph.add("AveragePool", x, kernel_shape=[2, 2], strides=[2, 2])
            x = graph.pad(x, channels=channels_out - channels_in)
            branch = graph.pad(branch, pixels=side // 2 - (side - 1) // 2)
            side //= 2
        x = graph.add("Relu", graph.add("Add", x, branch))
    x = graph.add("Flatten", graph.add("GlobalAveragePool", x))
    vectors = graph.add("MatMul", x, graph.constant(weights.projection))
    network = helper.make_graph(
        graph.nodes,
        "dlib face ResNet",
        [helper.make_tensor_value_info("chips", TensorProto.FLOAT, ["batch", 3, 150, 150])],
        [helper.make_tensor_value_info(vectors, TensorProto.FLOAT, ["batch", 128])],
        graph.constants,
    )
    return bytes(
        helper.make_model(network, opset_imports=[helper.make_opsetid("", 17)], ir_version=8).SerializeToString()
    )


class _Graph:
    """Each method adds to the graph and returns the name of the value that it made."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str, **attributes: list[int]) -> str:
        name = f"value{len(self.nodes)}"
        node = helper.make_node(operator, inputs, [name])
        node.attribute.extend(helper.make_attribute(key, value) for key, value in attributes.items())
        self.nodes.append(node)
        return name

    def constant(self, values: ArrayLike) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(values), name))
        return name

    def convolve(self, x: str, layer: Convolution) -> str:
        filters, biases = self.constant(layer.filters), self.constant(layer.biases)
        return self.add("Conv", x, filters, biases, strides=[layer.stride] * 2, pads=[layer.padding] * 4)

    def pad(self, x: str, channels: int = 0, pixels: int = 0) -> str:
        ends = np.array([0, 0, 0, 0, 0, channels, pixels, pixels], np.int64)
        return self.add("Pad", x, self.constant(ends)) if ends.any() else x
