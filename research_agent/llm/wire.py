"""What the two APIs have in common: what is asked of them and what is read from their replies."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from research_agent.llm.messages import Message, ToolSpec

Json = dict[str, Any]
FILTERED = "The provider's content filter stopped the reply."


@dataclass(frozen=True)
class Request:
    messages: Sequence[Message]
    tools: Sequence[ToolSpec]
    force: str | None
    max_output_tokens: int
    schema: Json | None = None  # of the JSON that the reply must be


@dataclass(frozen=True)
class Usage:
    """Zero stands for "not reported". The cache counts are parts of `input_tokens`."""

    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0


@dataclass(frozen=True)
class Output:
    """A reply as the server gave it, before any mending."""

    message: Message
    usage: Usage
    cut_off: bool
    refusal: str


def named_schema(schema: Json) -> Json:
    return {"name": "reply", "strict": True, "schema": schema}


def read_usage(usage: Any, input_key: str, output_key: str) -> Usage:
    sent, received = _count(usage, input_key), _count(usage, output_key)
    if not sent:
        return Usage(0, received)
    details = usage.get(f"{input_key}_details")
    cached = min(sent, _count(details, "cached_tokens"))
    # Some servers bill reasoning as output, yet count it in the total only.
    received = max(received, _count(usage, "total_tokens") - sent)
    return Usage(sent, received, cached, min(sent - cached, _count(details, "cache_write_tokens")))


def _count(counts: object, key: str) -> int:
    value = counts.get(key) if isinstance(counts, dict) else None
    return value if isinstance(value, int) and value > 0 else 0


def replay_of(message: Message, key: str) -> Any:
    """Each API reads its own keys only, since a run may be resumed on the other."""
    return message.replay.get(key) if isinstance(message.replay, dict) else None
