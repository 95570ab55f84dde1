"""The checks of the language model's server, each with one tiny request."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Literal

from research_agent.agent import driving
from research_agent.agent.budget import DEFAULT_MAX_COST
from research_agent.doctor.check import Check
from research_agent.errors import ResearchError
from research_agent.llm import Message, Model, ToolSpec
from research_agent.settings import Settings

_REPLY_TOKENS = 2_000  # a few, but some models think first
_SLOW_SECONDS = 10
_TEXT = {"type": "string"}
_TOOL = ToolSpec(
    "find_colour", "Gives a thing's colour.", {"type": "object", "properties": {"thing": _TEXT}, "required": ["thing"]}
)
_SCHEMA = {"type": "object", "properties": {"colour": _TEXT}, "required": ["colour"], "additionalProperties": False}


def examine(settings: Settings) -> Iterator[Check]:
    if not settings.uses_llm:
        yield Check("Server", "ok", "None is set, so local models answer. OPENAI_API_KEY or --base-url sets one.")
        return
    try:
        with closing(Model(settings)) as model:
            yield from _Trial(model, settings).checks()
    except ResearchError as error:
        yield Check("Server", "fault", str(error))


class _Trial:
    def __init__(self, model: Model, settings: Settings) -> None:
        self._model, self._settings = model, driving.suited_to(model, settings)
        self._ask = partial(model.complete, seconds=self._settings.tool_seconds, max_output_tokens=_REPLY_TOKENS)

    def checks(self) -> Iterator[Check]:
        yield self._reply()
        for name, check in (("Tools", self._tools), ("JSON", self._json)):
            try:
                yield check()
            except ResearchError as error:
                yield Check(name, "fault", str(error))
        yield self._context()
        yield self._price()

    def _reply(self) -> Check:
        began = time.monotonic()
        self._ask([Message("user", "Reply with the one word OK.")], [])
        seconds, settings = time.monotonic() - began, self._settings
        said = f"{self._model.name} at {self._model.destination} replied in {seconds:.1f} s."
        bounds = f"A question may take {settings.max_seconds:,.0f} s, and a reading {settings.tool_seconds:,.0f} s"
        if seconds < _SLOW_SECONDS:
            return Check("Server", "ok", f"{said} {bounds}.")
        return Check("Server", "warning", f"{said} {bounds}: raise --max-seconds and RESEARCH_TOOL_SECONDS if need be.")

    def _tools(self) -> Check:
        asked = [Message("user", f"Call {_TOOL.name} for a lemon. When it has answered, say the colour in one word.")]
        called = self._ask(asked, [_TOOL]).message
        if not any(call.name == _TOOL.name for call in called.calls):
            remedy = "Set RESEARCH_DRIVER=code, and it only reads"
            other = "" if "tools" in self._model.refused else "; or try RESEARCH_TOOL_PROTOCOL=text"
            return Check("Tools", "warning", f"The model did not call the tool that it was told to. {remedy}{other}.")
        # Some servers take the first request, and refuse their own reply when it comes back.
        self._ask([*asked, called, *(Message("tool", "yellow", call_id=call.id) for call in called.calls)], [_TOOL])
        how = ", written as text" if "tools" in self._model.refused else ""
        return Check("Tools", "ok", f"The model calls tools{how}, and takes their results.")

    def _json(self) -> Check:
        # The prompt does not name the key, so only the server can have seen to it.
        reply = self._ask([Message("user", "What colour is a lemon? Be brief.")], [], schema=_SCHEMA)
        try:
            is_kept = list(json.loads(reply.message.text)) == ["colour"]
        except (ValueError, TypeError):
            is_kept = False
        if is_kept:
            return Check("JSON", "ok", "The server holds replies to a schema.")
        remedy = "If reports say that the local reader stood in, use a larger model"
        return Check("JSON", "warning", f"The server does not hold replies to a schema. {remedy}.")

    def _context(self) -> Check:
        window, cap = self._model.context_window, self._settings.context_tokens
        if window is None:
            remedy = "If it is smaller than that, set RESEARCH_CONTEXT_TOKENS to three quarters of it"
            return Check("Context", "warning", f"Its size is unknown, and prompts may reach {cap:,} tokens. {remedy}.")
        if driving.has_little_room(self._model):
            cause = f"{window:,} tokens, and the model needs {driving.LEAST_WINDOW:,} to drive, so it will only read"
            where = "OLLAMA_CONTEXT_LENGTH for Ollama, -c for llama.cpp, Context Length in LM Studio"
            return Check("Context", "warning", f"{cause}. Raise it on the server: {where}.")
        return Check("Context", "ok", f"{window:,} tokens.")

    def _price(self) -> Check:
        sent, received = self._model.price(1_000, 0), self._model.price(0, 1_000)
        if sent is None or received is None:
            remedy = "If it charges, set RESEARCH_INPUT_PRICE and RESEARCH_OUTPUT_PRICE"
            state: Literal["ok", "warning"] = "ok" if self._model.is_in_house else "warning"
            return Check("Price", state, f"Unknown, so there is no cost cap. {remedy}.")
        cap = f"A question stops at ${self._settings.max_cost or DEFAULT_MAX_COST:,.2f}"
        return Check("Price", "ok", f"${sent * 1e3:,.2f} in and ${received * 1e3:,.2f} out, a million tokens. {cap}.")
