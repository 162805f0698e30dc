"""Minivision's two MiniFASNets as one ONNX graph. Their files hold the weights but not the wiring."""

from pathlib import Path

import numpy as np

from app.faces.onnx_graph import Graph
from app.faces.torch_file import read_tensors
from app.learn.arrays import Floats

LANES = 16  # onnxruntime's quick convolutions need a multiple of this many channels, so dead ones are added
STAGES = ("conv_23", "conv_3", 4), ("conv_34", "conv_4", 6), ("conv_45", "conv_5", 2)  # a halving block, then so many


def both_as_onnx(*paths: Path) -> bytes:
    """(batch, 6, 80, 80) BGR from 0 to 255 in, and (batch, 6) logits out: three of each for each network."""
    graph, logits = Graph(), []
    for number, path in enumerate(paths):
        picture = graph.add("Gather", "chips", graph.constant(np.arange(3) + 3 * number), axis=1)
        logits.append(_Wiring(graph, path).network(picture))
    return graph.finish("MiniFASNets", (6, 80, 80), graph.add("Concat", *logits, axis=1), (6,))


class _Wiring:
    """Each method adds a part of one network to the graph, and returns the name of its output."""

    def __init__(self, graph: Graph, path: Path) -> None:
        self._graph = graph
        self._tensors = {name.removeprefix("module."): tensor for name, tensor in read_tensors(path).items()}

    def network(self, x: str) -> str:
        x = self._layer(self._layer(x, "conv1", stride=2), "conv2_dw")
        for halving, stage, blocks in STAGES:
            x = self._block(x, halving, stride=2)
            for number in range(blocks):
                x = self._graph.add("Add", x, self._block(x, f"{stage}.model.{number}"))
        x = self._layer(self._layer(x, "conv_6_sep"), "conv_6_dw")
        (gain, shift), last = self._normalisation("bn"), self._tensors["prob.weight"]
        return self._graph.project(x, (last * gain @ self._tensors["linear.weight"])[..., None], last @ shift)

    def _block(self, x: str, name: str, stride: int = 1) -> str:
        x = self._layer(self._layer(self._layer(x, f"{name}.conv"), f"{name}.conv_dw", stride), f"{name}.project")
        if f"{name}.se_module.fc1.weight" not in self._tensors:
            return x
        add, name = self._graph.add, f"{name}.se_module"
        squeezed = add("Relu", self._convolve(add("GlobalAveragePool", x), f"{name}.fc1", f"{name}.bn1"))
        return add("Mul", x, add("Sigmoid", self._convolve(squeezed, f"{name}.fc2", f"{name}.bn2")))

    def _layer(self, x: str, name: str, stride: int = 1) -> str:
        x, slopes = self._convolve(x, f"{name}.conv", f"{name}.bn", stride), self._tensors.get(f"{name}.prelu.weight")
        return x if slopes is None else self._graph.prelu(x, _widened(slopes))

    def _convolve(self, x: str, name: str, normalisation: str, stride: int = 1) -> str:
        gain, shift = self._normalisation(normalisation)
        filters = _widened(self._tensors[f"{name}.weight"] * gain[:, None, None, None])
        inputs, side = filters.shape[1:3]
        if inputs > 3:  # neither the picture's colours nor one channel at a time
            filters = _widened(filters.swapaxes(0, 1)).swapaxes(0, 1)
        form = {"strides": [stride] * 2, "pads": [int(side == 3)] * 4}
        return self._graph.convolve(x, filters, _widened(shift), len(filters) if inputs == 1 else 1, **form)

    def _normalisation(self, name: str) -> tuple[Floats, Floats]:
        """As a gain and a shift for each channel."""
        gain = self._tensors[f"{name}.weight"] / np.sqrt(self._tensors[f"{name}.running_var"] + 1e-5)
        return gain, self._tensors[f"{name}.bias"] - gain * self._tensors[f"{name}.running_mean"]


def _widened(weights: Floats) -> Floats:
    """With zeros along the first axis."""
    return np.pad(weights, [(0, -len(weights) % LANES)] + [(0, 0)] * (weights.ndim - 1))
