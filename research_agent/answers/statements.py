"""The sentences and table rows of a passage, each with enough around it to stand alone."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

from research_agent.language.figures import Figure, find_figures
from research_agent.language.figures.cells import is_label as is_label_cell
from research_agent.language.sentences import qualifies, refers_back, sentence_spans
from research_agent.language.text import one_line, shorten, squeeze
from research_agent.language.tokens import terms
from research_agent.types import Claim, Evidence, Quote

MAX_CHARS = 600

_LIST_MARK = re.compile(r"(?:[•▪●◦□○①-⑳]\s*|[-*·ㅇ]\s+|\(?\d{1,2}(?:\.\d+)*[.)]\s+(?!\d))+")
_CLAUSE_END = re.compile(r"[;,]\s+|\s+")


@dataclass(frozen=True)
class Statement:
    evidence: Evidence
    quote: str
    text: str  # as a claim shows it
    core: str  # the sentence or row itself, without its neighbours
    lead_in: str = ""  # the line that introduces its list
    label: str = ""  # the words that name its row

    @cached_property
    def figures(self) -> list[Figure]:
        return find_figures(self.core)

    @cached_property
    def setting(self) -> str:
        """The title, headings and sheet above it."""
        heading = " ".join(self.evidence.headings[-2:])
        return one_line(f"{self.evidence.title} {heading} {self.evidence.sheet}")

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.core))

    @property
    def row_name(self) -> str:
        """The first cell of words in its row, as text to compare."""
        cells = (cell for row in self.evidence.table_rows if row.line == self.quote for cell in row.cells)
        return squeeze(next(filter(is_label_cell, cells), ""))

    @property
    def is_record(self) -> bool:
        """A table row or a "key: value" line, which owes nothing to its neighbours."""
        return self.evidence.is_table or bool(re.match(r"[^:.]{1,40}: .*[^.]$", self.core))

    def joined(self, other: Statement) -> Statement | None:
        """This sentence with the one right before or after it, if the two fit in a claim."""
        body = self.evidence.body
        first, second = sorted((self, other), key=lambda statement: body.find(statement.core))
        quote = body[body.find(first.quote) : body.find(second.quote) + len(second.quote)]
        whole = all(each.text == one_line(each.quote) and each.evidence == self.evidence for each in (self, other))
        adjacent = len(quote) <= min(MAX_CHARS, len(first.quote) + len(second.quote) + 2) and "\n" not in quote
        return replace(self, quote=quote, text=one_line(quote)) if whole and adjacent and quote else None

    def claim(self) -> Claim:
        return Claim(self.text, [Quote(self.evidence.id, quote) for quote in (self.quote, self.lead_in) if quote])


@lru_cache(maxsize=512)
def statements_of(evidence: Evidence) -> list[Statement]:
    return list(_rows(evidence) if evidence.is_table else _sentences(evidence))


def _rows(evidence: Evidence) -> Iterator[Statement]:
    columns = evidence.column_names
    unit = "; ".join(evidence.units) or evidence.caption
    caption = f" ({unit})" if 0 < len(unit) <= 150 else ""
    for row in evidence.table_rows:
        line, cells = row.line, row.cells
        if sum(map(bool, cells)) < min(2, len(cells)):
            continue  # a heading within the table
        names = columns if len(columns) == len(cells) else [""] * len(cells)
        named = [f"{name}: {cell}" if name else cell for name, cell in zip(names, cells, strict=True) if cell]
        # A first cell of words names the row, and reads better without its column's name.
        is_label = len(named) > 1 and bool(cells[0]) and is_label_cell(cells[0])
        text = f"{cells[0]}{' —' if any(names[1:]) else ':'} {'; '.join(named[1:])}" if is_label else "; ".join(named)
        if len(text + caption) > MAX_CHARS:
            text = text[: MAX_CHARS - len(caption) - 2].rpartition("; " if "; " in text[100:400] else " ")[0] + " …"
        yield Statement(evidence, line, text + caption, text, label=cells[0] if is_label else "")


def _sentences(evidence: Evidence) -> Iterator[Statement]:
    body = evidence.body
    spans = [piece for start, end in sentence_spans(body) for piece in _pieces(body, start, end)]
    lead_in = ""
    for index, (start, end) in enumerate(spans):
        starts_line = start == 0 or body[start - 1] == "\n"
        mark = _LIST_MARK.match(body, start, end) if starts_line else None
        core = body[mark.end() if mark else start : end]
        if starts_line and not mark and len(core) > 80:
            lead_in = ""
        if core.endswith((":", "：")):
            lead_in = core if len(core) < 200 else ""
        elif not core.endswith("?") and (len(core.split()) >= 3 or ":" in core or lead_in):
            first, last = end - len(core), end
            if index and refers_back(core) and end - spans[index - 1][0] <= MAX_CHARS:
                first = spans[index - 1][0]
            for after, until in spans[index + 1 : index + 2]:
                if qualifies(body[after:until]) and until - first <= MAX_CHARS:
                    last = until
            quote = body[first:last]
            text = one_line(quote)
            if _is_cut(body, spans, index - 1):
                text = f"… {text}"
            if _is_cut(body, spans, index):
                text = f"{text} …"
            used = lead_in if lead_in not in quote and len(lead_in + text) < MAX_CHARS else ""
            yield Statement(evidence, quote, shorten(f"{used} {text}".strip(), MAX_CHARS), core, used)


def _pieces(body: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A sentence too long for a claim is cut at its clauses."""
    limit = MAX_CHARS - 4
    while end - start > limit:
        breaks = list(_CLAUSE_END.finditer(body, start + limit // 2, start + min(limit, (end - start) * 2 // 3)))
        cut = max(breaks, key=lambda gap: (gap.group()[0] == ";", gap.group()[0] == ",", gap.start()), default=None)
        yield start, (start := cut.end() if cut else start + limit)
    yield start, end


def _is_cut(body: str, spans: list[tuple[int, int]], index: int) -> bool:
    """Whether this span and the next are pieces of one sentence."""
    return 0 <= index < len(spans) - 1 and spans[index][1] == spans[index + 1][0] and body[spans[index][1] - 1] != "."
