"""Turning the makers' model files into the ONNX graphs that run here. Imported only on a first start."""

from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from app.faces import dlib_file, sface_file
from app.faces.onnx_graph import Graph


def any_size_yunet(path: Path) -> bytes:
    """The published file declares 640x640, though the network runs at any multiple of 32."""
    model = onnx.load(path)
    _, _, height, width = model.graph.input[0].type.tensor_type.shape.dim
    height.dim_param, width.dim_param = "height", "width"
    for output in model.graph.output:
        output.type.tensor_type.shape.dim[1].dim_param = f"cells_{output.name}"
    del model.graph.value_info[:]
    return bytes(model.SerializeToString())


def resnet_as_onnx(path: Path, for_cpu: bool = True) -> bytes:
    """(batch, 3, 150, 150) RGB from 0 to 255 in, (batch, 128) out. dlib's file holds the weights but not the wiring."""
    weights = dlib_file.read_weights(path)
    stem, *rest = weights.convolutions
    graph = Graph()

    def convolve(x: str, layer: dlib_file.Convolution) -> str:
        return graph.convolve(x, layer.filters, layer.biases, strides=[layer.stride] * 2, pads=[layer.padding] * 4)

    x = graph.add("Sub", "chips", graph.constant(weights.mean_rgb.reshape(1, 3, 1, 1)))
    x = graph.add("Div", x, graph.constant(np.float32(256)))
    x = graph.add("MaxPool", graph.add("Relu", convolve(x, stem)), kernel_shape=[3, 3], strides=[2, 2])
    side = 35
    for first, second in zip(rest[::2], rest[1::2], strict=True):
        branch = convolve(graph.add("Relu", convolve(x, first)), second)
        if first.stride == 2:
            # Where the two paths differ in size, dlib pads the smaller with zeros at its end.
            channels_out, channels_in = first.filters.shape[:2]
            x = graph.add("AveragePool", x, kernel_shape=[2, 2], strides=[2, 2])
            x = graph.pad(x, channels=channels_out - channels_in)
            branch = graph.pad(branch, pixels=side // 2 - (side - 1) // 2)
            side //= 2
        x = graph.add("Relu", graph.add("Add", x, branch))
    x = graph.add("Flatten", graph.add("GlobalAveragePool", x))
    return graph.finish("dlib face ResNet", 150, graph.add("MatMul", x, graph.constant(weights.projection)), 128)


def fast_sface(path: Path, for_cpu: bool) -> bytes:
    """(batch, 3, 112, 112) RGB from 0 to 255 in, (batch, 128) out, in half the time of the published graph."""
    weights = sface_file.read_weights(path)
    graph = Graph()
    x = graph.centre("chips", 127.5, 128)
    for layer in weights.layers:
        x = graph.prelu(graph.convolve(x, layer.filters, layer.biases, **layer.attributes), layer.slopes)
    return graph.finish("SFace", 112, graph.project(x, weights.projection, weights.offset, in_8_bits=for_cpu), 128)


def fast_buffalo(path: Path, for_cpu: bool) -> bytes:
    """(batch, 3, 112, 112) RGB from 0 to 255 in, (batch, 512) out. The same graph serves every provider."""
    published = onnx.load(path).graph
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in published.initializer}
    *body, flatten, dense, normalisation = published.node
    graph = Graph()
    made = {published.input[0].name: graph.centre("chips", 127.5, 127.5)}  # by the published name of each value
    for node in body:
        inputs = [made.get(name) or stored[name] for name in node.input]
        attributes = {each.name: helper.get_attribute_value(each) for each in node.attribute}
        rewrite: Any = {"Conv": graph.convolve, "PRelu": graph.prelu, "Add": partial(graph.add, "Add")}[node.op_type]
        made[node.output[0]] = rewrite(*inputs, **attributes)
    matrix, offset = (stored[name] for name in dense.input[1:])
    gamma, beta, mean, variance = (stored[name] for name in normalisation.input[1:])
    gain = gamma / np.sqrt(variance + 1e-5)
    matrix = (matrix * gain[:, None]).reshape(512, -1, 7 * 7)
    x = graph.project(made[flatten.input[0]], matrix, (offset - mean) * gain + beta)
    return graph.finish("buffalo_s", 112, x, 512)
