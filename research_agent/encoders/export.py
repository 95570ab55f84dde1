"""`python -m research_agent.encoders.export KIND NAME FOLDER`: writes a model as ONNX.

The smallest form that agrees with sentence-transformers' own output is kept. If none does, the folder gets no
graph, and the model runs on torch.
"""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic

from research_agent.encoders import Encoder, Matrix
from research_agent.encoders.cache import GRAPH, MANIFEST, TOKENIZER, Kind
from research_agent.encoders.onnx_encoder import OnnxEncoder
from research_agent.encoders.torch_encoder import TorchEncoder
from research_agent.errors import ResearchError

_PROBES = [
    ("How long is the warranty?", "The warranty lasts 24 months from the day of delivery."),
    ("The office closes at six.", "The office never closes."),
    ("The board met in March and approved the budget.", "A budget was approved."),
    ("연차 휴가는 며칠인가요?", "1년 이상 근무한 직원에게 15일의 유급 휴가를 준다."),
    ("Who audits the accounts?", "Net sales rose 4% to $1,250 million, led by Europe. " * 12),
]
_MIN_COSINE = 0.98
_MAX_LOGIT_ERROR = 0.06  # on average, as a share of the scores' range


class _WholeModel(torch.nn.Module):  # type: ignore[misc]
    """Pooling and any later layers go into the graph too, so they need no second implementation."""

    def __init__(self, kind: Kind, model: Any) -> None:
        super().__init__()
        self.kind, self.model = kind, model

    def forward(self, input_ids: Any, token_type_ids: Any) -> Any:
        features = {"input_ids": input_ids, "attention_mask": torch.ones_like(input_ids)}
        if "token_type_ids" in self.model.tokenizer.model_input_names:
            features["token_type_ids"] = token_type_ids
        if self.kind == "embedder":
            return self.model(features)["sentence_embedding"]
        return self.model(features) if self.kind == "span_model" else self.model.model(**features).logits


def export(kind: Kind, name: str, folder: Path) -> None:
    try:
        original = TorchEncoder(kind, name, "cpu", dtype=torch.float32)
    except ResearchError as error:
        (folder / MANIFEST).write_text(json.dumps({"error": str(error)}), "utf-8")
        return
    expected = _outputs(kind, original)
    try:
        manifest = _manifest(original)
        for precision in _graphs(kind, original.model, folder):
            (folder / MANIFEST).write_text(json.dumps(manifest | {"precision": precision}), "utf-8")
            if _agrees(kind, expected, _outputs(kind, OnnxEncoder(folder))):
                return
        reason = "its output differs from the original's"
    except (OSError, MemoryError):
        (folder / MANIFEST).unlink(missing_ok=True)  # the machine's fault, so the next use tries again
        raise
    except Exception as error:
        reason = repr(error)
    finally:
        (folder / "float.onnx").unlink(missing_ok=True)
    (folder / GRAPH).unlink(missing_ok=True)
    (folder / MANIFEST).write_text(json.dumps({"not_exported": reason}), "utf-8")


def _manifest(original: TorchEncoder) -> dict[str, Any]:
    prompts = original.model.prompts
    default = prompts.get(original.model.default_prompt_name) or ""
    document = next((prompts[name] for name in ("document", "passage", "corpus") if name in prompts), default)
    return {
        "labels": original.labels,
        "max_length": min(original.model.max_seq_length, 512),
        "prompts": {"query": prompts.get("query", default) or "", "document": document or ""},
    }


def _graphs(kind: Kind, model: Any, folder: Path) -> Iterator[str]:
    """Writes each form of the graph in turn, smallest first, and yields its precision."""
    model.tokenizer.backend_tokenizer.save(str(folder / TOKENIZER))
    tokens = model.tokenizer(*_PROBES[0], return_tensors="pt")["input_ids"]
    names = ["input_ids", "token_type_ids"]
    torch.onnx.export(
        _WholeModel(kind, model).eval(),
        (tokens, torch.zeros_like(tokens)),
        folder / "float.onnx",
        input_names=names,
        dynamic_axes={name: {1: "tokens"} for name in names},
        opset_version=17,
        dynamo=False,
    )
    nodes = onnx.load(folder / "float.onnx").graph.node
    # In some models a few huge activations enter each layer's last product, and int8 loses the rest beside them.
    sensitive = [node.name for node in nodes if re.search(r"layer\.\d+/output/dense/MatMul$", node.name)]
    del nodes
    for precision, kept in (("int8", []), ("mostly int8", sensitive))[: 1 + bool(sensitive)]:
        quantize_dynamic(
            folder / "float.onnx",
            folder / GRAPH,
            weight_type=QuantType.QInt8,
            per_channel=True,
            reduce_range=True,
            nodes_to_exclude=kept,
        )
        yield precision
    (folder / "float.onnx").replace(folder / GRAPH)
    yield "float32"


def _outputs(kind: Kind, encoder: Encoder) -> Matrix:
    if kind == "cross_encoder":
        return encoder.logits(_PROBES)
    if kind == "span_model":
        return np.vstack([found.scores for found in encoder.tokens(_PROBES)])
    queries, documents = zip(*_PROBES, strict=True)
    return np.vstack([encoder.embed(queries, "query"), encoder.embed(documents, "document")])


def _agrees(kind: Kind, expected: Matrix, actual: Matrix) -> bool:
    if kind == "embedder":
        return bool((expected * actual).sum(axis=1).min() >= _MIN_COSINE)
    return bool(np.abs(expected - actual).mean() <= _MAX_LOGIT_ERROR * np.ptp(expected))


if __name__ == "__main__":
    export(cast(Kind, sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
