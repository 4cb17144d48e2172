"""Writes the student as two ONNX graphs with 8-bit weights: one for a word, and one for a text."""

import gzip
import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic

from opinions.neural import heads
from opinions.training.student import Student

_OPSET = 17


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def _name(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        array = value.detach().numpy() if isinstance(value, torch.Tensor) else np.asarray(value)
        self.constants.append(
            numpy_helper.from_array(np.ascontiguousarray(array), f"constant{len(self.constants)}")
        )
        return str(self.constants[-1].name)

    def __call__(self, operator: str, *inputs: Any, output: str = "", **attributes: Any) -> str:
        output = output or f"value{len(self.nodes)}"
        self.nodes.append(
            helper.make_node(
                operator, list(map(self._name, inputs)), [output], output + "-node", **attributes
            )
        )
        return output

    def linear(self, given: str, layer: torch.nn.Linear) -> str:
        return self("Add", self("MatMul", given, layer.weight.T), layer.bias)

    def columns(self, given: str, head: slice) -> str:
        return self("Slice", given, [head.start], [head.stop], [1])

    def model(
        self, inputs: list[tuple[str, int, list[Any]]], outputs: dict[str, list[Any]]
    ) -> onnx.ModelProto:
        given = [helper.make_tensor_value_info(*one) for one in inputs]
        results = [
            helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)
            for name, shape in outputs.items()
        ]
        graph = helper.make_graph(self.nodes, "tarjih", given, results, self.constants)
        return helper.make_model(
            graph, opset_imports=[helper.make_opsetid("", _OPSET)], ir_version=8
        )


def _words(student: Student) -> onnx.ModelProto:
    graph, scales = _Graph(), student.table.abs().amax(1).clamp(min=1e-6) / 127
    table = (student.table / scales[:, None]).round().to(torch.int8)
    rows = graph("Cast", graph("Gather", table, "rows"), to=TensorProto.FLOAT)
    summed = graph("MatMul", graph("Mul", graph("Gather", scales, "rows"), "weights"), rows)
    graph("LayerNormalization", summed, student.norm.weight, student.norm.bias, output="vector")
    return graph.model(
        [("rows", TensorProto.INT64, ["n"]), ("weights", TensorProto.FLOAT, ["n"])],
        {"vector": [student.plan.width]},
    )


def _gates(layer: torch.nn.Module, name: str) -> torch.Tensor:
    """Both directions, in ONNX's order of gates."""
    directions = (getattr(layer, f"{name}_l0{suffix}").chunk(4) for suffix in ("", "_reverse"))
    return torch.stack(
        [torch.cat([gates[index] for index in (0, 3, 1, 2)]) for gates in directions]
    )


def _text(student: Student) -> onnx.ModelProto:
    graph, states, hidden = _Graph(), "vectors", student.plan.hidden
    for index, layer in enumerate(student.layers):
        bias = torch.cat([_gates(layer, "bias_ih"), _gates(layer, "bias_hh")], 1)
        weights = _gates(layer, "weight_ih"), _gates(layer, "weight_hh"), bias
        output = graph(
            "Reshape",
            graph("LSTM", states, *weights, direction="bidirectional", hidden_size=hidden),
            [-1, 1, 2 * hidden],
        )
        states = graph("Add", states, output) if index else output
    states = graph("Reshape", states, [-1, 2 * hidden])
    logits = graph.linear(
        graph("Add", states, graph("Relu", graph.linear(states, student.mix))), student.head
    )
    choices = [graph("Softmax", graph.columns(logits, head), axis=1) for head in heads.CHOICES]
    graph(
        "Concat",
        graph("Sigmoid", graph.columns(logits, heads.FLAGS)),
        *choices,
        axis=1,
        output="words",
    )
    attention = graph("Softmax", graph("Reshape", graph.columns(logits, heads.ATTENTION), [-1]))
    graph(
        "Softmax", graph("MatMul", attention, graph.columns(logits, heads.GRADE)), output="grades"
    )
    return graph.model(
        [("vectors", TensorProto.FLOAT, ["n", 1, student.plan.width])],
        {"words": ["n", heads.WORD_COLUMNS], "grades": [5]},
    )


def write(student: Student, pieces: list[tuple[str, float]], folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    onnx.save(_words(student), folder / "words.onnx")
    # Seven bits of range keep older processors' 16-bit sums from overflowing, so all agree.
    quantize_dynamic(
        _text(student),
        folder / "text.onnx",
        op_types_to_quantize=["LSTM"],
        per_channel=True,
        reduce_range=True,
        weight_type=QuantType.QInt8,
    )
    listed = json.dumps([(piece, round(score, 4)) for piece, score in pieces], ensure_ascii=False)
    (folder / "pieces.json.gz").write_bytes(gzip.compress(listed.encode(), mtime=0))
    (folder / "version").write_text(
        hashlib.sha256((folder / "text.onnx").read_bytes()).hexdigest()[:8] + "\n"
    )
