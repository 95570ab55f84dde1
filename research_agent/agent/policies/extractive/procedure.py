"""What the extractive policy follows for one kind of question."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from research_agent.agent.state import State
from research_agent.answers.draft import Draft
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
        self._results: dict[Ask, list[Evidence]] = {}
        for step in state.turn.steps:
            results = {result.call_id: result for result in step.results}
            for call in step.decided.message.calls:
                shown = [state.evidence[label] for label in results[call.id].shown]
                self._results.setdefault(Ask(call.name, call.arguments), shown)
        self.evidence = [state.evidence[label] for label in state.turn.shown]

    def made(self, call: Ask) -> bool:
        return call in self._results

    def of(self, call: Ask) -> list[Evidence]:
        return self._results.get(call, [])

    def documents(self, call: Ask) -> list[Evidence]:
        """A search's passages. Where the budget or a model's own searches came in its place, all that was found."""
        return self.of(call) or [item for item in self.evidence if item.kind == "document"]


class Procedure(Protocol):
    @property
    def plan(self) -> Sequence[str]: ...

    def calls(self, found: Results) -> Sequence[Ask]:
        """Every call wanted, given what has been found. The research ends when all of them have been made."""

    def draft(self, found: Results) -> Draft: ...
