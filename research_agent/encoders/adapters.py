"""The answer judges: each is a public entailment model plus an adapter that ships with the package."""

from __future__ import annotations

import hashlib
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).with_name("judges")

ENGLISH_JUDGE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli+judge"
MULTILINGUAL_JUDGE = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7+judge"
ADAPTERS = {ENGLISH_JUDGE: _FOLDER / "english.safetensors", MULTILINGUAL_JUDGE: _FOLDER / "multilingual.safetensors"}


def repository_of(name: str) -> str:
    """Returns the name under which a model's weights are downloaded."""
    return name.removesuffix("+judge")


@cache
def adapter_digest(name: str) -> str:
    return hashlib.sha256(ADAPTERS[name].read_bytes()).hexdigest()[:12]
