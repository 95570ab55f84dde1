"""How to word a request for one server. It starts as the standard, and each refusal teaches it something."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Self

from research_agent.llm import chat, responses, text_protocol
from research_agent.llm.endpoint import Endpoint
from research_agent.llm.faults import Feature, RejectedError
from research_agent.llm.tokens import estimate_prompt
from research_agent.llm.wire import Json, Request
from research_agent.settings import Settings

_LEAST_REPLY = 256


@dataclass(frozen=True)
class Dialect:
    settings: Settings
    is_openai: bool
    refused: frozenset[Feature]
    reply_limit: int | None = None
    window: int | None = None  # for the prompt and the reply together

    @classmethod
    def of(cls, settings: Settings, endpoint: Endpoint) -> Self:
        return cls(settings, endpoint.is_openai, frozenset(["tools"] if settings.tool_protocol == "text" else []))

    @property
    def uses_responses(self) -> bool:
        if self.settings.api != "auto":
            return self.settings.api == "responses"
        return self.is_openai or ("chat" in self.refused and "responses" not in self.refused)

    def adapted(self, request: Request) -> Request:
        if "tools" in self.refused:
            request = text_protocol.as_text(request)
        if "replay" in self.refused:
            request = replace(request, messages=[replace(message, replay=None) for message in request.messages])
        limits = [request.max_output_tokens, self.reply_limit, self.window and max(self._room(request), _LEAST_REPLY)]
        schema = None if "schema" in self.refused else request.schema
        return replace(request, max_output_tokens=min(filter(None, limits)), schema=schema)

    def written(self, request: Request) -> Json:
        body: Json = (responses if self.uses_responses else chat).write(self.adapted(request))
        if self.settings.temperature is not None:
            body["temperature"] = self.settings.temperature
        if (self.is_openai or "max_tokens" in self.refused) and "max_tokens" in body:
            body["max_completion_tokens"] = body.pop("max_tokens")
        if "tool_choice" in self.refused:
            body.pop("tool_choice", None)
        if "no_reasoning" in self.refused:
            for message in body.get("messages", []):
                if message["role"] == "assistant":
                    message.setdefault("reasoning_content", "")
        return body

    def fits(self, request: Request) -> bool:
        return self._room(request) >= _LEAST_REPLY

    def after(self, error: RejectedError, sent: Request) -> Dialect:
        """What this refusal teaches."""
        if error.window:
            return replace(self, window=error.window)
        if error.feature == "reply_length":
            named = [number for number in error.numbers if _LEAST_REPLY <= number < sent.max_output_tokens]
            return replace(self, reply_limit=max(named or [sent.max_output_tokens // 2, _LEAST_REPLY]))
        learnt = {error.feature} if error.feature else set()
        if error.status in (404, 405) and "chat" in self.refused:
            learnt = {"responses", "tools"}  # a gateway that sent us to an API which it does not pass on
        elif not learnt and sent.schema and error.kind == "fatal" and error.status in (400, 422):
            learnt = {"schema"}  # servers refuse one in too many ways to list
        if self.settings.tool_protocol == "native":
            learnt.discard("tools")
        return replace(self, refused=self.refused | learnt)

    def _room(self, request: Request) -> int:
        return (self.window or 10**9) - estimate_prompt(request.messages, request.tools)
