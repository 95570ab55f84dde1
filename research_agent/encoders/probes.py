"""Whether a model gives the outputs that it should. `python -m benchmarks.pin_models` writes `known_models.json`."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

import numpy as np

from research_agent.encoders import Encoder, Matrix
from research_agent.encoders.cache import Kind

KNOWN_FILE = Path(__file__).with_name("known_models.json")
# For each default model: its `revision`, the original's `outputs`, and the `precision` to convert it to.
KNOWN: dict[str, dict[str, Any]] = json.loads(KNOWN_FILE.read_bytes())
PAIRS = [
    ("How long is the warranty?", "The warranty lasts 24 months from the day of delivery."),
    ("The office closes at six.", "The office never closes."),
    ("The board met in March and approved the budget.", "A budget was approved."),
    ("연차 휴가는 며칠인가요?", "1년 이상 근무한 직원에게 15일의 유급 휴가를 준다."),
    ("Who audits the accounts?", "Net sales rose 4% to $1,250 million, led by Europe. " * 12),
]
_MIN_COSINE = 0.98
# On average, as a share of the outputs' range. Known outputs are a sample, and come from another processor.
_MAX_ERROR, _MAX_FROM_KNOWN = 0.06, 0.09
_SAMPLED = 48


def outputs(kind: Kind, encoder: Encoder, pairs: list[tuple[str, str]] = PAIRS) -> Matrix:
    if kind == "cross_encoder":
        return encoder.logits(pairs)
    if kind == "judge":
        judged = encoder.tokens([(text, question) for question, text in pairs])
        return np.array([found.scores[0, 0] for found in judged])
    queries, documents = zip(*pairs, strict=True)
    return np.vstack([encoder.embed(queries, "query"), encoder.embed(documents, "document")])


def sample(values: Matrix) -> Matrix:
    return np.asarray(values.ravel()[np.linspace(0, values.size - 1, min(values.size, _SAMPLED)).astype(int)])


def agree(kind: Kind, expected: Matrix, actual: Matrix) -> bool:
    if kind == "embedder":
        return bool((expected * actual).sum(axis=1).min() >= _MIN_COSINE)
    return _are_close(expected, actual, _MAX_ERROR)


def fault(kind: Kind, name: str, encoder: Encoder) -> str:
    """What is wrong with this model, if anything."""
    if name in KNOWN:
        is_right = _are_close(np.array(KNOWN[name]["outputs"]), sample(outputs(kind, encoder)), _MAX_FROM_KNOWN)
        return "" if is_right else "its outputs are not the known ones"
    # A download that lacks the vocabulary still loads, and then reads every word as the same unknown one.
    one, other = (outputs(kind, encoder, [(text, text)]) for text in ("the office is open", "a board was here"))
    return "it cannot tell one word from another" if np.array_equal(one, other) else ""


def _are_close(expected: Matrix, actual: Matrix, share: float) -> bool:
    return expected.shape == actual.shape and bool(np.abs(expected - actual).mean() <= share * np.ptp(expected))
