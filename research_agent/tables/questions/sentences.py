"""Puts a request and its figures into words."""

from __future__ import annotations

import re
from decimal import Decimal

from research_agent.language.figures.notes import read_notes
from research_agent.language.figures.units import CURRENCIES
from research_agent.language.korean import ends_in_consonant
from research_agent.language.text import one_line
from research_agent.tables.questions.request import Group, Measure, Request
from research_agent.tables.questions.roles import is_measure, readable
from research_agent.tables.wording import table_labels

_SIGNS = {"USD": "${}", "EUR": "€{}", "GBP": "£{}", "KRW": "₩{}", "%": "{}%"}


def number(cell: str) -> str:
    return f"{Decimal(cell):,f}"


class Wording:
    def __init__(self, request: Request, language: str) -> None:
        self._request, self.language, self.labels = request, language, table_labels(language)
        table, labels = request.table, self.labels
        in_sheet = table.block.sheet and table.name != table.file.source
        self.table = (
            labels["in_sheet"].format(file=table.file.source, sheet=table.block.sheet) if in_sheet else table.name
        )
        self.conditions: str = labels["and"].join(condition.worded for condition in request.conditions)
        self.group = self._group(request.group) if request.group else ""
        self.columns = ", ".join(table.column_names[:40])
        self._records = request.records or labels["records"]

    def say(self, form: str, **values: str) -> str:
        conditions, closed = values.get("conditions", self.conditions), ends_in_consonant(values.get("measure", ""))
        known = {
            "table": self.table,
            "columns": self.columns,
            "records": self._records,
            "conditions": conditions,
            "with": self.labels["with"].format(conditions) if conditions else "",
            "among": self.labels["among"].format(self._records, conditions) if conditions else "",
            "group": self.group,
            "topic": "은" if closed else "는",
            "subject": "이" if closed else "가",
        }
        return one_line(self.labels[form].format(**known | values))

    @property
    def heading(self) -> str:
        if self._request.kind == "themes":
            return str(self.labels["themes"]["heading"].format(self.group))
        heading = self.say("by", measure=self.measure(self._request.measures[0]))
        return heading[0].upper() + heading[1:]

    def refusal(self) -> list[str]:
        """What was not matched, and any column that could not be typed, which may be the reason."""
        words = ", ".join(f"“{word}”" for word in dict.fromkeys(self._request.unmatched))
        untyped = [column for column in self._request.table.columns if column.kind == "text"]
        notes = [note.worded(self.table, self.language) for column in untyped for note in column.notes]
        return [self.say("unmatched", words=words), *notes]

    def read_as(self) -> list[str]:
        pairs = "; ".join(f"“{word}”: {meant}" for word, meant in self._request.read_as.items())
        return [self.labels["read_as"]["line"].format(pairs)] if pairs else []

    def _group(self, group: Group) -> str:
        return self.labels["periods"].get(group.period) or readable(group.column)

    def measure(self, measure: Measure) -> str:
        forms, column, form = self.labels["measures"], measure.column, measure.operation
        if column and not is_measure(column):
            form = {"max": "latest", "min": "earliest"}.get(form, form)
        worded = forms[form].format(column=readable(column) if column else "", records=self._records)
        worded = re.sub(r"(?i)^(total) total\b", r"\1", worded)
        return str(forms["per"].format(measure=worded, group=self._group(measure.per)) if measure.per else worded)

    def value(self, measure: Measure, cell: str) -> str:
        column, caption = measure.column, one_line(self._request.table.block.caption)
        if column is None or measure.operation == "distinct":
            return number(cell) + ("건" if self.language == "ko" and column is None else "")
        if not is_measure(column):
            return cell
        if read_notes(column.name).scales:
            return number(cell)  # the column's name, which is said too, gives the scale
        if read_notes(caption).scales:
            return f"{number(cell)} ({caption.strip('()')})"
        unit, amount = column.unit or column.currency, Decimal(cell)
        if unit in CURRENCIES and amount % 1 and amount == round(amount, 2):
            amount = round(amount, 2)
        form = "{}원" if unit == "KRW" and self.language == "ko" else _SIGNS.get(unit)
        form = form or ("{} " if unit.isascii() else "{}") + unit.replace("_", " ")
        return ("-" if amount < 0 else "") + form.format(f"{abs(amount):,f}").strip()
