"""The support check: rules, then an entailment model, on whether the quotes mean what the claim says."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from research_agent.errors import ResearchError
from research_agent.language.figures import find_figures
from research_agent.language.figures.stating import states
from research_agent.language.overlap import coverage
from research_agent.language.sentences import sentences
from research_agent.language.text import has_hangul, language_of
from research_agent.library.profiles import Profiles
from research_agent.settings import Settings
from research_agent.types import Evidence
from research_agent.verify.figures import claimed_in, mentions_in, notes_of
from research_agent.verify.located import LocatedQuote, inputs_of
from research_agent.verify.premise import is_excerpted, premise
from research_agent.verify.vetoes import comparison, objection

_DEFAULT_MODEL = Settings.model_fields["entailment_model"].default
_CONTRADICTED = "The quotes seem to say otherwise. Say only what they say."
_NOT_SHOWN = "The quotes do not show all of this. Quote the words that do, or leave that part out."
_NEXT_CLAUSE = re.compile(r"; |,? (?:while|whereas|but|plus|and(?= [$€£₩]?\d)) |, (?:and|with) |(?<=[고며]), ")
_NEXT_AMOUNT = re.compile(r"([$€£₩]\d[^,;]*?) and (?=[A-Z][^,;]*[$€£₩]\d)")  # "A costs $15 and B costs $40"
_USUAL_COVERAGE = 0.7
_LEAST_COVERAGE = 0.4  # without a model


@dataclass(frozen=True)
class Support:
    holds: bool
    reason: str = ""
    complete: bool = True  # false when only the rules ran


@dataclass(frozen=True)
class _Odds:
    """The log odds of entailment: against everything else, and against contradiction alone."""

    entailed: float
    uncontradicted: float


class SupportCheck:
    def __init__(self, settings: Settings, profiles: Profiles) -> None:
        self._settings, self._profiles = settings, profiles
        self._unavailable = ""  # kept, so that a download which fails is tried once and not for each claim

    def judge(self, claim: str, located: Sequence[LocatedQuote], evidence: Mapping[str, Evidence]) -> Support:
        inputs = [found for cited in located for found in inputs_of(cited.evidence, evidence)]
        if reason := objection(claim, located, inputs, self._profiles):
            return Support(False, reason)
        if _is_a_bare_figure(claim):
            return Support(True, complete=False)  # a table's cell, with no wording to judge
        located = [*inputs, *located]
        # The model overlooks a false sentence beside a true one, so each stands alone.
        whole = self._entailed([(part, located) for part in (sentences(claim) if len(claim) > 120 else [claim])])
        # It also takes one quote's figure for a contradiction of another's, so each clause may face its own quote.
        if not whole.holds and whole.complete and (parts := _clause_by_clause(claim, located)):
            return Support(True) if self._entailed(parts).holds else whole
        return whole

    def _entailed(self, parts: Sequence[tuple[str, Sequence[LocatedQuote]]]) -> Support:
        pairs = [(premise(part, located), part) for part, located in parts]
        shares = [_share(part, located, [shown for shown, _ in pairs]) for part, located in parts]
        try:
            odds = self._odds(pairs)
        except ResearchError as error:
            self._unavailable = str(error)
            holds = min(shares) >= _LEAST_COVERAGE
            return Support(holds, f"{'' if holds else _NOT_SHOWN} Only rules checked support. {error}".strip(), False)
        compares = any(comparison(part) is not None for part, _ in parts)
        for (_, located), found, share in zip(parts, odds, shares, strict=True):
            reckoned = compares or any(cited.evidence.kind == "calculation" for cited in located)
            if not _is_enough(found, share, excerpted=is_excerpted(located), reckoned=reckoned):
                if reckoned and not compares and len(parts) == 1 and share >= _USUAL_COVERAGE:
                    return Support(True, complete=False)  # it takes a sum for a contradiction of its parts
                return Support(False, _CONTRADICTED if found.uncontradicted < found.entailed + 0.7 else _NOT_SHOWN)
        return Support(True)

    def _odds(self, pairs: Sequence[tuple[str, str]]) -> list[_Odds]:
        import numpy as np

        from research_agent import encoders

        if self._unavailable:
            raise ResearchError(self._unavailable)
        name = self._settings.entailment_model
        if name == _DEFAULT_MODEL and not any(has_hangul(text) for pair in pairs for text in pair):
            name = encoders.ENGLISH_ENTAILMENT  # more accurate than the multilingual default, and faster
        model = encoders.cross_encoder(name, self._settings)
        if "entailment" not in model.labels:
            raise ResearchError(f"The model {name} has no 'entailment' label. Set entailment_model to an NLI model.")
        entailment = model.labels.index("entailment")
        others = [index for index in range(len(model.labels)) if index != entailment]
        against = [model.labels.index("contradiction")] if "contradiction" in model.labels else others
        return [
            _Odds(*(float(row[entailment] - np.logaddexp.reduce(row[rivals])) for rivals in (others, against)))
            for row in model.logits(pairs)
        ]


def _share(claim: str, located: Sequence[LocatedQuote], premises: Sequence[str]) -> float:
    """How much of the claim's wording is the source's. Shared words say nothing about a translation."""
    if all(cited.is_computed or language_of(claim) != language_of(cited.whole) for cited in located):
        return _USUAL_COVERAGE
    return coverage(claim, "\n".join([*premises, *(cited.everything for cited in located)]))


def _is_a_bare_figure(claim: str) -> bool:
    return [figure.text for figure in find_figures(claim)] == [claim.strip(" .")]


def _clause_by_clause(claim: str, located: Sequence[LocatedQuote]) -> list[tuple[str, Sequence[LocatedQuote]]]:
    """Each clause with the quotes that give its figures, or with all of them if it has none."""
    parts: list[tuple[str, Sequence[LocatedQuote]]] = []
    for clause in _NEXT_CLAUSE.split(_NEXT_AMOUNT.sub(r"\1; ", claim)):
        claimed = claimed_in(clause)
        giving = [
            cited
            for cited in located
            if any(states(source, each) for source in mentions_in(cited.whole, notes_of(cited)) for each in claimed)
        ]
        parts.append((clause, giving or located))
    return parts if len(parts) > 1 and any(len(giving) < len(located) for _, giving in parts) else []


def _is_enough(odds: _Odds, share: float, *, excerpted: bool, reckoned: bool) -> bool:
    """The weights are tuned for the default models; docs/verification.md says on what."""
    surplus = share - _USUAL_COVERAGE
    if excerpted:
        # What the model finds missing may be in the part it was not shown, so the words of the whole count for more.
        return (odds.entailed + odds.uncontradicted) / 2 + 20 * surplus > -2
    if reckoned:
        # The model cannot calculate or compare, and code has: only its firm refusal counts.
        return odds.uncontradicted > -2.5 and odds.entailed + 5 * surplus > -4
    return odds.uncontradicted > 0 and odds.entailed + 5 * surplus > -1.5
