"""Finds a document's section by its number or its heading."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from research_agent.answers.statements import Statement, statements_of
from research_agent.language.names import mentions
from research_agent.types import Evidence

_NUMBERED = re.compile(
    r"(?i:(?:section|article|clause|chapter|rule|§) ?)(\d+(?:\.\d+)*)|(\d{1,2}(?:\.\d+)+|\d{1,2}(?=[. ]))"
    r"|제 ?(\d+조(?:의\d+)?)"
)


def section(passages: Sequence[Evidence], name: str) -> list[Statement]:
    """`name` is a number such as 4.2 or 5조, or a heading's words. Its subsections are part of it."""
    if not name[0].isdigit():
        under = [each for each in passages if any(mentions(heading, name) for heading in each.headings)]
        return [statement for each in under for statement in statements_of(each) if not statement.lead_in]
    runs: list[list[Statement]] = []
    for run in _runs(passages, name):
        runs.append([s for passage, line in run for s in statements_of(passage) if s.core in line and not s.lead_in])
    # A table of contents has the number too, and less under it.
    return max(runs, key=len, default=[])


def _runs(passages: Sequence[Evidence], wanted: str) -> Iterator[list[tuple[Evidence, str]]]:
    run: list[tuple[Evidence, str]] = []
    for passage in passages:
        for line in passage.text.split("\n"):
            number = next(filter(None, match.groups())) if (match := _NUMBERED.match(line)) else ""
            if run and number and _ends(wanted, number):
                yield run
                run = []
            if run or number == wanted:
                run.append((passage, line))
    yield run


def _ends(wanted: str, number: str) -> bool:
    """A lower number is an item of a list within the section."""
    if ("조" in wanted) != ("조" in number) or number.startswith(f"{wanted}."):
        return False
    ours, theirs = ([int(part) for part in re.findall(r"\d+", each)] for each in (wanted, number))
    return theirs > ours
