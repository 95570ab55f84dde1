"""Chooses statements for a report: nothing twice, and a document that is in force before one that is not."""

from __future__ import annotations

from collections.abc import Iterable

from research_agent.agent.policies.extractive.ranking import Ranker
from research_agent.answers.statements import Statement
from research_agent.compare.precedence import leader
from research_agent.compare.sides import Comparer
from research_agent.language.text import squeeze
from research_agent.types import Evidence

_NEAR_DUPLICATE = 0.8


class Selection:
    def __init__(self, ranker: Ranker, evidence: Iterable[Evidence]) -> None:
        self._comparer = Comparer(ranker.library, evidence)
        self.cases = self._comparer.cases
        self._used: list[Statement] = []

    def is_used(self, statement: Statement) -> bool:
        return any(self._repeats(statement, used) for used in self._used)

    def in_force(self, statement: Statement) -> bool:
        return self._comparer.profiles.of(statement.evidence.source).in_force

    def take(self, statement: Statement) -> list[Statement]:
        """What to report for this statement: itself, what supersedes it, or each side of an open disagreement."""
        if self.is_used(statement):
            return []
        sides = self._comparer.sides(statement)
        self._used += [each for side in sides for each in side.statements]
        return self.prevailing(statement)

    def prevailing(self, statement: Statement) -> list[Statement]:
        standing = self._comparer.profiles.of
        voices = [
            max(
                side.statements,
                key=lambda each: (
                    standing(each.evidence.source).precedence
                    if len(sides) > 1
                    else (standing(each.evidence.source).in_force,)
                ),
            )
            for sides in [self._comparer.sides(statement)]
            for side in sides
        ]
        leading, _ = leader([standing(voice.evidence.source) for voice in voices])
        if leading is not None:
            return [voices[leading]]
        voices.sort(key=lambda voice: standing(voice.evidence.source).precedence, reverse=True)
        return list(filter(self.in_force, voices)) or voices

    def _repeats(self, one: Statement, other: Statement) -> bool:
        if (
            self._comparer.profiles.of(one.evidence.source).subject
            != self._comparer.profiles.of(other.evidence.source).subject
        ):
            return False  # two parties may use the same words
        if squeeze(one.core) in squeeze(other.text) or squeeze(other.core) in squeeze(one.text):
            return True
        same_figures = {figure.value for figure in one.figures} <= {figure.value for figure in other.figures}
        return same_figures and len(one.terms & other.terms) >= _NEAR_DUPLICATE * len(one.terms | other.terms)
