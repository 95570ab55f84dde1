"""Lets tools ask the language model, within the run's budget."""

from __future__ import annotations

import threading
from collections import defaultdict
from dataclasses import replace

from research_agent.agent.budget import Budget
from research_agent.agent.events import Observed
from research_agent.agent.state import Turn
from research_agent.errors import OverBudgetError, ToolError
from research_agent.llm import Message, Model, ProviderError, estimate_prompt

_REPLY_TOKENS = 1_500  # a reading is a few dozen, but some models think first
_SHARE_OF_TIME = 0.7  # of a call's time, so that the local reader can still step in


class Meter:
    """For one step. Its calls run at once, so each request sets aside the most that it could spend."""

    def __init__(self, model: Model, budget: Budget, turn: Turn) -> None:
        self._model, self._budget, self._turn = model, budget, replace(turn, usage=replace(turn.usage))
        self._sent = self._allowed = 0
        self._spent: dict[str, list[tuple[int, int, float | None]]] = defaultdict(list)
        self._lock = threading.Lock()

    def ask(self, call: str, prompt: str) -> str:
        messages = [Message("user", prompt)]
        tokens = estimate_prompt(messages)
        with self._lock:
            wanted = self._allowed + _REPLY_TOKENS
            bound, room = self._budget.tightest(self._turn, self._sent + tokens, wanted, self._model.price)
            if room < wanted:
                raise OverBudgetError(bound)
            self._sent, self._allowed = self._sent + tokens, wanted
        seconds = _SHARE_OF_TIME * min(self._budget.settings.tool_seconds, self._budget.seconds_left(self._turn))
        # The provider may well bill a request that we give up on.
        self._spent[call].append(estimate := (tokens, 0, self._model.price(tokens, 0)))
        try:
            reply = self._model.complete(messages, [], seconds=max(seconds, 0.01), max_output_tokens=_REPLY_TOKENS)
        except ProviderError as error:
            if error.kind != "timeout":
                self._spent[call].remove(estimate)
            raise ToolError(str(error).rstrip(".")) from None
        self._spent[call].remove(estimate)
        self._spent[call].append((reply.input_tokens, reply.output_tokens, reply.cost))
        with self._lock:
            self._sent += reply.input_tokens - tokens
            self._allowed += reply.output_tokens - _REPLY_TOKENS
        return reply.message.text

    def billed(self, observed: Observed) -> Observed:
        if not (spent := list(self._spent[observed.call_id])):
            return observed
        sent, received, costs = zip(*spent, strict=True)
        cost = None if None in costs else sum(costs)
        return replace(observed, input_tokens=sum(sent), output_tokens=sum(received), cost=cost)
