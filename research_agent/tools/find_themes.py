from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from functools import partial

from research_agent.errors import ToolError
from research_agent.language.text import language_of, one_line, shorten
from research_agent.library.chunking import rows_locator
from research_agent.tables.catalog import Catalog
from research_agent.tables.sql import matching_rows
from research_agent.tables.themes import group_by_theme
from research_agent.tables.typed import TypedTable
from research_agent.tables.wording import table_labels
from research_agent.tools.base import Context, Result, Tool
from research_agent.tools.query_table import notes_evidence
from research_agent.types import Evidence, Query

_LABEL_CHARS = 70


@partial(Tool, needs="tables")
def find_themes(context: Context, table: str, column: str, where: str = "") -> Result:
    """Count the themes in a table's free-text column. `where` is a SQL condition."""
    return count_themes(context, Catalog(context.library, context.files()), table, column, where)


def count_themes(context: Context, catalog: Catalog, table: str, column: str, where: str) -> Result:
    language = language_of(context.question)
    typed, words = catalog.table(table.strip('"')), table_labels(language)["themes"]
    chosen = typed.column(column)
    texts = dict(zip(typed.numbers, chosen.values, strict=True))
    numbers = matching_rows(catalog, typed, where, context.settings.tool_seconds / 4) if where.strip() else list(texts)
    if not numbers:
        raise ToolError("No row meets the condition.")
    found = group_by_theme([texts[number] or "" for number in numbers], context.settings)
    groups = [(shorten(theme.label, _LABEL_CHARS), theme.members) for theme in found.themes]
    groups += [(words["other"], found.other)] if found.other else []
    members = tuple(tuple(numbers[at] for at in own) for _, own in groups)
    result = Evidence.of_table(
        words["columns"],
        [[label, str(len(own)), str(len(numbers)), _share(len(own), len(numbers))] for label, own in groups],
        kind="query",
        source=typed.file.source,
        hash=typed.file.hash,
        locator=one_line(f"{words['locator'].format(chosen.name)} {f'WHERE {where}' if where.strip() else ''}"),
        caption=f"{typed.name}; {chosen.name}",
        query=Query("", table=typed.name, column=chosen.name, members=members),
    )
    notes = typed.notes([], language)
    if found.by_wording:
        notes.append(words["by_wording"].format(found.by_wording))
    others = list({text: index for index in found.other if (text := texts[numbers[index]])}.values())[:2]
    shown = [*(theme.examples for theme in found.themes), others]
    examples = [_rows(typed, sorted(numbers[index] for index in indexes)) for indexes in shown if indexes]
    return Result(evidence=[result, *notes_evidence(typed.file, notes, language), *examples])


def _share(count: int, total: int) -> str:
    return f"{(Decimal(100 * count) / total).quantize(Decimal('0.1'), ROUND_HALF_UP)}%"


def _rows(table: TypedTable, numbers: Sequence[int]) -> Evidence:
    block = table.block
    return Evidence.of_table(
        block.columns,
        [[shorten(cell, 300) for cell in table.rows[number]] for number in numbers],
        source=table.file.source,
        hash=table.file.hash,
        digest=table.file.digest,
        title=table.file.title,
        page=block.page,
        locator="; ".join(rows_locator(block.sheet, [number]) for number in numbers),
        caption=one_line(block.caption),
        sheet=block.sheet,
        rows=tuple(numbers),
    )
