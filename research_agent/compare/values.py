"""The value that a statement gives, and whether another statement gives the same."""

from __future__ import annotations

import re
from functools import lru_cache

from research_agent.answers.statements import Statement
from research_agent.language.figures import Figure
from research_agent.language.negation import NEGATION, is_negated
from research_agent.language.text import squeeze
from research_agent.language.tokens import terms

_KINDS = {
    **dict.fromkeys(("minute", "hour", "day", "business_day", "week", "month", "year"), "duration"),
    "calendar_year": "date",
}
# A sentence that ends by naming the one thing that it is about: "The auditor is Marlow", "담당 부서는 재무팀이다".
_NAMED = re.compile(
    r"(?:(?:The .{3,80}? (?:is|was)|.{3,80}? (?:is|are|was|were) \w+ed (?:by|in|at)) (?:the )?"
    r"(?P<en>[A-Z][\w'’&-]*(?:,? (?:of |and )?[A-Z][\w'’&-]*)*)"
    r"|.{3,60}[은는] (?P<ko>[^\s\d]{2,}?)(?:이다|입니다|에 있다|(?:으)?로 한다))\.?"
)
_POLARITY = re.compile(rf"\w*(?:{NEGATION.pattern})\w*|(?i:\b(?:can|does|do)\b)|있(?:다|습니다)")


def kind(figure: Figure) -> str:
    return _KINDS.get(figure.unit, figure.unit) or figure.noun.removesuffix("s")


@lru_cache(maxsize=4_096)
def wording(statement: Statement) -> str:
    """The statement without its value."""
    text = statement.core
    if name := _named(statement):
        return text[: text.rindex(name)]
    for figure in reversed(statement.figures):
        text = text[: figure.start] + text[figure.end :]
    return text


@lru_cache(maxsize=4_096)
def frame(statement: Statement) -> frozenset[str]:
    """The terms of its wording, the same whether it affirms or denies."""
    return frozenset(terms(_POLARITY.sub(" ", wording(statement))))


def comparable(one: Statement, other: Statement) -> bool:
    return frame(one) == frame(other) or not {*map(kind, one.figures)}.isdisjoint(map(kind, other.figures))


def difference(one: Statement, other: Statement) -> tuple[str, str] | None:
    """The value that each gives, where they differ: a figure, a name, or yes against no."""
    ours, theirs = unmatched(one, other), unmatched(other, one)
    if figures := next(((a.text, b.text) for a in ours for b in theirs if kind(a) == kind(b)), None):
        return figures
    if frame(one) != frame(other) or ours or theirs:
        return None
    if is_negated(one.core) != is_negated(other.core):
        return one.core, other.core
    names = _named(one), _named(other)
    return names if all(names) and not any(squeeze(a) in squeeze(b) for a, b in (names, names[::-1])) else None


def agree(one: Statement, other: Statement) -> bool:
    """The same figures or the same words agree. Merely similar wording is no evidence of that."""
    same = not unmatched(one, other) if one.figures else frame(one) == frame(other)
    return same and is_negated(one.core) == is_negated(other.core)


def unmatched(one: Statement, other: Statement) -> list[Figure]:
    return [a for a in one.figures if not any(a.same_as(b) or _rounds(a, b) or _rounds(b, a) for b in other.figures)]


def _named(statement: Statement) -> str:
    match = None if statement.figures or len(statement.core) > 200 else _NAMED.fullmatch(statement.core)
    return (match["en"] or match["ko"]) if match else ""


def _rounds(rough: Figure, exact: Figure) -> bool:
    """$1.2 million is no contradiction of $1,234,000, nor 2019 of 3 May 2019."""
    if exact.dates:
        parts = rough.dates or [(int(rough.value), 0, 0)] * (rough.unit == "calendar_year")
        return any(all(a in (0, b) for a, b in zip(part, date, strict=True)) for part in parts for date in exact.dates)
    is_coarser = rough.unit == exact.unit and rough.scale > 1 and rough.step > exact.step
    return is_coarser and abs(rough.value - exact.value) <= rough.step / 2
