"""Words a request's results as claims, each citing the row of the result that it states."""

from __future__ import annotations

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from research_agent.agent.policies.extractive.tables.conditions import readable
from research_agent.agent.policies.extractive.tables.request import Measure, Request
from research_agent.answers.draft import Section
from research_agent.language.figures.notes import read_notes
from research_agent.language.figures.units import CURRENCIES
from research_agent.language.text import one_line
from research_agent.types import Claim, Evidence, Quote

_SIGNS = {"USD": "${}", "EUR": "€{}", "GBP": "£{}", "KRW": "₩{}", "%": "{}%"}


def result_rows(result: Evidence) -> list[tuple[Quote, list[str]]]:
    return [(Quote(result.id, row.line), row.cells) for row in result.table_rows]


def first_rows(result: Evidence, count: int = 1) -> Quote:
    """With their column names, without which a reference would be bare numbers."""
    return Quote(result.id, "\n".join(result.text.split("\n")[: count + 1]))


def notes_section(evidence: Iterable[Evidence], labels: dict[str, Any]) -> list[Section]:
    notes = {line: item.id for item in evidence if item.locator == labels["as_read"] for line in item.text.split("\n")}
    claims = [Claim(line, [Quote(label, line)]) for line, label in notes.items()]
    return [Section(labels["notes_heading"], claims)] if claims else []


def number(cell: str) -> str:
    return f"{Decimal(cell):,f}"


class Wording:
    def __init__(self, request: Request, labels: dict[str, Any], language: str) -> None:
        self._request, self._labels, self._language = request, labels, language
        table = request.table
        in_sheet = table.block.sheet and table.name != table.file.source
        self.table = (
            labels["in_sheet"].format(file=table.file.source, sheet=table.block.sheet) if in_sheet else table.name
        )
        self.conditions: str = labels["and"].join(condition.worded for condition in request.conditions)
        self.group = labels["periods"].get(request.period) or readable(request.group.name if request.group else "")
        self._records = request.records or labels["records"]

    def say(self, form: str, **values: str) -> str:
        measure = values.get("measure", "")
        # A Korean particle depends on whether the word before it ends in a consonant.
        closed = "가" <= measure[-1:] <= "힣" and (ord(measure[-1]) - ord("가")) % 28
        known = {
            "table": self.table,
            "records": self._records,
            "conditions": self.conditions,
            "with": self._labels["with"].format(self.conditions) if self.conditions else "",
            "among": self._labels["among"].format(self._records, self.conditions) if self.conditions else "",
            "group": self.group,
            "topic": "은" if closed else "는",
            "subject": "이" if closed else "가",
        }
        return one_line(self._labels[form].format(**known | values))

    def column(self, measure: Measure) -> str:
        return readable(measure.column.name) if measure.column else ""

    def measure(self, measure: Measure) -> str:
        worded = self._labels["measures"][measure.operation].format(column=self.column(measure), records=self._records)
        return re.sub(r"(?i)^(total) total\b", r"\1", worded)

    def value(self, measure: Measure, cell: str) -> str:
        column, caption = measure.column, one_line(self._request.table.block.caption)
        if column is None or measure.operation == "distinct":
            return number(cell) + ("건" if self._language == "ko" and column is None else "")
        if read_notes(column.name).scales:
            return number(cell)  # the column's name, which is said too, gives the scale
        if read_notes(caption).scales:
            return f"{number(cell)} ({caption.strip('()')})"
        unit, amount = column.unit or column.currency, Decimal(cell)
        if unit in CURRENCIES and amount % 1 and amount == round(amount, 2):
            amount = round(amount, 2)
        form = "{}원" if unit == "KRW" and self._language == "ko" else _SIGNS.get(unit)
        form = form or ("{} " if unit.isascii() else "{}") + unit.replace("_", " ")
        return ("-" if amount < 0 else "") + form.format(f"{abs(amount):,f}").strip()
