"""OpenAI's Responses API, used so that the provider stores nothing between requests."""

from __future__ import annotations

from dataclasses import asdict

from research_agent.llm.messages import Message, read_call, sendable_arguments
from research_agent.llm.wire import FILTERED, Json, Output, Request, named_schema, read_usage, replay_of

PATH = "/responses"
_LEAST_OUTPUT_TOKENS = 16  # the API refuses a lower limit


def write(request: Request) -> Json:
    body: Json = {
        "input": [item for message in request.messages for item in _write_items(message)],
        "max_output_tokens": max(request.max_output_tokens, _LEAST_OUTPUT_TOKENS),
        "store": False,
        "include": ["reasoning.encrypted_content"],
    }
    if request.tools:
        # Strict mode would make every optional argument required.
        body["tools"] = [{"type": "function", **asdict(tool), "strict": False} for tool in request.tools]
        if request.force:
            body["tool_choice"] = {"type": "function", "name": request.force}
    if request.schema:
        body["text"] = {"format": {"type": "json_schema", **named_schema(request.schema)}}
    return body


def _write_items(message: Message) -> list[Json]:
    if message.role == "tool":
        return [{"type": "function_call_output", "call_id": message.call_id, "output": message.text}]
    calls = [
        {"type": "function_call", "call_id": call.id, "name": call.name, "arguments": sendable_arguments(call)}
        for call in message.calls
    ]
    # Reasoning is accepted only in its place among the items it led to, so an edited message goes without it.
    items = replay_of(message, "items") or []
    if items and len(_of_type(items, "function_call")) == len(calls) and _text(items).strip() == message.text:
        return [item | calls.pop(0) if item["type"] == "function_call" else item for item in items]
    return [{"role": message.role, "content": message.text}, *calls] if message.text or not calls else calls


def read(body: Json) -> Output:
    items = body["output"] or []
    calls = tuple(
        read_call(item.get("call_id"), item.get("name"), item.get("arguments"))
        for item in _of_type(items, "function_call")
    )
    reason = (body.get("incomplete_details") or {}).get("reason")
    refusal = " ".join(part["refusal"] for part in _parts(items, "refusal"))
    return Output(
        Message("assistant", _text(items), calls, replay=_replay(items)),
        read_usage(body.get("usage"), "input_tokens", "output_tokens"),
        cut_off=body.get("status") == "incomplete" and reason != "content_filter",
        refusal=refusal or (FILTERED if reason == "content_filter" else ""),
    )


def _replay(items: list[Json]) -> Json | None:
    kept = [item for item in items if item.get("type") in ("reasoning", "message", "function_call")]
    while kept and kept[-1]["type"] == "reasoning":  # cut off in mid-thought
        kept.pop()
    # With nothing stored, reasoning that came without its encrypted content cannot be sent back.
    if not kept or not all(item.get("encrypted_content") for item in _of_type(kept, "reasoning")):
        return None
    skipped = ("arguments", "call_id")  # the message's own calls supply these
    return {
        "items": [{key: item[key] for key in item if item[key] is not None and key not in skipped} for item in kept]
    }


def _text(items: list[Json]) -> str:
    return "\n".join(part["text"] for part in _parts(items, "output_text"))


def _parts(items: list[Json], kind: str) -> list[Json]:
    return [part for item in _of_type(items, "message") for part in _of_type(item.get("content") or [], kind)]


def _of_type(items: list[Json], kind: str) -> list[Json]:
    return [item for item in items if item.get("type") == kind]
