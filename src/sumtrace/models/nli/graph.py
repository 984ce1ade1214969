"""One DeBERTa-v3 layer as an ONNX graph, built from its weights with no torch."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

Array = NDArray[Any]
Weights = Callable[[str], Array]
_LOUD_NEURONS = 16


class _Graph:
    def __init__(self, quantized: bool) -> None:
        self.quantized = quantized
        self.nodes: list[Any] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: Array) -> str:
        self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
        return self.constants[-1].name

    def op(self, kind: str, *inputs: str | Array | list[int], **attributes: Any) -> str:
        names = [
            each
            if isinstance(each, str)
            else self.constant(np.array(each, np.int64) if isinstance(each, list) else each)
            for each in inputs
        ]
        self.nodes.append(helper.make_node(kind, names, [f"n{len(self.nodes)}"], **attributes))
        return f"n{len(self.nodes) - 1}"

    def feed_forward(self, rows: str, up: tuple[Array, Array], down: tuple[Array, Array]) -> str:
        def through(neurons: Array | slice, bias: Array, exact: bool) -> str:
            expanded = self.linear(rows, up[0][neurons], up[1][neurons], exact)
            return self.linear(self.op("Gelu", expanded, domain="com.microsoft"), down[0][:, neurons], bias, exact)

        if not self.quantized:
            return through(slice(None), down[1], exact=True)
        # A few neurons have weights and outputs a hundred times the others', and would take up all 8 bits.
        order = np.argsort(-np.abs(down[0]).max(axis=0), kind="stable")
        loud = through(order[:_LOUD_NEURONS], down[1], exact=True)
        return self.op("Add", loud, through(order[_LOUD_NEURONS:], np.zeros_like(down[1]), exact=False))

    def linear(self, rows: str, weight: Array, bias: Array, exact: bool = False) -> str:
        if exact or not self.quantized:
            return self.op("Gemm", rows, weight, bias, transB=1)
        # Each token gets its own 8-bit scale: with one scale for all, a few huge activations drown the rest.
        step = np.maximum(np.abs(weight).max(axis=1), 1e-12) / 127
        integers = np.rint(weight / step[:, None]).astype(np.int8).T
        high = self.op("ReduceMax", rows, [1])
        low = self.op("ReduceMin", rows, [1])
        scale = self.op("Mul", self.op("Max", high, self.op("Neg", low)), np.array(1 / 127, np.float32))
        one, zero = np.array(1, np.float32), np.array(128, np.uint8)
        tokens = self.op("QuantizeLinear", self.op("Div", rows, scale), one, zero)
        product = self.op("MatMulIntegerToFloat", tokens, integers, one, step, zero, domain="com.microsoft")
        return self.op("Add", self.op("Mul", product, scale), bias)


def layer_model(weights: Weights, positions: Array, config: Mapping[str, Any], quantized: bool) -> bytes:
    """A layer that reads all of `hidden` but computes only the tokens in `kept`.

    `positions` holds the relative-position embeddings. Their projections are constant, so the runtime
    computes them once, and a call slices out the window from `low` to `high`. `to_key` and `to_query` index that
    window for each pair of tokens.
    """
    heads, size = config["num_attention_heads"], config["hidden_size"]
    graph = _Graph(quantized)

    def dense(name: str, factor: float = 1) -> tuple[Array, Array]:
        return weights(f"{name}.weight") * factor, weights(f"{name}.bias") * factor

    def split_heads(rows: str, order: list[int]) -> str:
        return graph.op("Transpose", graph.op("Reshape", rows, [-1, heads, size // heads]), perm=order)

    def by_position(content: str, projection: tuple[Array, Array], index: str) -> str:
        table = split_heads(graph.op("Gemm", positions, *projection, transB=1), [1, 2, 0])
        window = graph.op("Slice", table, "low", "high", [2])
        scores = graph.op("Reshape", graph.op("MatMul", content, window), [heads, -1])
        return graph.op("GatherElements", scores, index, axis=1)

    def add_and_norm(rows: str, residual: str, name: str) -> str:
        total = graph.op("Add", rows, residual)
        return graph.op("LayerNormalization", total, *dense(f"{name}.LayerNorm"), epsilon=config["layer_norm_eps"])

    to_query = dense("attention.self.query_proj", 1 / math.sqrt(3 * size // heads))
    to_key = dense("attention.self.key_proj")
    kept = graph.op("Gather", "hidden", "kept")
    query = split_heads(graph.linear(kept, *to_query), [1, 0, 2])
    key = split_heads(graph.linear("hidden", *to_key), [1, 0, 2])
    value = split_heads(graph.linear("hidden", *dense("attention.self.value_proj")), [1, 0, 2])
    content = graph.op("MatMul", query, graph.op("Transpose", key, perm=[0, 2, 1]))
    relative = graph.op("Add", by_position(query, to_key, "to_key"), by_position(key, to_query, "to_query"))
    scores = graph.op("Add", content, graph.op("Reshape", relative, graph.op("Shape", content)))
    attended = graph.op("MatMul", graph.op("Softmax", scores), value)
    merged = graph.op("Reshape", graph.op("Transpose", attended, perm=[1, 0, 2]), [-1, size])
    middle = add_and_norm(graph.linear(merged, *dense("attention.output.dense")), kept, "attention.output")
    output = add_and_norm(
        graph.feed_forward(middle, dense("intermediate.dense"), dense("output.dense")), middle, "output"
    )

    tensor = helper.make_tensor_value_info
    inputs = [
        tensor("hidden", TensorProto.FLOAT, ["tokens", size]),
        tensor("kept", TensorProto.INT64, ["kept"]),
        *(tensor(name, TensorProto.INT64, [1]) for name in ("low", "high")),
        *(tensor(name, TensorProto.INT32, [heads, "pairs"]) for name in ("to_key", "to_query")),
    ]
    outputs = [tensor(output, TensorProto.FLOAT, ["kept", size])]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "layer", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)],
        ir_version=9,
    )
    return bytes(model.SerializeToString())
