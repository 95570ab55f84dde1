"""Chooses a procedure for the question and follows it through the same loop as a model would."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import asdict, replace

from research_agent.agent.budget import Budget
from research_agent.agent.events import Decided, Event, Spent, Stopped
from research_agent.agent.policies.extractive import arithmetic, briefing, comparison, each, going_on, quoting
from research_agent.agent.policies.extractive.answering import Answering
from research_agent.agent.policies.extractive.procedure import Ask, Attempt, OneCall, Procedure, Results, ask
from research_agent.agent.request import Request, understand
from research_agent.agent.state import State
from research_agent.answers.draft import Draft
from research_agent.answers.scope import PASSAGES
from research_agent.formats import is_sheet
from research_agent.llm import Call, Message
from research_agent.tools import Context

_SEARCHES = ("search_documents", "find_answer", "find_term", "summarise", "timeline", "fill_grid", "find_conflicts")

# A route gives None where the folder does not bear the request out, and the question is then read as it was typed.
_Route = Callable[[Request, Context], Procedure | None]
_QUOTED: dict[str, _Route] = {
    "part": quoting.part,
    "changes": quoting.changes,
    "conflicts": quoting.conflicts,
    "files": quoting.files,
}
_JUDGED: dict[str, _Route] = {
    "compare": comparison.comparison,
    "changes": comparison.comparison,
    "best": comparison.choice,
    "digest": briefing.digest,
    "timeline": briefing.timeline,
    **dict.fromkeys(["each", "which", "earliest", "latest_date"], each.grid),
}
_GOING_ON = {"more": going_on.more, "why": going_on.why}


class ExtractivePolicy:
    def __init__(self, context: Context, tools: set[str], budget: Budget) -> None:
        self._context, self._tools, self._budget = context, tools, budget
        self._procedure: Procedure | None = None

    def step(self, state: State) -> Event:
        turn, found = state.turn, Results(state)
        if not turn.stop and any(seen.outcome == "failed" and seen.tool in _SEARCHES for seen in turn.results):
            return Stopped("search_failed")  # or it would pass for a lack of evidence
        procedure = self._procedure = self._procedure or self._choose(state)
        if turn.stop and not (turn.grid or turn.started.task or procedure.draft(found).has_claims):
            procedure = self._closing(state)
        elif turn.stop:
            return self._decided(state, [self._finish(procedure.draft(found))])
        wanted = [call for call in procedure.calls(found) if call.tool in self._tools and not found.made(call)]
        if not turn.steps and not turn.stop and self._budget.calls_left(turn) > len(wanted):
            wanted.insert(0, ask("plan", steps=list(procedure.plan)))
        return self._decided(state, list(dict.fromkeys(wanted)) or [self._finish(procedure.draft(found))])

    def _decided(self, state: State, wanted: list[Ask]) -> Decided:
        turn = state.turn
        calls = tuple(Call(f"x{len(turn.steps)}-{at}", call.tool, call.arguments) for at, call in enumerate(wanted))
        return Decided(Message("assistant", calls=calls), Spent(steps=0 if turn.stop else 1))

    def _request(self, state: State) -> Request:
        return understand([turn.started.question for turn in state.turns], self._context.library)

    def _choose(self, state: State) -> Procedure:
        if task := state.turn.started.task:
            return OneCall(Ask(task.tool, task.arguments), [state.turn.started.question], "")
        request, context = self._request(state), self._context
        if exact := arithmetic.recognise(state) or _routed(_QUOTED, request, context):
            return exact
        if request.kind in _GOING_ON and (going := _GOING_ON[request.kind](state, context)):
            return going
        special = _routed(_JUDGED, request, context)
        # With no model to judge, any question gets its closest passages.
        in_words = (
            special if special and context.library.searcher.can_judge(request.text) else Answering(request, context)
        )
        if "ask_table" in self._tools and any(is_sheet(file.source) for file in context.files()):
            return Attempt(ask("ask_table", question=state.turn.started.question), in_words, request.text)
        return in_words

    def _closing(self, state: State) -> Procedure:
        """After a stop, what was found is read. There is one search more only if a model left nothing to read."""
        turn, question = state.turn, self._request(state).text
        search = ask("search_documents", query=question[:2_000], top_k=PASSAGES)
        if any(state.evidence[label].kind == "document" for label in turn.shown):
            return OneCall(ask("find_answer", question=question), [], question)
        has_room = self._budget.seconds_left(turn) > 0 and self._budget.calls_left(turn) > 0
        may_search = turn.handed_over and has_room and turn.stop and turn.stop.reason != "stopped"
        return OneCall(search if may_search else Ask("", ""), [], question)

    def _finish(self, draft: Draft) -> Ask:
        arguments = asdict(replace(draft, gaps=list(dict.fromkeys(draft.gaps))))
        del arguments["is_tentative"]
        return Ask("finish", json.dumps(arguments, ensure_ascii=False))


def _routed(routes: dict[str, _Route], request: Request, context: Context) -> Procedure | None:
    return routes[request.kind](request, context) if request.kind in routes else None
