"""Turning the makers' model files into the ONNX graphs that run here. Imported only on a first start."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper

from app.faces import dlib_file, sface_file
from app.learn.arrays import Floats

BLOCK = 64  # weights that share a scale, as in SFace's own file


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
    weights = dlib_file.read_weights(path)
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
    return graph.finish("dlib face ResNet", 150, graph.add("MatMul", x, graph.constant(weights.projection)))


def fast_sface(path: Path, for_cpu: bool) -> bytes:
    """(batch, 3, 112, 112) RGB from 0 to 255 in, (batch, 128) out, in half the time of the published graph.

    onnxruntime changes the memory layout before and after each PReLU. Written as (1 - a)(Relu(x) + x a / (1 - a)), it
    is a Relu and a depthwise convolution, which keep the layout, and a factor that goes into the next layer's weights.
    """
    weights = sface_file.read_weights(path)
    graph = _Graph()
    x = graph.add("Sub", "chips", graph.constant(np.float32(127.5)))
    owed = np.full(3, 1 / 128, np.float32)  # the factor that each channel of x still lacks
    for layer in weights.layers:
        filters = layer.filters * owed.reshape(-1, layer.filters.shape[1], 1, 1)
        x = graph.add("Conv", x, graph.constant(filters), graph.constant(layer.biases), **layer.attributes)
        owed = 1 - layer.slopes
        leak = graph.constant((layer.slopes / owed).reshape(-1, 1, 1, 1))
        x = graph.add("Add", graph.add("Relu", x), graph.add("Conv", x, leak, group=len(owed)))
    x, matrix = graph.add("Flatten", x), np.multiply(weights.projection, owed[:, None], out=weights.projection)
    matrix = matrix.reshape(len(matrix), -1)
    x = graph.project_in_8_bits(x, matrix) if for_cpu else graph.add("MatMul", x, graph.constant(matrix.T))
    return graph.finish("SFace", 112, graph.add("Add", x, graph.constant(weights.offset)))


class _Graph:
    """Each method adds to the graph and returns the name of the value that it made."""

    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def constant(self, values: ArrayLike) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(values), name))
        return name

    def convolve(self, x: str, layer: dlib_file.Convolution) -> str:
        filters, biases = self.constant(layer.filters), self.constant(layer.biases)
        return self.add("Conv", x, filters, biases, strides=[layer.stride] * 2, pads=[layer.padding] * 4)

    def pad(self, x: str, channels: int = 0, pixels: int = 0) -> str:
        ends = np.array([0, 0, 0, 0, 0, channels, pixels, pixels], np.int64)
        return self.add("Pad", x, self.constant(ends)) if ends.any() else x

    def project_in_8_bits(self, x: str, matrix: Floats) -> str:
        """`matrix` is (outputs, inputs). One so large is as slow as its bytes are many. Not standard ONNX."""
        blocks = matrix.reshape(len(matrix), -1, BLOCK)
        scales = np.maximum(blocks.max(axis=2), -blocks.min(axis=2)) / 127
        rows = zip(blocks, scales, strict=True)
        packed = self.constant([(np.round(row / scale[:, None]) + 128).astype(np.uint8) for row, scale in rows])
        form = {"N": len(matrix), "K": matrix.shape[1], "bits": 8, "block_size": BLOCK, "accuracy_level": 4}
        return self.add("MatMulNBits", x, packed, self.constant(scales), domain="com.microsoft", **form)

    def finish(self, title: str, chip: int, embeddings: str) -> bytes:
        """The model's file."""
        given = helper.make_tensor_value_info("chips", TensorProto.FLOAT, ["batch", 3, chip, chip])
        made = helper.make_tensor_value_info(embeddings, TensorProto.FLOAT, ["batch", 128])
        graph = helper.make_graph(self.nodes, title, [given], [made], self.constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return bytes(helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString())
