"""Token counts without a tokenizer, erring high so that budgets hold."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from dataclasses import asdict

from research_agent.llm.messages import Message, ToolSpec
from research_agent.llm.wire import replay_of

# Many tokenizers spend a token on each digit, and more than one on a Korean syllable.
_PIECE = re.compile(r"[A-Za-z]{1,6}|[!-/:-@\[-`{-~]{1,2}|\S|\s{2,8}|\n")
_WORD = re.compile(r"\w{3,}")
_FRAMING = 6  # the role marks round a message or a call
_TOOL_PREAMBLE = 120  # a chat template, or the text protocol, explains how to call a tool


def estimate_tokens(text: str) -> int:
    non_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return len(_PIECE.findall(text)) + (non_ascii + 1) // 2


def estimate_prompt(messages: Sequence[Message], tools: Sequence[ToolSpec] = ()) -> int:
    parts = [message.text for message in messages]
    parts += [call.name + call.arguments for message in messages for call in message.calls]
    parts += [thought for message in messages if (thought := _thought(message))]
    parts += [json.dumps(asdict(tool), ensure_ascii=False) for tool in tools]
    return sum(estimate_tokens(part) + _FRAMING for part in parts) + (_TOOL_PREAMBLE if tools else 0)


def least_tokens(messages: Sequence[Message]) -> int:
    """No tokenizer makes fewer of them."""
    return sum(len(_WORD.findall(message.text)) for message in messages)


def _thought(message: Message) -> str:
    """Reasoning that goes back in plain words."""
    echoed = replay_of(message, "message") or {}
    return str(echoed.get("reasoning_content") or echoed.get("reasoning") or "")
