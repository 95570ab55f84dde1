"""Chooses a procedure for the question and follows it through the same loop as a model would."""

from __future__ import annotations

import json
from dataclasses import asdict

from research_agent.agent.budget import Budget
from research_agent.agent.events import Decided, Event, Spent, Stopped
from research_agent.agent.policies.extractive import arithmetic, briefing, comparison, tables
from research_agent.agent.policies.extractive.answering import Answering
from research_agent.agent.policies.extractive.follow_up import standalone
from research_agent.agent.policies.extractive.procedure import Ask, Procedure, Results, ask
from research_agent.agent.policies.extractive.ranking import Ranker
from research_agent.agent.state import State
from research_agent.llm import Call, Message
from research_agent.tools import Context


class ExtractivePolicy:
    def __init__(self, context: Context, tools: set[str], budget: Budget) -> None:
        self._context, self._tools, self._budget = context, tools, budget
        self._procedure: Procedure | None = None

    def step(self, state: State) -> Event:
        turn, found = state.turn, Results(state)
        if not turn.stop and any(seen.outcome == "failed" and seen.tool == "search_documents" for seen in turn.results):
            return Stopped("search_failed")  # or it would pass for a lack of evidence
        procedure = self._procedure = self._procedure or self._choose(state)
        wanted = [call for call in procedure.calls(found) if call.tool in self._tools and not found.made(call)]
        # After a stop there is no more searching, unless the model left nothing to report and the budget allows it.
        rescue = turn.handed_over and not found.evidence and self._budget.seconds_left(turn) > 0
        if turn.stop:
            wanted = wanted[: max(0, self._budget.calls_left(turn))] if rescue and turn.stop.reason != "stopped" else []
        elif not turn.steps and self._budget.calls_left(turn) > len(wanted):
            wanted.insert(0, ask("plan", steps=list(procedure.plan)))
        wanted = list(dict.fromkeys(wanted)) or [
            Ask("finish", json.dumps(asdict(procedure.draft(found)), ensure_ascii=False))
        ]
        calls = tuple(
            Call(f"x{len(turn.steps)}-{index}", call.tool, call.arguments) for index, call in enumerate(wanted)
        )
        return Decided(Message("assistant", calls=calls), Spent(steps=0 if turn.stop else 1))

    def _choose(self, state: State) -> Procedure:
        ranker = Ranker(self._context)
        question = standalone([turn.started.question for turn in state.turns], ranker)
        return (
            arithmetic.recognise(state)
            or tables.recognise(question, ranker)
            or comparison.recognise(question, ranker)
            or briefing.recognise(question, ranker)
            or Answering(question, ranker)
        )
