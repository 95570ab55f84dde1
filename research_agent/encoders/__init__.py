"""Local embedding, ranking and judging models. Each is loaded once for a process, on first use."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from research_agent.encoders import clock
from research_agent.encoders.cache import Kind, model_identity, prepared
from research_agent.errors import MissingModelError
from research_agent.settings import Settings

__all__ = [
    "EMBEDDERS",
    "ENGLISH_ENTAILMENT",
    "FORMER_EMBEDDER",
    "LARGE_ENGLISH_ENTAILMENT",
    "RERANKERS",
    "Matrix",
    "Tokens",
    "cross_encoder",
    "embedder",
    "judge",
    "missing",
    "model_identity",
]

Matrix = NDArray[np.float32]

# Keyed by whether Korean, Chinese or Japanese is involved.
EMBEDDERS = {
    False: "sentence-transformers/all-MiniLM-L6-v2",
    True: "ibm-granite/granite-embedding-107m-multilingual",
}
# The first release's multilingual embedder. Questions go on using its vectors until an ingest replaces them.
FORMER_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_ENTAILMENT = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
LARGE_ENGLISH_ENTAILMENT = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
RERANKERS = {False: "cross-encoder/ms-marco-MiniLM-L6-v2", True: "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"}


class Tokens(NamedTuple):
    """The judge's two scores for each token of a text and a question, and each token's place in the text."""

    scores: Matrix
    places: list[tuple[int, int] | None]  # None outside the text; the first token stands for the whole of it

    @classmethod
    def of(cls, scores: Matrix, encoding: Any) -> Tokens:
        return cls(
            scores,
            [at if part == 0 else None for at, part in zip(encoding.offsets, encoding.sequence_ids, strict=True)],
        )


class Encoder(Protocol):
    labels: list[str]

    def embed(self, texts: Sequence[str], role: Literal["query", "document"]) -> Matrix:
        """A unit vector for each text."""

    def logits(self, pairs: Sequence[tuple[str, str]]) -> Matrix:
        """A row of raw scores, one for each label, for each pair."""

    def tokens(self, pairs: Sequence[tuple[str, str]]) -> list[Tokens]:
        """What the judge makes of each text and its question."""


class _Failure(NamedTuple):
    error: MissingModelError
    tried: float
    wanted: float


_RETRY_SECONDS = 120
_Key = tuple[Kind, str, str, Path]
_loaded: dict[_Key, Encoder] = {}
_failed: dict[_Key, _Failure] = {}
_loading = threading.Lock()


def embedder(name: str, settings: Settings) -> Encoder:
    return _load("embedder", name, settings)


def cross_encoder(name: str, settings: Settings) -> Encoder:
    return _load("cross_encoder", name, settings)


def judge(name: str, settings: Settings) -> Encoder:
    return _load("judge", name, settings)


def missing(settings: Settings, since: float) -> dict[str, str]:
    """The models that were wanted since this moment of `time.monotonic()` and could not be had, with the causes."""
    failures = [(key, each) for key, each in list(_failed.items()) if key[3] == settings.cache]
    return {key[1].partition("@")[0]: each.error.cause for key, each in failures if each.wanted >= since}


def _load(kind: Kind, name: str, settings: Settings) -> Encoder:
    key = (kind, model_identity(name), settings.device, settings.cache)
    if key in _loaded:
        return _loaded[key]
    with _loading, clock.stopped():
        if (failure := _failed.get(key)) and time.monotonic() < failure.tried + _RETRY_SECONDS:
            _failed[key] = failure._replace(wanted=time.monotonic())
            raise MissingModelError(str(failure.error), failure.error.cause)
        try:
            _loaded[key] = _loaded.get(key) or _opened(kind, name, settings)
        except MissingModelError as error:
            _failed[key] = _Failure(error, time.monotonic(), time.monotonic())
            raise
        _failed.pop(key, None)
        return _loaded[key]


def _opened(kind: Kind, name: str, settings: Settings) -> Encoder:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    if settings.device == "cpu" and (encoder := prepared(kind, name, settings.cache)):
        return encoder
    from research_agent.encoders.torch_encoder import TorchEncoder

    return TorchEncoder(kind, name, settings.device)
