"""A model at a provider: one request in, one mended reply out."""

from __future__ import annotations

import re
import secrets
import threading
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from research_agent.language.text import one_line, shorten
from research_agent.llm import chat, prices, responses, text_protocol
from research_agent.llm.endpoint import Endpoint
from research_agent.llm.faults import Feature, ProviderError, RejectedError, not_a_reply
from research_agent.llm.messages import Call, Message, Reply, ToolSpec
from research_agent.llm.tokens import estimate_prompt
from research_agent.llm.wire import Json, Output, Request, Usage
from research_agent.settings import Settings

if TYPE_CHECKING:
    from research_agent.llm.connection import Connection

DEFAULT_MODEL = "gpt-6-luna"
_UNLISTED_MODEL = "default"  # a server with no list of models usually has one, and ignores the name
_LISTING_SECONDS = 5
_ID_LENGTH = 9  # shorter ids are counters, which start again; some chat templates take exactly nine characters
# The opening tag may be part of the prompt, and the closing one is missing from a reply that was cut off.
_THOUGHTS = re.compile(r"\A(?:\s*<(think|thinking|thought)>.*?(?:</\1>|\Z))+|\A(?!\s*[{`]).*?</think>", re.DOTALL)


class Model:
    """Making one sends nothing. Without a `model` setting, reading `name` asks the server what it has."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._endpoint = Endpoint(settings)
        self._uses_responses = settings.api == "responses" or (settings.api == "auto" and self._endpoint.is_openai)
        self._unsupported: set[Feature] = {"max_tokens"} if self._endpoint.is_openai else set()
        if settings.tool_protocol == "text":
            self._unsupported.add("tools")
        self._connection: Connection | None = None
        self._connecting = threading.Lock()  # readings run in parallel
        self._listing: list[Json] | None = None
        self._call_ids: set[str] = set()

    @property
    def name(self) -> str:
        return self._name(None)

    @property
    def destination(self) -> str:
        return self._endpoint.host

    @cached_property
    def context_window(self) -> int | None:
        try:
            window = prices.context_window(self._endpoint.url, self.name)
            if window or self._endpoint.is_openai:
                return window
            entry = next((entry for entry in self._models(None) if entry["id"] == self.name), {})
        except ProviderError:
            return None  # the first real request reports it
        meta = entry.get("meta")
        window = entry.get("max_model_len") or (meta.get("n_ctx") if isinstance(meta, dict) else None)
        return window if isinstance(window, int) and window > 0 else None

    def price(self, input_tokens: int, output_tokens: int) -> float | None:
        return self._cost(Usage(input_tokens, output_tokens))

    def complete(
        self,
        messages: Sequence[Message],
        tools: Sequence[ToolSpec],
        *,
        seconds: float,
        max_output_tokens: int,
        force: str | None = None,
    ) -> Reply:
        """One billable attempt, over within `seconds`. `force` names the tool to call; a server may ignore it."""
        deadline = time.monotonic() + seconds
        force = force if any(tool.name == force for tool in tools) else None
        # Servers refuse a history that holds an empty reply.
        said = [message for message in messages if message.role != "assistant" or message.text or message.calls]
        request = Request(said, tools, force, max_output_tokens)
        name = self._name(deadline)
        while True:
            sent = self._adapted(request)
            try:
                return self._reply(request, sent, self._exchange(name, sent, deadline))
            except RejectedError as error:
                # A rejected request is not billed, so it can go again without what the server objects to.
                insists = error.feature == "tools" and self._settings.tool_protocol == "native"
                if error.feature is None or error.feature in self._unsupported or insists:
                    raise
                self._unsupported.add(error.feature)

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _adapted(self, request: Request) -> Request:
        if "tools" in self._unsupported:
            return text_protocol.as_text(request)
        if "replay" in self._unsupported:
            return replace(request, messages=[replace(message, replay=None) for message in request.messages])
        return request

    def _exchange(self, name: str, request: Request, deadline: float) -> Output:
        api = responses if self._uses_responses else chat
        body: Json = {"model": name, **api.write(request)}
        if self._settings.temperature is not None:
            body["temperature"] = self._settings.temperature
        if "max_tokens" in self._unsupported and "max_tokens" in body:
            body["max_completion_tokens"] = body.pop("max_tokens")
        if "tool_choice" in self._unsupported:
            body.pop("tool_choice", None)
        answer = self._connect().request(api.PATH, body, deadline)
        try:
            output: Output = api.read(answer)
        except (LookupError, TypeError, AttributeError):  # the JSON has some other shape
            raise not_a_reply(self._endpoint) from None
        return output

    def _reply(self, request: Request, sent: Request, output: Output) -> Reply:
        message = replace(output.message, text=_THOUGHTS.sub("", output.message.text).strip())
        if request.tools and not message.calls and self._settings.tool_protocol != "native":
            message = text_protocol.with_written_calls(message, request.tools, request.force)
        self._call_ids.update(call.id for earlier in request.messages for call in earlier.calls)
        message = replace(message, calls=tuple(self._identified(call) for call in message.calls))
        # A reply that was cut off used its whole allowance, perhaps on reasoning that we never see.
        written = request.max_output_tokens if output.cut_off else estimate_prompt([output.message])
        usage = replace(
            output.usage,
            input_tokens=output.usage.input_tokens or estimate_prompt(sent.messages, sent.tools),
            output_tokens=output.usage.output_tokens or min(written, request.max_output_tokens),
        )
        return Reply(
            message, usage.input_tokens, usage.output_tokens, self._cost(usage), output.cut_off, output.refusal
        )

    def _identified(self, call: Call) -> Call:
        if len(call.id) < _ID_LENGTH or call.id in self._call_ids:
            call = replace(call, id=secrets.token_hex(_ID_LENGTH)[:_ID_LENGTH])
        self._call_ids.add(call.id)
        return call

    def _cost(self, usage: Usage) -> float | None:
        # No provider in the price table runs on this machine, so a local server need not be asked for the name.
        return prices.cost(self._settings, self._endpoint.url, "" if self._endpoint.is_local else self.name, usage)

    def _name(self, deadline: float | None) -> str:
        if self._settings.model or self._endpoint.is_openai:
            return self._settings.model or DEFAULT_MODEL
        names = [str(entry["id"]) for entry in self._models(deadline)]
        if len(names) > 1:
            some = shorten(one_line(self._endpoint.redact(", ".join(names))), 200)
            raise ProviderError(f"{self.destination} has {len(names)} models ({some}). Choose one with --model.")
        return names[0] if names else _UNLISTED_MODEL

    def _models(self, deadline: float | None) -> list[Json]:
        if self._listing is None:
            connection = self._connect()
            try:
                listed = connection.request("/models", None, deadline or time.monotonic() + _LISTING_SECONDS).get(
                    "data"
                )
            except RejectedError as error:
                if error.status not in (400, 403, 404, 405, 501):
                    raise
                listed = None
            entries = listed if isinstance(listed, list) else []
            self._listing = [entry for entry in entries if isinstance(entry, dict) and entry.get("id")]
        return self._listing

    def _connect(self) -> Connection:
        from research_agent.llm.connection import Connection

        with self._connecting:
            self._connection = self._connection or Connection(self._endpoint)
            return self._connection
