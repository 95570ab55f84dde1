"""The Chat Completions API, which every compatible server speaks."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from research_agent.llm.messages import Message, read_call, sendable_arguments
from research_agent.llm.wire import FILTERED, Json, Output, Request, named_schema, read_usage, replay_of

PATH = "/chat/completions"
# DeepSeek and Gemini refuse a history that has lost its reasoning, or the signatures of it.
_ECHOED = ("reasoning_content", "reasoning_details", "reasoning", "extra_content")


def write(request: Request) -> Json:
    body: Json = {
        "messages": [_write_message(message) for message in request.messages],
        "max_tokens": request.max_output_tokens,
    }
    # llama.cpp ignores a named choice and Ollama any choice, so a forced tool is the only one on offer.
    if tools := [tool for tool in request.tools if request.force in (None, tool.name)]:
        body["tools"] = [{"type": "function", "function": asdict(tool)} for tool in tools]
        if request.force:
            body["tool_choice"] = "required"
    if request.schema:
        body["response_format"] = {"type": "json_schema", "json_schema": named_schema(request.schema)}
    return body


def _write_message(message: Message) -> Json:
    written: Json = {"role": message.role, "content": message.text, **(replay_of(message, "message") or {})}
    if message.role == "tool":
        written["tool_call_id"] = message.call_id
    if message.calls:
        extras = dict(enumerate(replay_of(message, "calls") or []))
        written["content"] = message.text or None
        written["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": sendable_arguments(call)},
                **extras.get(index, {}),
            }
            for index, call in enumerate(message.calls)
        ]
    return written


def read(body: Json) -> Output:
    choice = (body["choices"] or [{}])[0]
    message = choice.get("message") or {}
    entries = message.get("tool_calls") or []
    calls = tuple(
        read_call(entry.get("id"), entry["function"].get("name"), entry["function"].get("arguments"))
        for entry in entries
    )
    replay = {"message": _extra(message), "calls": [_extra(entry) for entry in entries]}
    needed = replay["message"] or any(replay["calls"])
    return Output(
        Message("assistant", _text(message.get("content")), calls, replay=replay if needed else None),
        read_usage(body.get("usage"), "prompt_tokens", "completion_tokens"),
        cut_off=choice.get("finish_reason") == "length",
        refusal=str(message.get("refusal") or (FILTERED if choice.get("finish_reason") == "content_filter" else "")),
    )


def _extra(item: Json) -> Json:
    return {key: item[key] for key in _ECHOED if item.get(key)}


def _text(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "".join(part["text"] for part in content or [] if part.get("type") == "text")
