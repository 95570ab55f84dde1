"""Exported models, run by onnxruntime without torch."""

from __future__ import annotations

import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import Literal

import numpy as np
from tokenizers import Tokenizer

from research_agent.encoders import Matrix, Tokens
from research_agent.encoders.cache import GRAPH, MANIFEST, TOKENIZER

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when onnxruntime is imported
import onnxruntime

onnxruntime.disable_telemetry_events()

_CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
_REMEMBERED = 4_000  # results. A grid's columns, a follow-up and the checks of a report all meet the same texts again


class OnnxEncoder:
    """Runs one text at a time on each core.

    Nothing is padded, and a text's result does not depend on its neighbours, as it would in an int8 batch.
    """

    def __init__(self, folder: Path) -> None:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        self.labels: list[str] = manifest["labels"]
        self._prompts: dict[str, str] = manifest["prompts"]
        self._pool = ThreadPoolExecutor(_CORES, "encoder")
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(folder / GRAPH, options, providers=["CPUExecutionProvider"])
        self._inputs = [node.name for node in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(manifest["max_length"])
        self._result = lru_cache(_REMEMBERED)(self._run)

    def embed(self, texts: Sequence[str], role: Literal["query", "document"]) -> Matrix:
        vectors = np.array(list(self._pool.map(self._result, [self._prompts[role] + text for text in texts])))
        lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
        return np.asarray(vectors / np.maximum(lengths, 1e-12), np.float32)

    def logits(self, pairs: Sequence[tuple[str, str]]) -> Matrix:
        scores = list(self._pool.map(lambda pair: self._result(*pair), pairs))
        return np.array(scores, np.float32).reshape(len(pairs), len(self.labels))

    def tokens(self, pairs: Sequence[tuple[str, str]]) -> list[Tokens]:
        return list(self._pool.map(lambda pair: Tokens.of(self._result(*pair), self._tokenizer.encode(*pair)), pairs))

    def _run(self, text: str, second: str | None = None) -> Matrix:
        encoding = self._tokenizer.encode(text, second)
        columns = {"input_ids": encoding.ids, "token_type_ids": encoding.type_ids}
        outputs = self._session.run(None, {name: np.array([columns[name]], np.int64) for name in self._inputs})
        return np.asarray(outputs[0][0])
