"""Turning the makers' model files into the ONNX graphs that run here. Imported only on a first start."""

from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from app.faces import dlib_file, sface_file
from app.faces.onnx_graph import Graph


def fast_yunet(path: Path) -> bytes:
    """(1, 3, height, width) BGR in, at any multiple of 32, and (1, cells, 16) out: the cells of each stride in turn.

    The published graph has four heads for each stride: class, object, box and landmarks. Here they run as one.
    """
    published = onnx.load(path).graph
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in published.initializer}
    by_weights = {node.input[1]: node for node in published.node if node.op_type == "Conv"}
    graph, made = Graph(), {published.input[0].name: "chips"}  # by the published name of each value
    for node in takewhile(lambda node: not node.input[-1].startswith("bbox_head"), published.node):
        attributes = {each.name: helper.get_attribute_value(each) for each in node.attribute}
        inputs = [made.get(name) or graph.constant(stored[name]) for name in node.input]
        made[node.output[0]] = graph.add(node.op_type, *inputs, **attributes)
    levels = []
    for level in range(3):
        heads = [f"bbox_head.multi_level_{kind}.{level}" for kind in ("cls", "obj", "bbox", "kps")]
        mixing, filtering = (
            [np.concatenate([stored[f"{head}.{layer}.{part}"] for head in heads]) for part in ("weight", "bias")]
            for layer in ("conv1", "conv2")
        )
        x = graph.convolve(made[by_weights[f"{heads[0]}.conv1.weight"].input[0]], mixing[0], mixing[1])
        x = graph.add("Transpose", graph.convolve(x, filtering[0], filtering[1], 16, pads=[1] * 4), perm=[0, 2, 3, 1])
        levels.append(graph.add("Reshape", x, graph.constant([1, -1, 16])))
    return graph.finish("YuNet", (3, "height", "width"), graph.add("Concat", *levels, axis=1), ("cells", 16))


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
    return graph.finish(
        "dlib face ResNet", (3, 150, 150), graph.add("MatMul", x, graph.constant(weights.projection)), (128,)
    )


def fast_sface(path: Path, for_cpu: bool) -> bytes:
    """(batch, 3, 112, 112) RGB from 0 to 255 in, (batch, 128) out, in half the time of the published graph."""
    weights = sface_file.read_weights(path)
    graph = Graph()
    x = graph.centre("chips", 127.5, 128)
    for layer in weights.layers:
        x = graph.prelu(graph.convolve(x, layer.filters, layer.biases, **layer.attributes), layer.slopes)
    x = graph.project(x, weights.projection, weights.offset, in_8_bits=for_cpu)
    return graph.finish("SFace", (3, 112, 112), x, (128,))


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
    return graph.finish("buffalo_s", (3, 112, 112), x, (512,))
