"""What a question asks of one table, and the query for it."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from research_agent.tables.columns import Column
from research_agent.tables.sql import identifier
from research_agent.tables.typed import TypedTable

PERIODS = {
    "year": "year({0})",
    "quarter": "year({0}) || ' Q' || quarter({0})",
    "month": "strftime({0}, '%Y-%m')",
    "day": "{0}::DATE",
}


@dataclass(frozen=True)
class Condition:
    column: Column
    sql: str
    worded: str
    at: int  # its place in the question
    splits: bool = False  # "A and B" asks for each of them
    names_a_row: bool = False
    year: int = 0


@dataclass(frozen=True)
class Group:
    column: Column
    period: str = ""  # what a column of dates is cut to

    @property
    def sql(self) -> str:
        name = identifier(self.column.name)
        return PERIODS[self.period].format(name) if self.period and self.column.kind == "date" else name


@dataclass(frozen=True)
class Measure:
    operation: str  # count, distinct, sum, avg, median, max or min
    column: Column | None = None
    per: Group | None = None  # the count or sum is averaged over these

    def sql(self, chosen: str = "") -> str:
        """`chosen` is a filter on the rows."""
        name = identifier(self.column.name) if self.column else "*"
        if self.operation == "distinct":
            return f"count(DISTINCT {name}){chosen}"
        # The median of decimals would be cut to their own number of places.
        figure = f"{self.operation}({name}{'::DOUBLE' if self.operation == 'median' else ''}){chosen}"
        if self.per:
            return f"round({figure} / count(DISTINCT {self.per.sql}){chosen}, 2)"
        if self.column and self.operation in ("avg", "median"):
            return figure if all(abs(float(v)) < 1 for v in self.column.distinct) else f"round({figure}, 2)"
        return figure


@dataclass
class Request:
    table: TypedTable
    kind: Literal["", "figures", "share", "groups", "values", "rows", "themes", "description"] = ""
    conditions: list[Condition] = field(default_factory=list)  # of a share, the last is the part
    measures: list[Measure] = field(default_factory=list)
    group: Group | None = None  # also the column that is listed, or sorted into themes
    rank: str = ""  # "most" or "least"
    limit: int = 0
    chart: str = ""
    records: str = ""  # the question's word for the rows
    read_as: dict[str, str] = field(default_factory=dict)  # words that the table does not have, and what they stand for
    unmatched: list[str] = field(default_factory=list)
    matched: int = 0  # how many of the table's own words the question has
    names_the_table: bool = False
    is_asked: bool = False  # whether it asks for a figure over many rows, even if it was not understood
    is_tentative: bool = False

    @property
    def is_understood(self) -> bool:
        return bool(self.kind) and not self.unmatched

    @property
    def where(self) -> str:
        return " AND ".join(condition.sql for condition in self.conditions)
