"""Fits the linear classifiers of `research_agent.encoders.classifier`."""

import json
import math
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer

from research_agent import encoders
from research_agent.encoders.classifier import FOLDER, Classifier
from research_agent.settings import Settings


def fit(
    name: str,
    labelled: Sequence[tuple[str, str]],
    form_of: Callable[[str], Collection[str]],
    model: Any,
    *,
    fewest_uses: int,
    least_weight: float = 0,
    meaning: float = 1,
) -> None:
    """Fits a linear model of scikit-learn to texts and their kinds, and stores it.

    `meaning` is the length of an embedding, where the form's features have length 1.
    """
    texts, kinds = zip(*labelled, strict=True)
    embedder = encoders.EMBEDDERS[not name.endswith("-english")]
    vectors = encoders.embedder(embedder, Settings()).embed(texts, "document")
    centre = vectors.mean(axis=0)
    scale = meaning / float(np.linalg.norm(vectors - centre, axis=1).mean())
    forms, names = list(map(form_of, texts)), DictVectorizer()
    uses = Counter(feature for form in forms for feature in form)
    common = names.fit_transform(
        {f: 1 / math.sqrt(len(form)) for f in form if uses[f] >= fewest_uses} for form in forms
    )
    model.fit(sparse.hstack([sparse.csr_matrix((vectors - centre) * scale), common], "csr"), kinds)
    classes, weights = model.classes_.tolist(), model.coef_.T
    of_form = zip(names.feature_names_, weights[len(centre) :].tolist(), strict=True)
    fitted = Classifier(
        embedder,
        classes,
        model.intercept_.round(3).tolist(),
        centre.astype(float).round(4).tolist(),
        (weights[: len(centre)] * scale).round(2).tolist(),
        pruned({feature: dict(zip(classes, row, strict=True)) for feature, row in of_form}, least_weight),
    )
    save(asdict(fitted), FOLDER / f"{name}.json")


def pruned(weights: Mapping[str, Mapping[str, float]], least: float) -> dict[str, dict[str, float]]:
    kept = {
        feature: {label: round(weight, 2) for label, weight in own.items() if abs(weight) >= least}
        for feature, own in sorted(weights.items())
    }
    return {feature: own for feature, own in kept.items() if own}


def save(weights: Mapping[str, Any], path: Path) -> None:
    path.write_text(json.dumps(weights, ensure_ascii=False, separators=(",", ":")) + "\n", "utf-8")
