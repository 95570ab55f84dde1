from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import Field

from research_agent.answers.draft import Draft, Section
from research_agent.answers.statements import statements_of
from research_agent.grid import table
from research_agent.grid.columns import Column, columns_of
from research_agent.grid.filling import Filling, rows_of, rows_of_parties
from research_agent.grid.reading import CellReader, Files
from research_agent.language.text import language_of, overlap
from research_agent.llm import Model
from research_agent.report import grids
from research_agent.report.model import Grid, GridCell
from research_agent.templating import labels
from research_agent.tools.base import Context, Gathered, Result, Tool, helper_of
from research_agent.types import Claim

_THREADS_FOR_A_MODEL, _LOCAL_THREADS = 4, 2
_TOKENS_IN, _TOKENS_OUT = 1_400, 40  # for one cell
_LISTED = 40
_SAID_IN_WORDS = 6  # cells; a larger grid of parties is the whole answer


@helper_of("search_documents", is_long=True)
def fill_grid(
    context: Context,
    columns: list[dict[str, Any]],
    with_amendments: bool = False,
    sources: list[str] | None = None,
    pick: Literal["earliest", "latest"] | None = None,
    by_party: bool = False,
) -> Result:
    """Ask each question of each document or party. `pick` also answers with the earliest or latest date."""
    files, library = context.files(sources), context.library
    rows = rows_of_parties(files, library) if by_party else rows_of(files, library, with_amendments=with_amendments)
    filled = _filled(context, columns_of(columns), sources, rows, by_party=by_party)
    assert filled.grid and filled.draft
    dated = [row.cells[0] for row in filled.grid.rows if row.cells[0].date]
    if not pick:
        is_short = by_party and len(rows) * len(columns) <= _SAID_IN_WORDS
        return _with_its_clauses(filled, context) if is_short else filled
    gathered, undated = Gathered(), len(filled.grid.rows) - len(dated)
    end = (min if pick == "earliest" else max)((cell.date or "" for cell in dated), default="")
    claims = [claim for cell in dated if cell.date == end for claim in _claims(cell, context, gathered)]
    gaps = [context.words["undated"].format(undated, len(filled.grid.rows))] * bool(undated)
    result = gathered.result(Draft(claims, gaps=[*gaps, *filled.draft.gaps]))
    return replace(filled, evidence=result.evidence, draft=result.draft)


@partial(Tool, built_on="search_documents", is_long=True, needs="several_documents")
def ask_each(
    context: Context, questions: Annotated[list[str], Field(min_length=1)], sources: list[str] | None = None
) -> Result:
    """Ask many documents the same questions, worded for one. The report shows the grid; in SQL it is `grid`."""
    rows = rows_of(context.files(sources), context.library, with_amendments=True)
    filled, gathered = _filled(context, columns_of(questions), sources, rows), Gathered()
    assert filled.grid and filled.draft
    grid = filled.grid
    answered = [cell for row in grid.rows[:_LISTED] for cell in row.cells if cell.state == "answered"]
    found = gathered.result(Draft([claim for cell in answered for claim in _claims(cell, context, gathered)]))
    text = "\n".join([_listing(grid, context), *filled.draft.gaps])
    return replace(filled, text=text, evidence=found.evidence, draft=None)


def _filled(
    context: Context, columns: Sequence[Column], sources: list[str] | None, rows: list[Files], *, by_party: bool = False
) -> Result:
    library, words, is_over = context.library, context.words, context.timer()
    model = Model(context.settings) if context.ask_model else None
    reader = CellReader(library, context.settings, context.ask_model, model.name if model else "")
    filling = Filling(library, reader, rows, columns)
    if model and (cells := len(filling.missing)):
        price = model.price(cells * _TOKENS_IN, cells * _TOKENS_OUT)
        cost = "?" if price is None else f"${price:,.2f}"
        tokens = cells * (_TOKENS_IN + _TOKENS_OUT)
        context.progress(words["estimate"].format(model=model.name, cells=cells, tokens=tokens, cost=cost), 0, 0)
    threads = _THREADS_FOR_A_MODEL if model else _LOCAL_THREADS
    filling.read(threads, is_over, lambda done, total: context.progress("Reading cells", done, total))
    allowed = {each.source for each in library.unread(context.sources)}
    grid = filling.grid([each.source for each in library.unread(sources) if each.source in allowed])
    left = sum(cell.state == "not_reached" for row in grid.rows for cell in row.cells)
    gaps = [words["cells_left"].format(left)] * bool(left)
    return Result(
        draft=Draft([], gaps=gaps),
        grid=replace(grid, by_party=by_party),
        stop=filling.stop.reason,
        error=filling.stop.error,
    )


def _with_its_clauses(filled: Result, context: Context) -> Result:
    """Adds each cell's clause as a claim. Those of unsure cells are kept out of the answer."""
    assert filled.grid and filled.draft
    gathered, cells = Gathered(), [cell for row in filled.grid.rows for cell in row.cells if cell.citations]
    answer, possible = (
        [claim for cell in cells if cell.state == state for claim in _claims(cell, context, gathered)]
        for state in ("answered", "unsure")
    )
    result = gathered.result(Draft(answer, [Section(context.words["possible"], possible)], gaps=filled.draft.gaps))
    return replace(filled, evidence=result.evidence, draft=result.draft)


def _claims(cell: GridCell, context: Context, gathered: Gathered) -> list[Claim]:
    """The cell's clause as a claim, if there is one, with its passage as evidence."""
    cited = cell.citations[0]
    passages = [each for each in context.library.store.passages_of(cited.source or "") if cited.quote in each.text]
    statements = [each for passage in gathered.add(passages[:1]) for each in statements_of(passage)]
    return [each.claim() for each in statements if overlap(each.quote, cited.quote)][:1]


def _listing(grid: Grid, context: Context) -> str:
    names, *rows = table.rows_of(grid)
    lines = [grids.counts(grid, labels(language_of(context.question))), *map(" | ".join, [names, *rows[:_LISTED]])]
    return "\n".join([*lines, *[f'The table "{table.NAME}" has all {len(rows):,} rows.'] * (len(rows) > _LISTED)])
