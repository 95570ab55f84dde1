"""Tells a statement of fact from the writer's own words. `python -m training.sentence_kinds` fits the classifier."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, cast

from research_agent.settings import Settings

CLASSIFIER = "sentence-kinds"

SentenceKind = Literal["fact", "advice", "gap", "other"]


def kinds_of(texts: Sequence[str], settings: Settings) -> list[SentenceKind]:
    """Returns each sentence's kind. Raises `ResearchError` if the embedder cannot be had."""
    from research_agent.encoders.classifier import classifier, form_of

    fitted = classifier(CLASSIFIER)
    scores = map(fitted.scores, map(form_of, texts), fitted.vectors(texts, settings))
    return [cast(SentenceKind, max(each, key=each.__getitem__)) for each in scores]
