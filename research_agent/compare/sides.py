"""Finds statements from different documents that speak of the same thing, and sorts them by the value they give.

A false conflict costs a reader's trust, so where the wording leaves doubt there is none.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from research_agent.answers.statements import Statement, statements_of
from research_agent.compare import values
from research_agent.compare.cases import Cases
from research_agent.language.text import language_of
from research_agent.library.library import Library
from research_agent.types import Evidence

_SAME_WORDS, _SOME_WORDS, _SAME_MEANING = 0.75, 0.25, 0.72
_SHORT = 240


@dataclass
class Side:
    """One value, and a statement from each document that gives it."""

    value: str
    statements: list[Statement] = field(default_factory=list)


class Comparer:
    def __init__(self, library: Library, evidence: Iterable[Evidence]) -> None:
        self._library, self.profiles = library, library.profiles
        self.cases = Cases(self.profiles)
        self._pool = [s for item in evidence if item.kind in ("document", "web") for s in statements_of(item)]

    def sides(self, anchor: Statement) -> list[Side]:
        """The anchor's own side first, with the documents that agree; then any that differ."""
        sides = [Side("", [anchor])]
        for other in self._counterparts(anchor):
            if difference := values.difference(anchor, other):
                sides[0].value = sides[0].value or difference[0]
                side = next((side for side in sides[1:] if not values.difference(side.statements[0], other)), None)
                if side is None:
                    sides.append(side := Side(difference[1]))
                side.statements.append(other)
            elif values.agree(anchor, other):
                sides[0].statements.append(other)
        return sides

    def _counterparts(self, anchor: Statement) -> list[Statement]:
        """From each other document, the one statement that is most nearly about the same thing."""
        alike = self._alike(anchor, [other for other in self._pool if _origin(other) != _origin(anchor)])
        best = {_origin(other): other for other in sorted(alike, key=lambda other: alike[other])}
        own = [rival for rival in self._pool if _origin(rival) == _origin(anchor) and rival.core != anchor.core]
        # The anchor's own document may answer a statement better elsewhere.
        return [
            other
            for other in reversed(best.values())
            if all(likeness <= alike[other] + 0.02 for likeness in self._alike(other, own).values())
        ]

    def _alike(self, anchor: Statement, others: list[Statement]) -> dict[Statement, float]:
        """Those that are about the same thing, each with how closely."""
        alike, unsure = {}, {}
        for other in others:
            if not values.comparable(anchor, other):
                continue
            ours, theirs = values.frame(anchor), values.frame(other)
            overlap = 2 * len(ours & theirs) / max(1, len(ours) + len(theirs))
            translated = language_of(anchor.core) != language_of(other.core)
            if (overlap < _SOME_WORDS and not translated) or self.cases.differ(anchor, other):
                continue
            if overlap >= _SAME_WORDS:
                alike[other] = 1 + overlap
            elif self._could_be_paraphrases(anchor, other):
                unsure[other] = overlap
        cosines = self._library.searcher.likeness(values.wording(anchor), list(map(values.wording, unsure)))
        return alike | {
            s: cosine + unsure[s] for s, cosine in zip(unsure, cosines, strict=True) if cosine >= _SAME_MEANING
        }

    def _could_be_paraphrases(self, one: Statement, other: Statement) -> bool:
        """Loose wording is trusted only for short statements of one amount, about the same names."""
        kinds = {values.kind(figure) for figure in one.figures if figure.unit} & {*map(values.kind, other.figures)}
        return bool(kinds - {"date"}) and all(
            len(ours.core) <= _SHORT
            and len(values.unmatched(ours, theirs)) <= 1
            and not any(map(str.isascii, self.cases.names_missing_from(ours, theirs)))
            for ours, theirs in ((one, other), (other, one))
        )


def _origin(statement: Statement) -> str:
    return statement.evidence.digest or statement.evidence.source
