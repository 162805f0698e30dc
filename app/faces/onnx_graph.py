"""Building an ONNX graph in the form that onnxruntime runs quickest. Imported only on a first start."""

from typing import Any, TypeAlias

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import TensorProto, helper, numpy_helper

from app.learn.arrays import Floats

BLOCK = 64  # weights that share a scale, as in SFace's own file

Shape: TypeAlias = tuple[int | str, ...]  # A size that may vary is a name.


class Graph:
    """Each method adds to the graph and returns the name of the value that it made.

    What `centre` and `prelu` make still lacks a factor for each channel, which costs nothing once it is in the next
    layer's weights. So only `convolve` and `project` may take their values.
    """

    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._owed: dict[str, Floats] = {}  # by value: (channels,) the factors that it lacks

    def add(self, operator: str, *inputs: str, **attributes: Any) -> str:
        name = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def constant(self, values: ArrayLike) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(values), name))
        return name

    def centre(self, x: str, mean: float, spread: float) -> str:
        """(x - mean) / spread, of a picture in three colours."""
        x = self.add("Sub", x, self.constant(np.float32(mean)))
        self._owed[x] = np.full(3, 1 / spread, np.float32)
        return x

    def convolve(self, x: str, filters: Floats, biases: Floats, group: int = 1, **attributes: Any) -> str:
        """`filters` is (outputs, inputs of a group, rows, columns). The attributes are those of ONNX's Conv."""
        outputs, inputs = filters.shape[:2]
        if x in self._owed:
            filters = filters * self._owed[x].reshape(group, inputs, 1, 1).repeat(outputs // group, axis=0)
        return self.add("Conv", x, self.constant(filters), self.constant(biases), group=group, **attributes)

    def prelu(self, x: str, slopes: Floats) -> str:
        """onnxruntime changes the memory layout before and after a PReLU, but not for a Relu or a convolution.

        So it is written as (1 - a)(Relu(x) + x a / (1 - a)).
        """
        owed = 1 - slopes.ravel()
        leak = self.constant((slopes.ravel() / owed).reshape(-1, 1, 1, 1))
        x = self.add("Add", self.add("Relu", x), self.add("Conv", x, leak, group=len(owed)))
        self._owed[x] = owed
        return x

    def pad(self, x: str, channels: int = 0, pixels: int = 0) -> str:
        ends = np.array([0, 0, 0, 0, 0, channels, pixels, pixels], np.int64)
        return self.add("Pad", x, self.constant(ends)) if ends.any() else x

    def project(self, x: str, matrix: Floats, offset: Floats, *, in_8_bits: bool = False) -> str:
        """A dense layer. `matrix` is (outputs, channels, cells), and is changed in place, to spare memory."""
        if x in self._owed:
            matrix *= self._owed[x][:, None]
        x, matrix = self.add("Flatten", x), matrix.reshape(len(matrix), -1)
        x = self._multiply_in_8_bits(x, matrix) if in_8_bits else self.add("MatMul", x, self.constant(matrix.T))
        return self.add("Add", x, self.constant(offset))

    def _multiply_in_8_bits(self, x: str, matrix: Floats) -> str:
        """A large matrix is as slow as its bytes are many. Not standard ONNX: only the CPU runs it."""
        blocks = matrix.reshape(len(matrix), -1, BLOCK)
        scales = np.maximum(blocks.max(axis=2), -blocks.min(axis=2)) / 127
        rows = zip(blocks, scales, strict=True)
        packed = self.constant([(np.round(row / scale[:, None]) + 128).astype(np.uint8) for row, scale in rows])
        form = {"N": len(matrix), "K": matrix.shape[1], "bits": 8, "block_size": BLOCK, "accuracy_level": 4}
        return self.add("MatMulNBits", x, packed, self.constant(scales), domain="com.microsoft", **form)

    def finish(self, title: str, shape: Shape, output: str, output_shape: Shape) -> bytes:
        """The model's file. Its input is named "chips", and both shapes leave out the batch."""
        given = helper.make_tensor_value_info("chips", TensorProto.FLOAT, ["batch", *shape])
        made = helper.make_tensor_value_info(output, TensorProto.FLOAT, ["batch", *output_shape])
        graph = helper.make_graph(self._nodes, title, [given], [made], self._constants)
        operators = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return bytes(helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString())
