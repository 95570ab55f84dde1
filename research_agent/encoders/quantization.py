"""Dynamic int8 quantization: weights to 7 bits for each column, and embedding tables to 8 bits.

The numbers are those of onnxruntime's `quantize_dynamic` with `per_channel` and `reduce_range`. That takes columns one
at a time and copies the model through the disk twice, which is most of the time that an export would take.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from onnx import GraphProto, NodeProto, TensorProto, helper, numpy_helper

Array = NDArray[Any]
# In some models a few tokens bring huge activations to each layer's last product, and int8 loses the rest beside them.
# "int8 by token" first scales each token alike there, and "mostly int8" leaves that product in float32.
Precision = Literal["int8", "int8 by token", "mostly int8"]


def quantize(graph: GraphProto, precision: Precision) -> None:
    """Rewrites the graph in place."""
    weights = {each.name: each for each in graph.initializer if each.data_type == TensorProto.FLOAT}
    made: dict[str, list[str]] = {}

    def add(stem: str, values: tuple[Array, Array, Array] | None = None) -> list[str]:
        """The names of a tensor's integers, scale and zero point."""
        made[stem] = [f"{stem}:{part}" for part in ("integers", "scale", "zero")]
        graph.initializer.extend(map(numpy_helper.from_array, values or (), made[stem]))
        return made[stem]

    def product(left: str, right: str, out: str, *, transposed: bool = False) -> Iterator[NodeProto]:
        if left not in made:
            yield helper.make_node("DynamicQuantizeLinear", [left], add(left))
        matrix, stem = numpy_helper.to_array(weights[right]), f"{right}:columns:{transposed}"
        a, b = made[left], made.get(stem) or add(stem, _by_column(matrix.T if transposed else matrix))
        yield helper.make_node("MatMulInteger", [a[0], b[0], a[2], b[2]], [f"{out}:sums"])
        yield helper.make_node("Cast", [f"{out}:sums"], [f"{out}:floats"], to=TensorProto.FLOAT)
        yield helper.make_node("Mul", [a[1], b[1]], [f"{out}:scales"])
        yield helper.make_node("Mul", [f"{out}:floats", f"{out}:scales"], [out])

    def product_by_token(left: str, right: str, out: str) -> Iterator[NodeProto]:
        yield helper.make_node("Abs", [left], [f"{out}:sizes"])
        yield helper.make_node("ReduceMax", [f"{out}:sizes"], [f"{out}:largest"], axes=[-1])
        yield helper.make_node("Div", [left, f"{out}:largest"], [f"{out}:alike"])
        yield from product(f"{out}:alike", right, f"{out}:of alike")
        yield helper.make_node("Mul", [f"{out}:of alike", f"{out}:largest"], [out])

    def rewritten(node: NodeProto) -> Iterator[NodeProto]:
        inputs, out = node.input, node.output[0]
        options = {each.name: helper.get_attribute_value(each) for each in node.attribute if node.op_type == "Gemm"}
        is_linear = options == {"alpha": 1, "beta": 1, "transB": 1} and len(inputs) == 3
        if node.op_type == "MatMul" and inputs[1] in weights and len(shape := weights[inputs[1]].dims) == 2:
            if precision == "int8" or shape[0] <= shape[1]:  # only a layer's last product narrows
                yield from product(inputs[0], inputs[1], out)
            elif precision == "int8 by token":
                yield from product_by_token(inputs[0], inputs[1], out)
            else:
                yield node
        elif is_linear and inputs[1] in weights:
            yield from product(inputs[0], inputs[1], f"{out}:product", transposed=True)
            yield helper.make_node("Add", [f"{out}:product", inputs[2]], [out])
        elif node.op_type == "Gather" and inputs[0] in weights:
            table = made.get(inputs[0]) or add(inputs[0], _whole(numpy_helper.to_array(weights[inputs[0]])))
            inputs[0], node.output[0] = table[0], f"{out}:rows"
            yield from (node, helper.make_node("DequantizeLinear", [f"{out}:rows", *table[1:]], [out]))
        else:
            yield node

    nodes = [each for node in graph.node for each in rewritten(node)]
    del graph.node[:]
    graph.node.extend(nodes)
    unused = weights.keys() - {name for node in nodes for name in node.input}
    for at in reversed([at for at, each in enumerate(graph.initializer) if each.name in unused]):
        del graph.initializer[at]


def _by_column(matrix: Array) -> tuple[Array, Array, Array]:
    scale = np.abs(matrix).max(axis=0).astype(np.float64) / 64
    scale = np.where(scale < np.finfo(np.float32).tiny, 1, scale).astype(np.float32)
    return (matrix / scale).round().astype(np.int8), scale, np.zeros(len(scale), np.int8)


def _whole(table: Array) -> tuple[Array, Array, Array]:
    low, high = min(float(table.min()), 0), max(float(table.max()), 0)
    step = (high - low) / 255 or 1
    scale, zero = np.array(step, np.float32), np.array(round(-low / step), np.uint8)
    # In parts, since a multilingual table has most of a gigabyte.
    parts = [((part / scale).round() + zero).clip(0, 255).astype(np.uint8) for part in np.array_split(table, 256)]
    return np.concatenate(parts), scale, zero
