"""A grid as templates see it: one more table among the sections, and a line that counts its cells."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from research_agent.language.text import one_line, shorten
from research_agent.report.model import Grid, GridCell, GridRow
from research_agent.types import Citation

Json = dict[str, Any]

_CLAUSE_CHARS = 200


def counts(grid: Grid, t: Json) -> str:
    found = Counter(cell.state for row in grid.rows for cell in row.cells)
    states = ", ".join(f"{name}: {found[state]:,}" for state, name in t["grid"]["states"].items() if found[state])
    return str(t["grid"]["counts"].format(len(grid.rows), len(grid.columns), states))


def row_name(row: GridRow) -> str:
    return " + ".join([row.source, *row.amendments])


def shown(cell: GridCell, chars: int = _CLAUSE_CHARS) -> str:
    """The value or, where there is none, the start of the clause."""
    return cell.value or (f"“{shorten(one_line(cell.citations[0].quote), chars)}”" if cell.citations else "")


def section(grid: Grid, numbered: Callable[[Sequence[Citation]], Json], t: Json) -> Json:
    def placed(cell: GridCell) -> Json:
        if not cell.citations:
            return {"claim": None, "missing": cell.state}
        is_sure = cell.state == "answered"
        claim = {"id": "", "text": shown(cell), "kind": "fact", "verdict": "supported", "independent_sources": 1}
        about: Json = {"about": "" if is_sure else t["grid"]["states"]["unsure"].capitalize(), "lines": []}
        return {"claim": claim | about | numbered(cell.citations), "missing": None}

    names = [row.subject if grid.by_party and row.subject else row_name(row) for row in grid.rows]
    rows = [
        {"subject": name, "cells": list(map(placed, row.cells))} for name, row in zip(names, grid.rows, strict=True)
    ]
    return {"kind": "table", "heading": t["grid"]["heading"], "claims": [], "columns": grid.headings, "rows": rows}
