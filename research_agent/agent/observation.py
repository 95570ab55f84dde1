"""How a tool's result is shown to a policy: evidence labelled, and all of it within a size."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import NamedTuple

from research_agent.agent.state import State
from research_agent.answers.draft import Draft
from research_agent.language.text import shorten
from research_agent.llm import estimate_tokens
from research_agent.tools import Result, Room
from research_agent.types import Evidence

_LIKE_A_LABEL = re.compile(r"^\[(?=E\d+\])", re.MULTILINE)


class Shown(NamedTuple):
    text: str
    shown: list[str]  # the ids in the text
    new: list[Evidence]  # to the session
    draft: Draft | None


def show(state: State, result: Result, room: Room) -> Shown:
    max_chars, max_tokens = room
    known = {_identity(item): item for item in state.evidence.values()}
    in_view = state.in_view
    new: list[Evidence] = []
    for found in result.evidence:
        if _identity(found) not in known:
            new.append(known.setdefault(_identity(found), replace(found, id=f"E{len(state.evidence) + len(new) + 1}")))
    labelled = [known[_identity(found)] for found in result.evidence]
    draft = result.draft and result.draft.relabelled(
        {a.id: b.id for a, b in zip(result.evidence, labelled, strict=True)}
    )
    answering = (
        [f"[{q.evidence}] {shorten(q.quote, 300)}" for claim in draft.answer for q in claim.citations] if draft else []
    )
    remark = fit("\n".join(filter(None, [result.text, *answering])), max_chars, max_tokens)
    chars, tokens = max_chars - len(remark), max_tokens - estimate_tokens(remark)
    parts: list[str] = []
    shown: list[str] = []
    for index, item in enumerate(labelled):
        part = f"{_place(item)} (shown above)" if item.id in in_view else describe(item)
        if parts and (len(part) > chars or estimate_tokens(part) > tokens):
            rest = [each.id for each in labelled[index:] if each.id not in in_view]
            parts += [f"[Cut: {len(rest)} more, which `recall` shows: {shorten(', '.join(rest), 100)}]"] * bool(rest)
            break
        parts.append(fit(part, chars, tokens))
        chars, tokens = chars - len(part), tokens - estimate_tokens(part)
        shown.append(item.id)
    return Shown("\n\n".join(filter(None, [*parts, remark])), shown, new, draft)


def describe(evidence: Evidence) -> str:
    context = [part for part in evidence.context.split("\n") if part not in evidence.text]
    # A document must not be able to pose as another piece of evidence.
    body = _LIKE_A_LABEL.sub(" [", evidence.text)
    return "\n".join([_place(evidence) + (f" ({'; '.join(context)})" if context else ""), body])


def fit(text: str, max_chars: int, max_tokens: int) -> str:
    keep = max(0, min(len(text), max_chars))
    while keep and estimate_tokens(text[:keep]) > max_tokens:
        keep = keep * 9 // 10
    return text if keep == len(text) else f"{text[:keep]}\n[Cut: {len(text) - keep:,} more characters.]"


def _place(evidence: Evidence) -> str:
    return f"[{evidence.id}] {', '.join(filter(None, [evidence.source, evidence.reference])) or evidence.kind}"


def _identity(evidence: Evidence) -> tuple[object, ...]:
    return (
        evidence.kind,
        evidence.source,
        evidence.hash,
        evidence.reference,
        evidence.text,
        evidence.operands,
        evidence.query,
    )
