"""Reads DuckDB's parse tree: what a query names, and whether a figure in its result could have been typed in."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence, Set
from decimal import Decimal
from itertools import accumulate
from typing import Any

from research_agent.errors import ToolError
from research_agent.language.figures import find_figures
from research_agent.types import Extreme

Node = dict[str, Any]

# Parts that choose or order rows, and put nothing into the result.
_CHOOSING = frozenset(
    {"where_clause", "having", "qualify", "condition", "filter", "when_expr", "modifiers", "order_bys", "orders"}
    | {"partitions", "group_expressions", "start_expr", "end_expr", "offset_expr", "cast_type", "type_expr"}
)
_TESTS = frozenset({"COMPARISON", "BETWEEN", "CONJUNCTION"})
# After the first argument, these take a setting: digits, a position, a pattern.
_WITH_SETTINGS = re.compile(
    r"round|trunc|left|right|substr(ing)?|split_part|str[fp]time|try_strptime|quantile(_cont|_disc)?|nullif|regexp_extract"
    r"|regexp_matches|contains|starts_with|ends_with|!?~~\*?|array_extract|array_slice"
)
_FROM_THE_ROWS = frozenset({"count_star", "count", "row_number", "rank", "dense_rank", "ntile", "today", "now"})
_CONVERSIONS = frozenset(map(Decimal, (1, 7, 12, 24, 52, 60, 365, 100, 1000, 10**4, 10**6, 10**8, 10**9)))
_FLAGS = frozenset(map(Decimal, (0, 1)))
_DEEPEST = 300  # levels of the tree, which must leave room on Python's stack for every walk through it


def read_tree(text: str) -> Node:
    brackets = re.findall(r"[][{}]", re.sub(r'"(?:[^"\\]|\\.)*+"', "", text))
    if max(accumulate(1 if bracket in "[{" else -1 for bracket in brackets)) > _DEEPEST:
        raise ToolError("The query is nested too deeply, or chains too many terms. Split it into simpler ones.")
    return dict(json.loads(text))


def nodes(tree: Any) -> Iterator[Node]:
    if isinstance(tree, dict):
        yield tree
    for child in tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ():
        yield from nodes(child)


def table_names(tree: Node) -> list[str]:
    own = {entry["key"].casefold() for node in nodes(tree) for entry in node.get("cte_map", {}).get("map", [])}
    names = [
        ".".join(filter(None, [node["schema_name"], node["table_name"]]))
        for node in nodes(tree)
        if node.get("type") == "BASE_TABLE"
    ]
    return [name for name in dict.fromkeys(names) if name.casefold() not in own]


def uses_column(tree: Node, name: str) -> bool:
    return any(
        node.get("class") == "STAR" or name.casefold() in (part.casefold() for part in node.get("column_names", ()))
        for node in nodes(tree)
    )


def columns_needed(tree: Node, names: Sequence[str]) -> Sequence[str]:
    """Those that it names. All, if it could reach one without its name: by a join, a position or the whole row."""
    source, known = tree["node"].get("from_table"), {name.casefold() for name in names}
    is_plain = [node for node in nodes(tree) if node.get("type") == "BASE_TABLE"] == [source] and not any(
        node.get("column_name_alias")
        or node.get("class") == "POSITIONAL_REFERENCE"
        or not known.issuperset(map(str.casefold, node.get("column_names", [])[-1:]))
        for node in nodes(tree)
    )
    return [name for name in names if uses_column(tree, name)] or names[:1] if is_plain else names


def literals(tree: Node) -> list[str]:
    return list(dict.fromkeys(_text(node) for node in nodes(tree) if node.get("class") == "CONSTANT"))


def counts_rows(tree: Node) -> bool:
    """Whether the last column is a count."""
    return any(
        item.get("function_name") in ("count", "count_star") for item in tree["node"].get("select_list", [])[-1:]
    )


def extremes_included(tree: Node, *, is_cut: bool) -> tuple[Extreme, ...]:
    """Which ends of the last column's range the result has. A shortened one has only the end that it is sorted from."""
    select = tree["node"]
    limits = [node for node in nodes(tree) if node.get("type") == "LIMIT_MODIFIER"]
    drops_groups = any(node.get(part) for node in nodes(tree) for part in ("having", "qualify", "sample"))
    if drops_groups or any(limit.get("offset") or limit not in select["modifiers"] for limit in limits):
        return ()
    if not limits and not is_cut:
        return "most", "least"
    orders = [order for modifier in select["modifiers"] for order in modifier.get("orders", ())]
    if not orders or not _is_last_column(orders[0]["expression"], select.get("select_list", [])):
        return ()
    return ("most",) if orders[0]["type"] == "DESCENDING" else ("least",)


