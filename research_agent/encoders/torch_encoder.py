"""Models run by sentence-transformers itself: on a GPU, or where a model will not export."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal

import numpy as np
import torch
from sentence_transformers import CrossEncoder, SentenceTransformer
from transformers.utils import logging as transformers_logging

from research_agent.encoders import Matrix
from research_agent.encoders.cache import Kind
from research_agent.errors import ResearchError
from research_agent.language.text import one_line, shorten


class TorchEncoder:
    def __init__(self, kind: Kind, name: str, device: str, **model_options: Any) -> None:
        transformers_logging.disable_progress_bar()
        self.model = _load(SentenceTransformer if kind == "embedder" else CrossEncoder, name, device, model_options)
        names = {} if kind == "embedder" else self.model.model.config.id2label
        self.labels = [str(names[index]).lower() for index in sorted(names)]
        self._lock = threading.Lock()  # the tokenizer changes its own settings in each call

    def embed(self, texts: Sequence[str], role: Literal["query", "document"]) -> Matrix:
        encode = self.model.encode_query if role == "query" else self.model.encode_document
        with self._lock:
            return np.asarray(encode(list(texts), normalize_embeddings=True, show_progress_bar=False), np.float32)

    def logits(self, pairs: Sequence[tuple[str, str]]) -> Matrix:
        with self._lock:
            scores = self.model.predict(list(pairs), activation_fn=torch.nn.Identity(), show_progress_bar=False)
        return np.asarray(scores, np.float32).reshape(len(pairs), len(self.labels))


def _load(loader: Any, name: str, device: str, model_options: dict[str, Any]) -> Any:
    # A model that is already here must cost no network call.
    with suppress(Exception):
        return loader(name, device=device, local_files_only=True, model_kwargs=model_options)
    try:
        return loader(name, device=device, model_kwargs=model_options)
    except Exception as error:
        raise ResearchError(
            f"Cannot load or download the model {name} ({shorten(one_line(str(error)), 120)}). Check the name and "
            "your connection to huggingface.co, or set a local model folder (see docs/settings.md)."
        ) from error
