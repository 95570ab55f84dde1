"""A grid's workbook, with the person's marks."""

from __future__ import annotations

from collections.abc import Sequence

from research_agent.grid.review import ReviewedRow
from research_agent.report.export.sheets import Marked, Review
from research_agent.report.model import Report
from research_agent.templating import labels


def workbook(report: Report, rows: Sequence[ReviewedRow]) -> bytes:
    from research_agent.report.export.workbook import as_xlsx

    words = labels(report.language, "web/grid-words.yaml")["grid"]["workbook"]
    marked = {
        (line, at): Marked(
            cell.text,
            cell.is_own,
            "flagged" if cell.doubt else cell.mark.kind,
            "; ".join(words[name] for name in (cell.mark.kind, cell.doubt) if name),
            cell.mark.created[:10],
        )
        for line, row in enumerate(rows)
        for at, cell in enumerate(row.cells)
        if cell.mark
    }
    return as_xlsx(report, Review(marked, words))
