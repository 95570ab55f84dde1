"""Passages put back together as headings, paragraphs and tables, with one span marked."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from research_agent.types import Evidence, Passage, TableRow
from research_agent.verify.located import LocatedQuote


@dataclass(frozen=True)
class Line:
    text: str
    start: int = 0
    end: int = 0
    number: int | None = None  # of a sheet's row

    @property
    def is_marked(self) -> bool:
        return self.start < self.end

    @property
    def pieces(self) -> tuple[str, str, str]:
        return self.text[: self.start], self.text[self.start : self.end], self.text[self.end :]

    @property
    def cells(self) -> list[tuple[str, bool]]:
        """Each cell, and whether the mark touches it."""
        row = TableRow(self.text)
        return [(cell, index in row.cells_between(self.start, self.end)) for index, cell in enumerate(row.cells)]


@dataclass
class Block:
    kind: str  # page, heading, caption, paragraph or table
    line: Line  # for a table, its column names
    rows: list[Line] = field(default_factory=list)


def blocks(passages: Sequence[Passage], found: LocatedQuote | None = None) -> list[Block]:
    shown: list[Block] = []
    last: Passage | None = None
    for passage in passages:
        lines = _lines(passage, found if found and found.evidence == Evidence.of(passage) else None)
        lead, body = lines[: passage.lead], lines[passage.lead :]
        columns = lead.pop() if passage.columns and lead else Line("")
        caption = lead.pop() if passage.caption and lead else None
        is_apart = last is not None and passage.aside != last.aside  # or struck text would pass for live
        if is_apart or ((passage.page or passage.aside) and (last is None or passage.page != last.page)):
            shown.append(Block("page", Line(passage.locator)))
        elif passage.sheet and (last is None or passage.sheet != last.sheet):
            shown.append(Block("page", Line(passage.sheet)))
        shown += [Block("heading", line) for line in lead]
        if not passage.is_table:
            shown += [Block("paragraph", line) for line in body]
        else:
            repeats_marked_lead = columns.is_marked or bool(caption and caption.is_marked)
            if repeats_marked_lead or not (last and shown[-1].kind == "table" and _same_table(last, passage)):
                shown += [*([Block("caption", caption)] if caption else []), Block("table", columns)]
            shown[-1].rows += body
        last = passage
    return shown


def _same_table(one: Passage, other: Passage) -> bool:
    return (one.columns, one.caption) == (other.columns, other.caption)


def _lines(passage: Passage, found: LocatedQuote | None) -> list[Line]:
    lines, offset = [], 0
    numbers = dict(enumerate(passage.rows, passage.lead))
    for index, text in enumerate(passage.text.split("\n")):
        start, end = (min(max(at - offset, 0), len(text)) for at in ((found.start, found.end) if found else (0, 0)))
        lines.append(Line(text, start, end, numbers.get(index)))
        offset += len(text) + 1
    return lines
