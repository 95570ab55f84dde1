"""Checks a claim: its quotes exist, its figures are in them, and they support it."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from research_agent.language.figures import Figure
from research_agent.language.names import mentions
from research_agent.language.text import nfc, one_line, shorten
from research_agent.library.profiles import Profiles
from research_agent.settings import Settings
from research_agent.types import Claim, Evidence, Support, Verdict
from research_agent.verify.figures import is_a_bare_figure, unfounded_figures
from research_agent.verify.located import LocatedQuote, inputs_of
from research_agent.verify.quotes import cite_span, locate
from research_agent.verify.support import SupportCheck, Wording
from research_agent.verify.vetoes import is_verbatim

_SHORT_VALUE = 3  # words


@dataclass(frozen=True)
class Facts:
    """What code alone makes of a claim, and the wording that is left for a model to judge."""

    verdict: Verdict
    wording: Wording | None = None


class ClaimChecker:
    """A claim whose quote or figure fails is rejected. One that fails only support is doubtful, and is kept."""

    def __init__(self, settings: Settings, profiles: Profiles | None = None, own_counts: Collection[int] = ()) -> None:
        self.support, self._own_counts = SupportCheck(settings, profiles or Profiles({})), own_counts

    def check(
        self, claim: Claim, evidence: Mapping[str, Evidence], *, question: str = "", extracted: bool = False
    ) -> Verdict:
        return self.judged(self.facts(claim, evidence, question=question, extracted=extracted))

    def facts(
        self, claim: Claim, evidence: Mapping[str, Evidence], *, question: str, extracted: bool, answers: str = ""
    ) -> Facts:
        """`extracted` says that code put the claim together from its quotes, which leaves nothing to infer."""
        located = _located(claim, evidence)
        if isinstance(located, Verdict):
            return Facts(located)
        # A reader must see what was judged: the whole sentence, and not the part that the writer chose.
        located = located if extracted else [each.widened() for each in located]
        citations = tuple(cite_span(each.evidence, each.start, each.end) for each in located)
        text, is_advice = nfc(claim.text), claim.kind == "advice"
        passed = Verdict("supported", "", ("quote", "figures"), citations)
        if unfounded := unfounded_figures(
            text, located, evidence, question, advice=is_advice, own_counts=self._own_counts
        ):
            return Facts(replace(passed, verdict="rejected", reason=_unfounded(unfounded)))
        inputs = [found for cited in located for found in inputs_of(cited.evidence, evidence)]
        if aside := max(each.evidence.aside for each in [*located, *inputs]):
            reason = f"It rests on text marked '{aside}', which may not be in force."
            return Facts(replace(passed, verdict="doubtful", reason=reason))
        if extracted or is_verbatim(text, located):
            return Facts(passed)
        answers = answers or (question if is_a_bare_figure(text) or len(text.split()) == 1 else "")
        return Facts(passed, Wording(text, located, inputs, is_advice, answers))

    def check_text(self, claim: str, evidence_text: str) -> Verdict:
        """Checks a claim against a text, all of which counts as quoted."""
        return self.judged(facts_of_text(claim, evidence_text))

    def judged(self, facts: Facts) -> Verdict:
        return with_support(facts.verdict, self.support.judge(facts.wording)) if facts.wording else facts.verdict


def facts_of_text(claim: str, evidence_text: str) -> Facts:
    claim, item = nfc(claim), Evidence(source="", text=nfc(evidence_text).strip())
    if not claim.strip() or not item.text:
        return Facts(Verdict("rejected", "The claim or the evidence is empty. Give both."))
    located = [LocatedQuote(item, 0, len(item.text))]
    if unfounded := unfounded_figures(claim, located, {}):
        return Facts(Verdict("rejected", _unfounded(unfounded), ("figures",)))
    # With no question, a figure or a name alone asserts only that the text has it.
    is_a_name = claim.istitle() and len(claim.split()) <= _SHORT_VALUE and mentions(item.text, claim)
    is_settled = is_a_bare_figure(claim) or is_a_name or is_verbatim(claim, located)
    return Facts(Verdict("supported", "", ("figures",)), None if is_settled else Wording(claim, located))


def with_support(verdict: Verdict, support: Support) -> Verdict:
    outcome: Literal["supported", "doubtful"] = "supported" if support.state == "holds" else "doubtful"
    return replace(verdict, verdict=outcome, reason=support.reason, checks=verdict.checks + support.checks)


def _located(claim: Claim, evidence: Mapping[str, Evidence]) -> list[LocatedQuote] | Verdict:
    if not claim.text.strip():
        return Verdict("rejected", "The claim is empty. Write the statement in `text`.")
    if not claim.citations:
        return Verdict("rejected", "The claim cites nothing. Add an evidence id and a quote from it.", ("quote",))
    located = []
    for quote in claim.citations:
        item = evidence.get(quote.evidence) or evidence.get(quote.evidence.strip("[] ").upper())
        if item is None:
            reason = f"There is no evidence '{shorten(quote.evidence, 20)}'. Cite an id from a tool's result."
            return Verdict("rejected", reason, ("quote",))
        if (span := locate(item, quote.quote)) is None:
            return Verdict("rejected", _misquoted(quote.quote, quote.evidence, evidence), ("quote",))
        located.append(LocatedQuote(item, *span))
    return located


def _misquoted(quote: str, cited: str, evidence: Mapping[str, Evidence]) -> str:
    shown = f'The quote "{shorten(one_line(quote), 80)}"'
    if holder := next((name for name, item in evidence.items() if locate(item, quote)), None):
        return f"{shown} is not in {cited} but in {holder}. Cite {holder}."
    return f"{shown} is not in {cited}. Copy a phrase or a whole row exactly, in its own language."


def _unfounded(figures: Sequence[Figure]) -> str:
    listed = ", ".join(dict.fromkeys(one_line(figure.text) for figure in figures))
    return (
        f"The quotes do not state {listed}. Quote the words or row that hold it, under a heading that gives its "
        "unit and scale (such as 'in millions'), or cite a calculation."
    )
