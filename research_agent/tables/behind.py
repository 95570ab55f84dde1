"""The rows behind a figure in a result. Rows are given only if, taken alone, they give that figure again."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import deepcopy
from functools import cache
from typing import TYPE_CHECKING, NamedTuple, Protocol

from research_agent.errors import ToolError
from research_agent.tables import syntax
from research_agent.tables.catalog import Catalog
from research_agent.tables.sql import cell_text, connect, identifier, interrupted_after, load, parse
from research_agent.tables.tracing import HIDDEN, UNTOLD, Tracer, UntraceableError, spans_the_result
from research_agent.types import Evidence, Query, TableRow, join_cells

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_MAX_LINES = 500_000

Rows = frozenset[tuple[str, int]]  # each a table's name and a row's number


class Behind(Protocol):
    is_a_list: bool  # each line is simply a row

    def rows(self, line: int, column: int | None) -> Rows | None:
        """Behind one cell or, in a list, a line. None where they cannot be told."""

    def is_overall(self, column: int) -> bool:
        """Whether a column is worked out over all lines."""

    def reads(self, name: str) -> bool:
        """Whether the result rests on the table's column of this name."""


@contextmanager
def behind(catalog: Catalog, result: Evidence, seconds: float) -> Iterator[Behind | None]:
    """None for a result that cannot be worked out again."""
    import duckdb

    query, found = result.query, None
    with connect() as db:
        with suppress(ToolError, duckdb.Error):
            if query:
                found = _Themes(catalog, result, query) if query.members else _Sql(db, catalog, result, query, seconds)
        yield found


class _Themes:
    is_a_list = False

    def __init__(self, catalog: Catalog, result: Evidence, query: Query) -> None:
        self._table, self._lines, self._query = catalog.table(query.table), result.table_rows, query

    def rows(self, line: int, column: int | None) -> Rows | None:
        is_total = column is not None and self.is_overall(column)
        members = self._query.members
        numbers = {number for own in (members if is_total else [members[line]]) for number in own}
        rows = frozenset((self._table.name, number) for number in numbers if number in self._table.rows)
        return rows if str(len(rows)) == self._lines[line].cells[2 if is_total else 1] else None

    def is_overall(self, column: int) -> bool:
        return column == 2

    def reads(self, name: str) -> bool:
        return name == self._query.column


class _Line(NamedTuple):
    cells: list[str]
    ids: frozenset[int]


class _Sql:
    def __init__(
        self, db: DuckDBPyConnection, catalog: Catalog, result: Evidence, query: Query, seconds: float
    ) -> None:
        tree = parse(db, query.written or query.sql, catalog)
        self._tables = {name.casefold(): catalog.table(name) for name in syntax.table_names(tree)}
        for name, table in self._tables.items():
            load(db, name, table)
        self._db, self._query, self._lines, self._seconds = db, tree["node"], result.table_rows, seconds
        self._numbers = {name: table.numbers for name, table in self._tables.items()}
        self._tracer = Tracer(db)
        self.is_a_list = self._tracer.is_a_list(self._query)
        self._traced, self._checked = cache(self._trace), cache(self._check)

    def rows(self, line: int, column: int | None) -> Rows | None:
        cited = self._lines[line].cells
        if (traced := self._traced(column)) is None:
            return None
        found = {each.ids for each in traced[1] if each.cells == cited}
        if column is not None and found and self.is_overall(column):
            found = {frozenset().union(*(each.ids for each in traced[1]))}
        elif column is None and found:
            return self._named(frozenset().union(*found))
        # Two groups with the same line cannot be told apart.
        return self._checked(column, found.pop(), cited[column]) if len(found) == 1 and column is not None else None

    def is_overall(self, column: int) -> bool:
        try:
            return spans_the_result(self._query, column)
        except UntraceableError:
            return False

    def reads(self, name: str) -> bool:
        return syntax.uses_column(self._query, name)

    def _trace(self, column: int | None) -> tuple[syntax.Node, list[_Line]] | None:
        import duckdb

        query = deepcopy(self._query)
        with suppress(UntraceableError, duckdb.Error):
            if column is not None and spans_the_result(query, column):
                query["modifiers"] = []
            self._tracer.trace(query, column, {})
            return query, self._run(query)
        return None

    def _check(self, column: int, ids: frozenset[int], figure: str) -> Rows | None:
        """Runs the query again with every other row taken out."""
        import duckdb

        if not ids:
            return frozenset() if not figure.strip("0.") else None
        if UNTOLD in ids or (traced := self._traced(column)) is None:
            return None
        # Which groups are kept may rest on another column's rows.
        query: syntax.Node = traced[0] | {"modifiers": [], "having": None, "qualify": None}
        self._db.begin()
        try:
            for copy in {each >> 32 for each in ids}:
                name = identifier(f"{HIDDEN}{copy}")
                kept = "SELECT unnest(from_json(?, '[\"BIGINT\"]'))"
                self._db.execute(f"DELETE FROM {name} WHERE {name}[1] NOT IN ({kept})", [str(list(ids))])
            again = [line for line in self._run(query) if line.cells[column] == figure]
        except (UntraceableError, duckdb.Error):
            return None
        finally:
            self._db.rollback()
        return self._named(ids) if any(line.ids == ids or self.is_overall(column) for line in again) else None

    def _run(self, query: syntax.Node) -> list[_Line]:
        sql = self._tracer.sql(query)
        with interrupted_after(self._db, self._seconds):
            cursor = self._db.execute(sql)
            shown = [at for at, column in enumerate(cursor.description) if not column[0].startswith(HIDDEN)]
            lines = cursor.fetchmany(_MAX_LINES)
        if len(lines) == _MAX_LINES:
            raise UntraceableError
        return [_Line(_as_shown([line[at] for at in shown]), frozenset(line[-1] or ())) for line in lines]

    def _named(self, ids: frozenset[int]) -> Rows:
        places = ((self._tracer.copies[each >> 32], each & 0xFFFFFFFF) for each in ids)
        return frozenset((self._tables[name].name, self._numbers[name][place]) for name, place in places)


def _as_shown(values: Sequence[object]) -> list[str]:
    return TableRow(join_cells(map(cell_text, values)) or "NULL").cells
