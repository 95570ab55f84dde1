"""The rows behind a cited count, total or theme, as the page shows and downloads them."""

from __future__ import annotations

import csv
import io
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Annotated

from fastapi import Query

from research_agent.grid import table as grid_table
from research_agent.library.library import Library
from research_agent.library.store import StoredFile
from research_agent.report.export.sheets import inert
from research_agent.report.model import Grid
from research_agent.tables.behind import Behind, Rows, behind
from research_agent.tables.catalog import Catalog
from research_agent.tables.typed import TypedTable
from research_agent.types import Citation, Evidence, FileVersion, join_cells
from research_agent.web.excerpt import Block, Line
from research_agent.web.rows_figure import Cell, figure_columns, meant_cell, overall_count, quoted_lines
from research_agent.web.runs import RunView

Index = Annotated[int, Query(ge=0)]


@dataclass(frozen=True)
class Choice:
    """What the reader picked. Without a cell, it is the one that was cited."""

    line: Annotated[int | None, Query(ge=0)] = None
    column: Index = 0
    part: Index = 0  # which of a join's tables
    start: Index = 0


@dataclass
class RowsView:
    run: str
    choice: Choice
    state: str = "untold"  # or choose, listed or checked
    result: Evidence | None = None
    files: list[StoredFile] = field(default_factory=list)
    cell: Cell | None = None
    is_overall: bool = False  # the cell is about every line, and not its own
    parts: list[tuple[TypedTable, list[int]]] = field(default_factory=list)  # the table with most rows comes first
    read: set[str] = field(default_factory=set)  # the columns that the result rests on
    size = 50  # rows a page

    @property
    def lines(self) -> list[tuple[list[str], list[int]]]:
        """The result's lines, each with the columns that can be opened."""
        return [(row.cells, figure_columns(row.cells)) for row in self.result.table_rows] if self.result else []

    @property
    def part(self) -> tuple[TypedTable, list[int]]:
        return self.parts[min(self.choice.part, len(self.parts) - 1)]

    @property
    def block(self) -> Block:
        """A page of rows. The panel is narrow, so the columns that the figure rests on come first."""
        table, numbers = self.part
        order = sorted(range(len(table.column_names)), key=lambda at: table.column_names[at] not in self.read)

        def line(cells: list[str], number: int | None = None) -> Line:
            return Line(join_cells(cells[at] for at in order), number=number)

        page = numbers[self.choice.start :][: self.size]
        return Block("table", line(table.column_names), [line(table.rows[number], number) for number in page])

    def as_csv(self) -> bytes:
        """The byte order mark tells Excel the encoding."""
        (table, numbers), text = self.part, io.StringIO()
        lines = [["#", *table.column_names], *([str(number), *table.rows[number]] for number in numbers)]
        csv.writer(text).writerows(map(inert, line) for line in lines)
        return text.getvalue().encode("utf-8-sig")


def rows_view(library: Library, run: RunView, citation: Citation, choice: Choice) -> RowsView | None:
    """For a citation whose files are as they were. None for a note, or an empty result, which has no figure."""
    result, grid = _result_of(run, citation)
    if result is None:
        return RowsView(run.id, choice)
    if not result.table_rows:
        return None
    catalog, files = _as_read(library, citation, grid)
    view = RowsView(run.id, choice, result=result, files=files)
    with behind(catalog, result, library.settings.tool_seconds / 2) as found:
        if found is None:
            return view
        claims = [claim.text for claim in run.report.claims if citation in claim.citations]
        rows = sorted(_find(found, view, result, citation.quote, claims) or ())
    for name, _ in Counter(name for name, _ in rows).most_common():
        view.parts.append((catalog.table(name), [number for table, number in rows if table == name]))
    view.read = {name for table, _ in view.parts for name in table.column_names if found.reads(name)}
    return view


def _find(found: Behind, view: RowsView, result: Evidence, quote: str, claims: list[str]) -> Rows | None:
    """Sets the view's cell and state."""
    line, column, quoted = view.choice.line, view.choice.column, quoted_lines(result, quote)
    if line is not None:
        view.cell = (line, column) if line < len(view.lines) and column < len(view.lines[line][0]) else None
    elif not found.is_a_list:
        view.cell = meant_cell(found, result, quote, claims)
    elif cell := overall_count(found, result, quoted[0], claims):
        view.cell = cell
    else:
        each = [found.rows(line, None) for line in quoted]
        view.state = "untold" if None in each else "listed"
        return None if None in each else frozenset().union(*filter(None, each))
    rows = found.rows(*view.cell) if view.cell else None
    view.is_overall = view.cell is not None and found.is_overall(view.cell[1])
    view.state = "choose" if view.cell is None else "untold" if rows is None else "checked"
    return rows


def _result_of(run: RunView, citation: Citation) -> tuple[Evidence | None, Grid | None]:
    """The evidence that was quoted, and the grid of that time. A follow-up may cite an earlier question's."""
    turns = [each for turn in [*run.earlier, run.turn] if turn for each in (turn.before_takeover, turn) if each]
    found: tuple[Evidence | None, Grid | None] = None, None
    grid = None
    for seen in (seen for turn in turns for seen in turn.results):
        grid = seen.grid or grid
        for item in seen.new:
            own = item.kind, item.hash or None, item.reference, item.context or None
            is_from = own == (citation.kind, citation.hash, citation.locator, citation.context)
            if is_from and citation.quote in item.text and (item.query.joined if item.query else ()) == citation.joined:
                found = item, grid
    return found


def _as_read(library: Library, citation: Citation, grid: Grid | None) -> tuple[Catalog, list[StoredFile]]:
    """The cited files alone, under the names that the query knew, and as they are called today."""
    stored, today = library.files(), {}
    for version in [FileVersion(citation.source or "", citation.hash or ""), *citation.joined]:
        if same := [file for file in stored if file.hash == version.hash]:
            today[version.source] = next((file for file in same if file.source == version.source), same[0])
    files = [replace(file, source=name) for name, file in today.items()]
    renamed = {name: file.source for name, file in today.items()}
    return Catalog(library, files, [grid_table.typed(grid)] if grid else [], renamed), list(today.values())
