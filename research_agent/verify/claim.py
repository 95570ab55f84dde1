"""Checks a claim: its quotes exist, its figures are in them, and they support it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from research_agent.language.figures import Figure
from research_agent.language.text import nfc, one_line, shorten
from research_agent.library.profiles import Profiles
from research_agent.settings import Settings
from research_agent.types import Citation, Claim, Evidence, Verdict
from research_agent.verify.figures import unfounded_figures
from research_agent.verify.located import LocatedQuote
from research_agent.verify.quotes import cite, locate
from research_agent.verify.support import SupportCheck
from research_agent.verify.vetoes import is_verbatim


class ClaimChecker:
    """A claim whose quote or figure fails is rejected. One that fails only support is doubtful, and is kept."""

    def __init__(self, settings: Settings, profiles: Profiles | None = None) -> None:
        self._support = SupportCheck(settings, profiles or Profiles({}))

    def check(
        self, claim: Claim, evidence: Mapping[str, Evidence], *, question: str = "", extracted: bool = False
    ) -> Verdict:
        """`extracted` says that code put the claim together from its quotes, which leaves nothing to infer."""
        if not claim.text.strip():
            return Verdict("rejected", "The claim is empty. Write the statement in `text`.")
        if not claim.citations:
            return Verdict("rejected", "The claim cites nothing. Add an evidence id and a quote from it.", ("quote",))
        located: list[LocatedQuote] = []
        citations: list[Citation] = []
        for quote in claim.citations:
            item = evidence.get(quote.evidence) or evidence.get(quote.evidence.strip("[] ").upper())
            if item is None:
                reason = f"There is no evidence '{shorten(quote.evidence, 20)}'. Cite an id from a tool's result."
                return Verdict("rejected", reason, ("quote",))
            span, citation = locate(item, quote.quote), cite(item, quote.quote)
            if span is None or citation is None:
                return Verdict("rejected", _misquoted(quote.quote, quote.evidence, evidence), ("quote",))
            located.append(LocatedQuote(item, *span))
            citations.append(citation)
        text = nfc(claim.text)
        checks = ("quote", "figures")
        if unfounded := unfounded_figures(text, located, evidence, question, advice=claim.kind == "advice"):
            return Verdict("rejected", _unfounded(unfounded), checks, tuple(citations))
        if extracted or claim.kind == "advice":
            return Verdict("supported", "", checks, tuple(citations))
        return self._supported(text, located, evidence, checks, tuple(citations))

    def check_text(self, claim: str, evidence_text: str) -> Verdict:
        """Checks a claim against a text, all of which counts as quoted."""
        claim, item = nfc(claim), Evidence(source="", text=nfc(evidence_text).strip())
        if not claim.strip() or not item.text:
            return Verdict("rejected", "The claim or the evidence is empty. Give both.")
        located = [LocatedQuote(item, 0, len(item.text))]
        if unfounded := unfounded_figures(claim, located, {}):
            return Verdict("rejected", _unfounded(unfounded), ("figures",))
        return self._supported(claim, located, {}, ("figures",), ())

    def _supported(
        self,
        claim: str,
        located: Sequence[LocatedQuote],
        evidence: Mapping[str, Evidence],
        checks: tuple[str, ...],
        citations: tuple[Citation, ...],
    ) -> Verdict:
        if is_verbatim(claim, located):
            return Verdict("supported", "", checks, citations)
        support = self._support.judge(claim, located, evidence)
        checks += ("support",) if support.complete else ()
        return Verdict("supported" if support.holds else "doubtful", support.reason, checks, citations)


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
