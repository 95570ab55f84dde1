"""What the extractive policy follows for one kind of question."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from research_agent.agent.events import Observed
from research_agent.agent.state import State
from research_agent.answers.draft import Draft
from research_agent.language.overlap import coverage
from research_agent.types import Evidence


@dataclass(frozen=True)
class Ask:
    """A tool call that a procedure wants."""

    tool: str
    arguments: str


def ask(tool: str, **arguments: Any) -> Ask:
    return Ask(
        tool, json.dumps({name: value for name, value in arguments.items() if value is not None}, ensure_ascii=False)
    )


class Results:
    """What this turn's calls have returned so far."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._results: dict[Ask, Observed] = {}
        for step in state.turn.steps:
            results = {result.call_id: result for result in step.results if result.outcome != "skipped"}
            for call in step.decided.message.calls:
                if call.id in results:
                    self._results.setdefault(Ask(call.name, call.arguments), results[call.id])

    def made(self, call: Ask) -> bool:
        return call in self._results

    def evidence(self, call: Ask) -> list[Evidence]:
        return [self._state.evidence[label] for label in self._results[call].shown] if self.made(call) else []

    def draft(self, call: Ask) -> Draft:
        return (self._results[call].draft if self.made(call) else None) or Draft([])

    def sources(self, draft: Draft) -> set[str]:
        return {self._state.evidence[quote.evidence].source for quote in draft.quotes}


class Procedure(Protocol):
    @property
    def plan(self) -> Sequence[str]: ...

    def calls(self, found: Results) -> Sequence[Ask]:
        """Every call wanted, given what has been found. The research ends when all of them have been made."""

    def draft(self, found: Results) -> Draft: ...


@dataclass
class OneCall:
    call: Ask
    plan: Sequence[str]
    gap: str  # if it finds nothing; none for a call whose result is not claims

    def calls(self, found: Results) -> list[Ask]:
        return [self.call]

    def draft(self, found: Results) -> Draft:
        draft = found.draft(self.call)
        return (
            draft if draft.has_claims or draft.conflicts or draft.gaps or not self.gap else Draft([], gaps=[self.gap])
        )


@dataclass
class Fallback:
    """A procedure, and another for when it finds nothing."""

    first: Procedure
    second: Procedure

    @property
    def plan(self) -> Sequence[str]:
        return self.first.plan

    def calls(self, found: Results) -> Sequence[Ask]:
        calls = self.first.calls(found)
        return (
            self.second.calls(found)
            if all(map(found.made, calls)) and not self.first.draft(found).has_claims
            else calls
        )

    def draft(self, found: Results) -> Draft:
        first = self.first.draft(found)
        return first if first.has_claims else self.second.draft(found)


@dataclass
class Attempt:
    """A call that settles some questions, and the procedure for the rest."""

    call: Ask
    otherwise: Procedure
    question: str

    @property
    def plan(self) -> Sequence[str]:
        return self.otherwise.plan

    def calls(self, found: Results) -> Sequence[Ask]:
        first = found.draft(self.call)
        is_settled = first.has_claims and not first.is_tentative
        return [self.call] if is_settled or not found.made(self.call) else self.otherwise.calls(found)

    def draft(self, found: Results) -> Draft:
        first, second = found.draft(self.call), self.otherwise.draft(found)
        if second.has_claims and not (first.has_claims and self._is_better(first, second, found)):
            return second
        return first if first.has_claims else replace(second, gaps=first.gaps or second.gaps)

    def _is_better(self, computed: Draft, quoted: Draft, found: Results) -> bool:
        """Than a few rows of the same sheet, or than a sentence that speaks of only part of what was asked."""
        leading = Draft(quoted.answer[:1]) if quoted.answer else quoted
        shares = [coverage(self.question, each.answer[0].text) for each in (computed, quoted) if each.answer]
        return found.sources(leading) <= found.sources(computed) or (len(shares) == 2 and shares[1] < shares[0] == 1)
