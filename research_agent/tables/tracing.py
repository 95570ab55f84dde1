"""Rewrites a query so that each line of its result also lists the rows that it was made from.

Each table that is read gets a copy with one more column, a list of the row's id. Joins put those lists together,
groups gather them, and subqueries hand them on. Tables that only a condition reads are left as they are.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from itertools import count
from typing import TYPE_CHECKING, Any

from research_agent.tables.sql import identifier
from research_agent.tables.syntax import Node, nodes

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

HIDDEN = "§rows "  # how the added columns' names start
UNTOLD = -1  # among a line's ids, where its figures come from different rows
_ARITHMETIC = frozenset({"+", "-", "*", "/", "round", "abs", "sum", "count", "count_star"})

Named = Mapping[str, Any]  # what WITH defines: each name's definition, and the names that it can see


class UntraceableError(Exception):
    """Rows could be listed for this query, but not for certain the right ones."""


class Tracer:
    def __init__(self, db: DuckDBPyConnection) -> None:
        self._db, self._numbers = db, count()
        self.copies: dict[int, str] = {}  # the table that each is a copy of. An id is `copy << 32 | place`.
        functions = "SELECT function_name FROM duckdb_functions() WHERE function_type = 'aggregate'"
        self._aggregates = {name for (name,) in db.execute(functions).fetchall()}

    def trace(self, query: Node, column: int | None, named: Named) -> str:
        """Adds a last column to the query, in place: the ids behind one of its columns, or behind all of them."""
        for entry in query["cte_map"]["map"]:
            named = {**named, entry["key"].casefold(): (entry["value"], named)}
        if query.get("setop_type") == "UNION":
            first, *_ = (self.trace(child, column, named) for child in query["children"])
            return first
        if query["type"] != "SELECT_NODE" or any(node.get("sample") for node in nodes(query)):
            raise UntraceableError
        items, is_grouped = query["select_list"], self._is_grouped(query)
        if not is_grouped and {"type": "DISTINCT_MODIFIER", "distinct_on_targets": []} in query["modifiers"]:
            is_grouped, query["aggregate_handling"] = True, "FORCE_AGGREGATES"
        query["from_table"], lists = self._source(query["from_table"], named, set())
        row = _united(lists)
        whole = f"flatten(list({row}))" if is_grouped else row
        if column is None or any(_is_star(item) for item in items):
            parts = [part for item in items for part in self._parts(item, row, named, {}) if part]
            first, *others = dict.fromkeys(parts + [whole] * (not parts or (bool(lists) and not is_grouped)))
            agree = " AND ".join(f"{first} IS NOT DISTINCT FROM {other}" for other in others) or "true"
            ids = f"CASE WHEN {agree} THEN {first} ELSE [{UNTOLD}] END"
        else:
            earlier = {item["alias"].casefold(): item for item in items[:column] if item["alias"]}
            ids = _united([part or whole for part in self._parts(items[column], row, named, earlier)] or [whole])
        name = f"{HIDDEN}{next(self._numbers)}"
        items.append(self._query(f"SELECT {ids} AS {identifier(name)}")["select_list"][0])
        return name

    def is_a_list(self, query: Node) -> bool:
        """Whether each line of the result is simply a row."""
        is_nested = any(
            node.get("type") == "SUBQUERY" for node in nodes([query.get("select_list"), query.get("from_table")])
        )
        is_distinct = any(modifier["type"] == "DISTINCT_MODIFIER" for modifier in query["modifiers"])
        is_plain = query["type"] == "SELECT_NODE" and not query["cte_map"]["map"]
        return is_plain and not (is_nested or is_distinct or self._is_grouped(query))

    def sql(self, query: Node) -> str:
        tree = json.dumps({"error": False, "statements": [{"node": query, "named_param_map": []}]})
        return str(self._db.execute("SELECT json_deserialize_sql(?)", [tree]).fetchall()[0][0])

    def _source(self, source: Node, named: Named, read: set[str]) -> tuple[Node, list[str]]:
        """What to select from instead, and its lists of ids. `read` are the tables in this FROM so far."""
        kind, before = source["type"], set(self.copies)
        if kind == "EMPTY":
            return source, []
        if kind == "JOIN":
            left, lists = self._source(source["left"], named, read)
            only_chooses = source["join_type"] in ("SEMI", "ANTI")
            right, more = (source["right"], []) if only_chooses else self._source(source["right"], named, read)
            is_matched = source["using_columns"] or any(
                n.get("class") == "COLUMN_REF" for n in nodes(source["condition"])
            )
            if not is_matched and "SUBQUERY" in (left["type"], right["type"]):
                raise UntraceableError  # separate results side by side, whose rows would be mixed
            return source | {"left": left, "right": right}, lists + more
        name = ".".join(filter(None, [source.get("schema_name"), source.get("table_name")])).casefold()
        if kind == "BASE_TABLE" and name not in named:
            self.copies[number := next(self._numbers)] = name
            ids = identifier(f"{HIDDEN}{number}")
            place = f"({number}::BIGINT << 32) + row_number() OVER () - 1"
            self._db.execute(f"CREATE TABLE {ids} AS SELECT *, [{place}] AS {ids} FROM {identifier(name)}")
            traced = self._query(f"FROM {ids}")["from_table"]
        elif kind in ("BASE_TABLE", "SUBQUERY"):
            defined, seen = named[name] if name else ({"query_node": source["subquery"]["node"], "aliases": []}, named)
            inner = deepcopy(defined["query_node"])
            ids = identifier(self.trace(inner, None, seen))
            traced = self._query(f"FROM ({self.sql(inner)})")["from_table"] | {"column_name_alias": defined["aliases"]}
        else:
            raise UntraceableError
        tables = {table for number, table in self.copies.items() if number not in before}
        if tables & read:
            raise UntraceableError  # joined to itself, its rows play two parts
        read |= tables
        traced["column_name_alias"] = source["column_name_alias"] or traced["column_name_alias"]
        return traced | {"alias": source["alias"] or source.get("table_name", "")}, [ids]

    def _parts(self, item: Node, row: str, named: Named, earlier: dict[str, Node | None]) -> Iterator[str]:
        """The lists of ids that an expression's value comes from. "" stands for the whole line's."""
        for node in _outermost(item, lambda n: self._is_aggregate(n) or n.get("class") in ("SUBQUERY", "COLUMN_REF")):
            name = ".".join(node.get("column_names", ())).casefold()
            if self._is_aggregate(node):
                yield self._entering(node, row)
            elif node.get("subquery_type") == "SCALAR":
                inner = node["subquery"]["node"]
                ids = identifier(self.trace(inner, 0, named))
                node["subquery"]["node"] = self._query(f"SELECT #1 FROM ({self.sql(inner)})")
                yield f"(SELECT {ids} FROM ({self.sql(inner)}))"
            elif name not in earlier:
                yield ""
            elif aliased := earlier[name]:
                earlier[name] = None  # a subquery can be traced only once
                yield from self._parts(aliased, row, named, earlier)

    def _entering(self, aggregate: Node, row: str) -> str:
        """The ids of the rows that go into an aggregate."""
        chosen, function = (
            self._text(aggregate["filter"]) if aggregate["filter"] else "true",
            aggregate["function_name"],
        )
        argument = next(
            (each["expression"] for each in aggregate["arguments"] if not _is_star(each["expression"])), None
        )
        value = f"({self._text(argument)})" if argument else "1"
        filled, counted = (
            f"flatten(list({row}) FILTER (WHERE ({chosen}) AND {value}{test}))"
            for test in (" IS NOT NULL", "::DOUBLE <> 0")
        )
        if function not in ("sum", "count_if", "countif"):
            return filled
        # A sum of ones and noughts is a count, and sum(CASE … ELSE 0 END) is of the rows that pass the test.
        are_flags = f"bool_and({value}::DOUBLE IN (0, 1))" if _is_plain(argument) else "true"
        return f"CASE WHEN {are_flags} THEN {counted} ELSE {filled} END"

    def _is_grouped(self, query: Node) -> bool:
        found = _outermost(query["select_list"], lambda n: self._is_aggregate(n) or n.get("class") == "SUBQUERY")
        is_said = query["group_sets"] or query["having"] or query["aggregate_handling"] == "FORCE_AGGREGATES"
        return bool(is_said) or any(map(self._is_aggregate, found))

    def _is_aggregate(self, node: Node) -> bool:
        return node.get("class") == "FUNCTION" and node["function_name"] in self._aggregates

    def _query(self, sql: str) -> Node:
        parsed = json.loads(self._db.execute("SELECT json_serialize_sql(?)", [sql]).fetchall()[0][0])
        if parsed["error"]:
            raise UntraceableError
        return dict(parsed["statements"][0]["node"])

    def _text(self, expression: Node) -> str:
        return self.sql(self._query("SELECT 1") | {"select_list": [expression | {"alias": ""}]}).removeprefix("SELECT ")


def spans_the_result(query: Node, column: int) -> bool:
    """Whether a column is worked out over every line, like `count(*) OVER ()`. Narrower windows are not followed."""
    items = query.get("select_list", [])
    if any(_is_star(item) for item in items):
        return False
    windows = list(_outermost(items[column : column + 1], lambda node: node.get("class") == "WINDOW"))
    for window in windows:
        if window["partitions"] or window["orders"] or window["filter_expr"] or not _is_plain(window["arguments"]):
            raise UntraceableError
    return bool(windows)


def _outermost(tree: Any, is_wanted: Callable[[Node], bool]) -> Iterator[Node]:
    if isinstance(tree, dict) and is_wanted(tree):
        yield tree
    else:
        for child in tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ():
            yield from _outermost(child, is_wanted)


def _is_star(item: Node) -> bool:
    return any(_outermost(item, lambda node: node.get("class") == "STAR" and (node is item or node["columns"])))


def _is_plain(tree: Any) -> bool:
    """Whether it is only arithmetic on columns, and so tests nothing."""
    kinds = (None, "COLUMN_REF", "CONSTANT", "CAST", "TYPE")
    return all(node.get("class") in kinds or node.get("function_name") in _ARITHMETIC for node in nodes(tree))


def _united(lists: list[str]) -> str:
    return f"flatten([{', '.join(dict.fromkeys(lists))}]::BIGINT[][])"
