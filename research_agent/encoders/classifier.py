"""Linear classifiers of short texts, on a text's embedding and its form. `training.classifiers` fits them."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from research_agent import encoders
from research_agent.language.text import has_hangul, is_cjk
from research_agent.settings import Settings

FOLDER = Path(__file__).with_name("classifiers")


@dataclass(frozen=True)
class Classifier:
    embedder: str
    kinds: list[str]
    biases: list[float]
    centre: list[float]  # of the embeddings that it was fitted to
    embedding: list[list[float]]  # by dimension, and then by kind
    form: dict[str, dict[str, float]]  # by feature, and then by kind

    def vectors(self, texts: Sequence[str], settings: Settings) -> encoders.Matrix:
        """Raises `MissingModelError` if the embedder cannot be had."""
        return encoders.embedder(self.embedder, settings).embed(texts, "document")

    def scores(self, form: Collection[str], vector: encoders.Matrix | None = None) -> dict[str, float]:
        """Returns each kind's score for one text. With no vector, they rest on its form alone."""
        by_meaning = 0 if vector is None else (vector - self.centre) @ np.array(self.embedding)
        scores = dict(zip(self.kinds, (np.array(self.biases) + by_meaning).tolist(), strict=True))
        for feature in form:
            for kind, weight in self.form.get(feature, {}).items():
                scores[kind] += weight / math.sqrt(len(form))
        return scores


@cache
def classifier(name: str) -> Classifier:
    return Classifier(**json.loads((FOLDER / f"{name}.json").read_bytes()))


def name_for(task: str, text: str) -> str:
    """Returns the name of the task's classifier for this text's language. An English one needs no larger embedder."""
    return f"{task}-{'multilingual' if has_hangul(text) or is_cjk(text) else 'english'}"


def form_of(sentence: str) -> set[str]:
    """Returns the features that show mood and person, which an embedding blurs: words, their pairs, and endings."""
    words = re.findall(r"\w+|[.:?,]", re.sub(r"\d+", "0", sentence.lower()))
    features = {*words, *map(" ".join, pairwise(["^", *words])), *(f"~{word[-2:]}" for word in words)}
    return features | {f"{sentence[-length:]}$" for length in range(1, 6)}
