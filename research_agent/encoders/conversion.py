"""Writes a model as ONNX.

Unless a precision is given, the smallest form that agrees with sentence-transformers' own output is kept. If none
does, the folder gets no graph, and the model runs on torch.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any, cast, get_args

import onnx
import torch

from research_agent.encoders import probes
from research_agent.encoders.cache import GRAPH, MANIFEST, TOKENIZER, Kind
from research_agent.encoders.onnx_encoder import OnnxEncoder
from research_agent.encoders.quantization import Precision, quantize
from research_agent.encoders.torch_encoder import TorchEncoder

_PRECISIONS = [*get_args(Precision), "float32"]  # the smallest and quickest first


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
        return self.model(features) if self.kind == "judge" else self.model.model(**features).logits


def convert(kind: Kind, name: str, files: str | None, folder: Path, precision: str | None = None) -> None:
    """With a `precision`, checking the result is left to the caller."""
    original = TorchEncoder(kind, name, "cpu", files, check=not precision, dtype=torch.float32)
    try:
        for _ in _forms(kind, original, folder, [precision] if precision else _PRECISIONS):
            if precision or probes.agree(kind, *(probes.outputs(kind, one) for one in (original, OnnxEncoder(folder)))):
                return
        reason = "its output differs from the original's"
    except (OSError, MemoryError):
        raise  # the machine's fault, so the next use tries again
    except Exception as error:
        reason = repr(error)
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


def _forms(kind: Kind, original: TorchEncoder, folder: Path, precisions: list[str]) -> Iterator[None]:
    """Writes the model in each precision in turn."""
    model, traced = original.model, BytesIO()
    model.tokenizer.backend_tokenizer.save(str(folder / TOKENIZER))
    tokens = model.tokenizer(*probes.PAIRS[0], return_tensors="pt")["input_ids"]
    names = ["input_ids", "token_type_ids"]
    torch.onnx.export(
        _WholeModel(kind, model).eval(),
        (tokens, torch.zeros_like(tokens)),
        traced,
        input_names=names,
        dynamic_axes={name: {1: "tokens"} for name in names},
        opset_version=17,
        dynamo=False,
    )
    for precision in precisions:
        graph = onnx.load_from_string(traced.getvalue())
        if precision != "float32":
            quantize(graph.graph, cast(Precision, precision))
            graph = onnx.shape_inference.infer_shapes(graph)  # onnxruntime fuses only what it knows the shapes of
        onnx.save(graph, folder / GRAPH)
        del graph
        (folder / MANIFEST).write_text(json.dumps(_manifest(original) | {"precision": precision}), "utf-8")
        yield
