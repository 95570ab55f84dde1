"""Models run by sentence-transformers itself: on a GPU, or where a model will not export."""

from __future__ import annotations

import threading
from collections.abc import Sequence
from functools import partial
from typing import Any, Literal

import numpy as np
import torch
from safetensors.torch import load_file
from sentence_transformers import CrossEncoder, SentenceTransformer
from transformers.utils import logging as transformers_logging

from research_agent.encoders import Matrix, Tokens, hub, probes
from research_agent.encoders.adapters import ADAPTERS, repository_of
from research_agent.encoders.cache import Kind
from research_agent.encoders.judge_model import JudgeModel


class _AdaptedJudge(JudgeModel):
    """The judge with its adapter merged, in the shape that sentence-transformers gives the other models."""

    max_seq_length, default_prompt_name = 512, None

    def __init__(
        self, name: str, source: str, device: str, model_kwargs: dict[str, Any], local_files_only: bool
    ) -> None:
        super().__init__(repository_of(source), local_files_only, **{"dtype": torch.float32} | model_kwargs)
        self.prompts: dict[str, str] = {}
        self.to(device)
        self.merge(load_file(ADAPTERS[name]))


class TorchEncoder:
    def __init__(
        self, kind: Kind, name: str, device: str, files: str | None = None, *, check: bool = True, **model_options: Any
    ) -> None:
        """`files` is a folder that the model has been downloaded to."""
        transformers_logging.disable_progress_bar()
        loader = {
            "embedder": SentenceTransformer,
            "cross_encoder": CrossEncoder,
            "judge": partial(_AdaptedJudge, name),
        }[kind]
        self._lock = threading.Lock()  # the tokenizer changes its own settings in each call
        # A model that is already here must cost no network call, but half of one can load too.
        for is_local in (True, False):
            source = files or ((hub.stored if is_local else hub.download)(name) if name in probes.KNOWN else name)
            try:
                self.model = loader(
                    source or name, device=device, local_files_only=is_local, model_kwargs=model_options
                )
                names = self.model.model.config.id2label if kind == "cross_encoder" else {}
                self.labels = [str(names[index]).lower() for index in sorted(names)]
                cause = probes.fault(kind, name, self) if check else ""
            except Exception as error:
                cause = hub.cause_of(error)
            if not cause:
                return
        raise hub.failure(name, cause)

    def embed(self, texts: Sequence[str], role: Literal["query", "document"]) -> Matrix:
        encode = self.model.encode_query if role == "query" else self.model.encode_document
        with self._lock:
            return np.asarray(encode(list(texts), normalize_embeddings=True, show_progress_bar=False), np.float32)

    def logits(self, pairs: Sequence[tuple[str, str]]) -> Matrix:
        with self._lock:
            scores = self.model.predict(list(pairs), activation_fn=torch.nn.Identity(), show_progress_bar=False)
        return np.asarray(scores, np.float32).reshape(len(pairs), len(self.labels))

    def tokens(self, pairs: Sequence[tuple[str, str]]) -> list[Tokens]:
        with self._lock, torch.no_grad():
            inputs = [
                self.model.tokenizer(*pair, truncation=True, max_length=512, return_tensors="pt") for pair in pairs
            ]
            scores = [self.model(dict(each.to(self.model.model.device)))[0].float().cpu().numpy() for each in inputs]
        return [Tokens.of(found, each.encodings[0]) for found, each in zip(scores, inputs, strict=True)]
