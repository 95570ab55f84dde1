"""Linear classifiers of short texts, on a text's embedding and its form. `training.classifiers` fits them."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from research_agent import encoders
from research_agent.language.text import needs_multilingual_model
from research_agent.settings import Settings

FOLDER = Path(__file__).with_name("classifiers")

Weights = Mapping[str, Mapping[str, float]]  # by feature, and then by label


@dataclass(frozen=True)
class Classifier:
    embedder: str
    kinds: list[str]
    biases: list[float]
    centre: list[float]  # of the embeddings that it was fitted to
    embedding: list[list[float]]  # by dimension, and then by kind
    form: Weights

    def vectors(self, texts: Sequence[str], settings: Settings) -> encoders.Matrix:
        """Returns the texts' embeddings. Raises `MissingModelError` if the embedder cannot be had."""
        return encoders.embedder(self.embedder, settings).embed(texts, "document")

    def scores(self, form: Collection[str], vector: encoders.Matrix | None = None) -> dict[str, float]:
        """Returns each kind's score for one text. With no vector, they rest on its form alone."""
        by_meaning = 0 if vector is None else (vector - self.centre) @ self._embedding_matrix
        scores = dict(zip(self.kinds, (np.array(self.biases) + by_meaning).tolist(), strict=True))
        for kind, total in summed_weights(form, self.form).items():
            scores[kind] += total / math.sqrt(len(form))
        return scores

    @cached_property
    def _embedding_matrix(self) -> encoders.Matrix:
        return np.array(self.embedding)


def summed_weights(features: Iterable[str], weights: Weights) -> dict[str, float]:
    """Returns the total weight that the features give to each label."""
    sums: dict[str, float] = {}
    for feature in features:
        for label, weight in weights.get(feature, {}).items():
            sums[label] = sums.get(label, 0) + weight
    return sums


@cache
def classifier(name: str) -> Classifier:
    return Classifier(**json.loads((FOLDER / f"{name}.json").read_bytes()))


def name_for(task: str, text: str) -> str:
    """Returns the name of the task's classifier for this text's language. An English one needs no larger embedder."""
    return f"{task}-{'multilingual' if needs_multilingual_model(text) else 'english'}"


def form_of(sentence: str) -> set[str]:
    """Returns the features that show mood and person, which an embedding blurs: words, their pairs, and endings."""
    words = re.findall(r"\w+|[.:?,]", re.sub(r"\d+", "0", sentence.lower()))
    features = {*words, *map(" ".join, pairwise(["^", *words])), *(f"~{word[-2:]}" for word in words)}
    return features | {f"{sentence[-length:]}$" for length in range(1, 6)}
