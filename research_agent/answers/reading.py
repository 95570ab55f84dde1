"""One narrow task: which of these passages' statements answer a question."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, Protocol

from research_agent.answers.statements import Statement
from research_agent.language.sentences import sentence_spans
from research_agent.types import Evidence, Quote, YesNo

NEAREST, NEAREST_CHARS = 3, 900


@dataclass(frozen=True)
class Reading:
    """`unsure` says that something is near, and `not_found` that nothing is. Neither says that no answer exists."""

    state: Literal["answered", "unsure", "not_found"]
    chosen: list[Statement] = field(default_factory=list)  # best first; when unsure, the closest of each passage
    value: str | None = None  # the answer in a few of the first statement's words
    yes_no: YesNo | None = None
    ranked: list[Statement] = field(default_factory=list)  # all that the local reader weighed, best first
    possible: list[Statement] = field(default_factory=list)  # less sure items of a list of every match
    is_cut: bool = False  # there was more to read than a list of every match is allowed


class Reader(Protocol):
    def read(self, question: str, passages: Sequence[Evidence], *, every: bool = False) -> Reading:
        """`passages` come best first. With `every`, all statements that answer are chosen, and not just the best."""


def closest_passage(statement: Statement) -> Quote:
    """Returns as much of a statement's passage around it as a closest passage may have, in whole sentences."""
    return Quote(statement.evidence.id, _around(statement), key=statement.quote)


def _around(statement: Statement) -> str:
    passage = statement.evidence
    if len(passage.text) <= NEAREST_CHARS:
        return passage.text
    body, (start, end) = passage.body, statement.span
    spans = [(row.start, row.start + len(row.line)) for row in passage.table_rows]
    spans = [
        (a - len(passage.text) + len(body), b - len(passage.text) + len(body)) for a, b in spans
    ] or sentence_spans(body)
    if end - start > NEAREST_CHARS:
        return body[start : start + NEAREST_CHARS].rpartition(" ")[0] or body[start : start + NEAREST_CHARS]
    for first, last in sorted(spans, key=lambda span: max(start - span[1], span[0] - end)):
        if max(end, last) - min(start, first) <= NEAREST_CHARS:
            start, end = min(start, first), max(end, last)
    return body[start:end]