def _is_last_column(key: Node, selected: list[Node]) -> bool:
    if not selected or any(item["class"] == "STAR" for item in selected):
        return False
    if key["class"] == "CONSTANT":
        return _text(key) == str(len(selected))
    by_alias = [name.casefold() for name in key.get("column_names", ())] == [selected[-1]["alias"].casefold()]
    return by_alias or _expression(key) == _expression(selected[-1])


def _expression(tree: Node) -> list[tuple[str, object]]:
    """The same wherever in the query it is written."""
    plain = ((key, value) for node in nodes(tree) for key, value in node.items() if not any(nodes(value)))
    return [(key, value) for key, value in plain if key != "alias" and not key.startswith("query_location")]


def figures_in(text: str) -> set[Decimal]:
    return {abs(figure.value) for figure in find_figures(text)}


def refuse_invented_figures(tree: Node, given: Set[Decimal]) -> None:
    """A typed figure may choose rows. It may reach the result only if it is `given`, and then not on its own."""
    for node in nodes(tree):
        if node.get("type") in ("TABLE_FUNCTION", "EXPRESSION_LIST", "SHOW_REF", "RECURSIVE_CTE_NODE"):
            raise ToolError("Select from the documents' tables only, each by its path in double quotes.")
    _check(tree, given, frozenset())


def _check(tree: Any, given: Set[Decimal], usual: Set[Decimal]) -> None:
    if isinstance(tree, list):
        for child in tree:
            _check(child, given, usual)
    if (
        not isinstance(tree, dict)
        or tree.get("class") in _TESTS
        or tree.get("type") in ("COMPARE_IN", "COMPARE_NOT_IN")
    ):
        return
    if tree.get("class") == "CONSTANT" and not figures_in(_text(tree)) <= {*given, *usual}:
        raise _typed_in(_text(tree))
    if tree.get("type") == "SELECT_NODE":
        for item in tree["select_list"]:
            if not _rests_on_rows(item) and (item["class"] != "CONSTANT" or any(map(figures_in, literals(item)))):
                raise _typed_in(", ".join(literals(item)) or "A constant")
    function = tree.get("function_name", "")
    if function in ("*", "/", "//"):
        usual = _CONVERSIONS
    elif function == "if" or tree.get("class") == "CASE" or tree.get("type") == "OPERATOR_COALESCE":
        usual = _FLAGS
    elif function:
        usual = _FLAGS if function in ("count", "ifnull", "greatest") else frozenset()
    for key, child in tree.items():
        if key == "arguments" and _WITH_SETTINGS.fullmatch(function):
            child = child[:1]
        if key not in _CHOOSING:
            _check(child, given, usual)


def _rests_on_rows(item: Node) -> bool:
    return any(
        node.get("class") in ("COLUMN_REF", "STAR") or node.get("function_name") in _FROM_THE_ROWS
        for node in nodes(item)
    )


def _text(constant: Node) -> str:
    return str(constant["literal"].get("text", ""))


def _typed_in(literal: str) -> ToolError:
    return ToolError(
        f"{literal} would enter the result without coming from a table or the question. "
        "Select the tables' own values, label groups in words, and do further arithmetic with calculator."
    )
