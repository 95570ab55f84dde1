"""One SELECT over typed tables, in a DuckDB that can reach nothing else."""

from __future__ import annotations

import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, time
from decimal import Decimal
from typing import TYPE_CHECKING

from research_agent.errors import ToolError
from research_agent.language.text import one_line, shorten
from research_agent.tables import syntax
from research_agent.tables.catalog import Catalog
from research_agent.tables.columns import Column
from research_agent.tables.typed import TypedTable
from research_agent.types import Extreme

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "enable_external_access": False,
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "memory_limit": "1GB",
    "temp_directory": "",
    "threads": 1,  # the same rows in the same order each time
    "lock_configuration": True,
}


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def describe(table: TypedTable, *, examples: bool = True) -> str:
    columns = []
    for column in table.columns:
        distinct = column.distinct if examples else []
        shown = distinct if column.kind == "text" and len(distinct) <= 8 else distinct[:1]
        values = ", ".join(literal(shorten(value, 40)) for value in shown) + (", …" if shown != distinct else "")
        details = [identifier(column.name), column.sql_type, column.unit, f"({values})" if values else ""]
        columns.append(" ".join(filter(None, details)))
    caption = f" ({shorten(one_line(table.block.caption), 120)})" if table.block.caption else ""
    return f"{identifier(table.name)}{caption}, {len(table.numbers)} rows: {'; '.join(columns)}"


@dataclass(frozen=True)
class Answer:
    columns: list[str]
    rows: list[list[str]]
    is_cut: bool
    used: list[tuple[TypedTable, list[Column]]]
    literals: list[str]
    extremes: tuple[Extreme, ...]
    counts_rows: bool


def select(catalog: Catalog, sql: str, *, question: str, max_rows: int, seconds: float) -> Answer:
    import duckdb

    tables: dict[str, TypedTable] = {}
    try:
        with connect() as db:
            tree = parse(db, sql, catalog)
            tables = {name: catalog.table(name) for name in syntax.table_names(tree)}
            named = [question, *(name for table in tables.values() for name in table.column_names)]
            given = syntax.figures_in("\n".join(named))
            syntax.refuse_invented_figures(tree, given)
            if not tables:
                raise ToolError(f"The query reads no table. {catalog.outline()}")
            for name, table in {name.casefold(): table for name, table in tables.items()}.items():
                load(db, name, table, syntax.columns_needed(tree, table.column_names))
            with interrupted_after(db, seconds):
                cursor = db.execute(sql)
                columns = [_heading(column[0], at, given) for at, column in enumerate(cursor.description, 1)]
                rows = cursor.fetchmany(max_rows + 1)
    except duckdb.InterruptException:
        raise ToolError(f"The query was stopped after {seconds:g} s. Simplify it.") from None
    except duckdb.Error as error:
        message = shorten(one_line(str(error).partition("\n\nLINE")[0]), 240)
        raise ToolError(" ".join([message, *(describe(t, examples=False) for t in tables.values())])) from None
    used = [(t, [column for column in t.columns if syntax.uses_column(tree, column.name)]) for t in tables.values()]
    cells = [[cell_text(value) for value in row] for row in rows[:max_rows]]
    is_cut = len(rows) > max_rows
    extremes = syntax.extremes_included(tree, is_cut=is_cut)
    return Answer(columns, cells, is_cut, used, syntax.literals(tree), extremes, syntax.counts_rows(tree))


def connect() -> DuckDBPyConnection:
    import duckdb

    return duckdb.connect(config=_CONFIG)


def parse(db: DuckDBPyConnection, sql: str, catalog: Catalog) -> syntax.Node:
    parsed = syntax.read_tree(db.execute("SELECT json_serialize_sql(?)", [sql]).fetchall()[0][0])
    if parsed["error"] and parsed["error_type"] == "parser":
        raise ToolError(f"{shorten(parsed['error_message'], 120)}. Put names in double quotes. {catalog.outline()}")
    if parsed["error"] or len(parsed["statements"]) != 1:
        raise ToolError("Give exactly one SELECT; the tables are read-only. Leave sql out to see their columns.")
    return dict(parsed["statements"][0])


def load(db: DuckDBPyConnection, name: str, table: TypedTable, only: Sequence[str] = ()) -> None:
    loaded = [column for column in table.columns if not only or column.name in only]
    # A column goes in as one JSON text, since binding Python values one by one is a hundred times slower.
    columns = [
        f"""unnest(from_json(?, '["VARCHAR"]'))::{column.sql_type}"""
        f"{' COLLATE NOCASE' if column.kind == 'text' else ''} AS {identifier(column.name)}"
        for column in loaded
    ]
    values = [json.dumps(column.values, ensure_ascii=False) for column in loaded]
    db.execute(f"CREATE TABLE {identifier(name)} AS SELECT {', '.join(columns)}", values)
    schema, _, suffix = name.rpartition(".")
    if schema.isidentifier() and schema not in ("main", "temp", "system", "memory"):
        # Without quotes, tickets.csv is the table "csv" in the schema "tickets".
        db.execute(f"CREATE SCHEMA IF NOT EXISTS {identifier(schema)}")
        db.execute(f"CREATE VIEW {identifier(schema)}.{identifier(suffix)} AS FROM main.{identifier(name)}")


@contextmanager
def interrupted_after(db: DuckDBPyConnection, seconds: float) -> Iterator[None]:
    timer = threading.Timer(seconds, db.interrupt)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()
        timer.join()


def _heading(name: str, number: int, given: set[Decimal]) -> str:
    """A column's name is evidence too, so it may not bring in a figure."""
    if syntax.figures_in(name.replace("_", " ")) <= given:
        return name.replace("count_star()", "count")
    words = "".join(letter for letter in name if not letter.isdigit())
    return f"column {chr(96 + min(number, 26))}" if syntax.figures_in(words.replace("_", " ")) or not words else words


def cell_text(value: object) -> str:
    if isinstance(value, float):
        value = Decimal(f"{value:.4f}" if abs(value) >= 1 else f"{value:.4g}").normalize()
    if isinstance(value, Decimal):
        return f"{value:f}"
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return "" if value is None else shorten(str(value), 500)


def matching_rows(catalog: Catalog, table: TypedTable, condition: str, seconds: float) -> Sequence[int]:
    """The sheet's numbers of the rows that meet a condition."""
    # Not `rowid`, which a table's own column of that name would hide.
    source = identifier(table.name)
    sql = f'SELECT " at" FROM (SELECT *, row_number() OVER () " at" FROM {source}) AS {source} WHERE {condition}'
    places = {row[0] for row in select(catalog, sql, question="", max_rows=len(table.numbers), seconds=seconds).rows}
    return [number for place, number in enumerate(table.numbers, 1) if str(place) in places]
