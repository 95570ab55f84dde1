"""Which cell of a result a citation stands for. A quote can hold several figures, and serve several claims."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from research_agent.language.names import mentions
from research_agent.language.text import squeeze
from research_agent.tables.behind import Behind, Rows
from research_agent.tables.syntax import figures_in
from research_agent.types import Evidence

Cell = tuple[int, int]  # a line and a column


def quoted_lines(result: Evidence, quote: str) -> list[int]:
    """A whole line is meant before one that only contains it: "East | 5" is in "North East | 5" too."""
    lines = [squeeze(row.line) for row in result.table_rows]
    found: set[int] = set()
    for part in filter(None, map(squeeze, quote.split("\n"))):
        if part != squeeze(result.columns):
            whole = [at for at, line in enumerate(lines) if line == part]
            found.update(whole or (at for at, line in enumerate(lines) if part in line))
    return sorted(found or range(len(lines)))


def figure_columns(cells: Sequence[str]) -> list[int]:
    """A line with no number in it, such as the name of the largest group, is opened by its last cell."""
    return [at for at, cell in enumerate(cells) if re.fullmatch(r"-?\d[\d.:% -]*", cell)] or [len(cells) - 1]


def overall_count(found: Behind, result: Evidence, line: int, claims: Sequence[str]) -> Cell | None:
    """In a list, a figure over all of its rows that a claim states."""
    cells = result.table_rows[line].cells
    return next(((line, at) for at in _stated(cells, "\n".join(claims)) if found.is_overall(at)), None)


def meant_cell(found: Behind, result: Evidence, quote: str, claims: Sequence[str]) -> Cell | None:
    """None where the claims lead to different rows, and so the reader has to choose."""
    table, quoted = [row.cells for row in result.table_rows], quoted_lines(result, quote)
    meant: dict[Rows | None, Cell] = {}
    for claim in claims or [quote]:
        for line, columns in _candidates({line: table[line] for line in quoted}, claim, quote):
            rows = {column: found.rows(line, column) for column in columns}
            # Of "38 of 120", the part is meant. A first cell, such as a year, is more likely the line's name.
            column = min(columns, key=lambda at: (len(rows[at] or ()), at == 0 and len(table) > 1))
            if (part := rows[column]) is not None and not all(part <= (other or part) for other in rows.values()):
                return None
            meant.setdefault(part, (line, column))
            if len(meant) > 1:
                return None
    return next(iter(meant.values()), None)


def _candidates(lines: dict[int, list[str]], claim: str, quote: str) -> Iterator[tuple[int, list[int]]]:
    """The lines that a claim speaks of, each with the columns that it may mean."""
    stated = {line: _stated(cells, claim) for line, cells in lines.items()}
    scores = {line: (bool(stated[line]), mentions(claim, cells[0])) for line, cells in lines.items()}
    for line, cells in lines.items():
        if scores[line] == max(scores.values()):
            yield line, stated[line] or _stated(cells, quote) or figure_columns(cells)


def _stated(cells: Sequence[str], text: str) -> list[int]:
    said = figures_in(text)
    return [at for at in figure_columns(cells) if (own := figures_in(cells[at])) and own <= said]
