"""Asks a local model whether one text follows from another. Claims and conflicts are both judged here."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from research_agent.errors import ResearchError
from research_agent.language.text import has_hangul
from research_agent.settings import Settings

MULTILINGUAL: str = Settings.model_fields["entailment_model"].default

Pair = tuple[str, str]  # a premise, and what may follow from it


@dataclass(frozen=True)
class Odds:
    """Log odds."""

    entailed: float  # against everything else
    uncontradicted: float  # entailed, against contradicted alone
    contradicted: float  # against everything else


class Entailment:
    def __init__(self, settings: Settings, *, large: bool) -> None:
        """The `large` English model is far better on reworded clauses, and three times as slow."""
        self._settings, self._large = settings, large
        self._unavailable: dict[str, ResearchError] = {}  # so that a download which fails is not tried for each pair

    def model_for(self, pairs: Sequence[Pair]) -> str:
        from research_agent.encoders import ENGLISH_ENTAILMENT, LARGE_ENGLISH_ENTAILMENT

        named, english = self._settings.entailment_model, (ENGLISH_ENTAILMENT, LARGE_ENGLISH_ENTAILMENT)
        if any(has_hangul(text) for pair in pairs for text in pair):
            return MULTILINGUAL if named in english else named
        return english[self._large] if named == MULTILINGUAL else named

    def odds(self, pairs: Sequence[Pair]) -> list[Odds]:
        """Raises `ResearchError` if the model cannot be had."""
        import numpy as np

        from research_agent import encoders

        if (name := self.model_for(pairs)) in self._unavailable:
            raise self._unavailable[name]
        try:
            model = encoders.cross_encoder(name, self._settings)
        except ResearchError as error:
            self._unavailable[name] = error
            raise
        if "entailment" not in model.labels:
            raise ResearchError(f"The model {name} has no 'entailment' label. Set entailment_model to an NLI model.")
        yes = [model.labels.index("entailment")]
        others = [at for at in range(len(model.labels)) if at not in yes]
        no = [at for at in others if model.labels[at] == "contradiction"] or others
        rest = [at for at in range(len(model.labels)) if at not in no]
        contests = ((yes, others), (yes, no), (no, rest))
        return [
            Odds(*(float(np.logaddexp.reduce(row[one]) - np.logaddexp.reduce(row[other])) for one, other in contests))
            for row in model.logits(pairs)
        ]
