"""The conditions that a question sets on rows, each as SQL and in words."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date
from typing import Any

from research_agent.language.figures import Figure
from research_agent.language.figures.notes import read_notes
from research_agent.language.figures.periods import Period
from research_agent.language.figures.units import CURRENCIES
from research_agent.language.negation import yes_or_no
from research_agent.tables.columns import Column
from research_agent.tables.questions import phrases, roles
from research_agent.tables.questions.mentions import Mention, stems
from research_agent.tables.questions.request import Condition
from research_agent.tables.questions.words import Span, Words
from research_agent.tables.sql import identifier, literal
from research_agent.tables.typed import TypedTable

_SPELLINGS = 5


class Conditions:
    """Takes from `unused` each mention that a condition explains."""

    def __init__(self, words: Words, table: TypedTable, unused: list[Mention], labels: dict[str, Any]) -> None:
        self._words, self._table, self._unused, self._labels = words, table, unused, labels

    def read(self, year: int) -> list[Condition]:
        """`year` is the one that an earlier question named."""
        found = [*self._on_values(), *self._on_dates(year), *self._on_numbers(), *self._on_flags()]
        return sorted(found, key=lambda condition: condition.at)

    def _of(self, kind: str) -> list[Mention]:
        return [mention for mention in self._unused if mention.kind == kind]

    def _use(self, *mentions: Mention) -> None:
        self._unused[:] = [mention for mention in self._unused if mention not in mentions]

    def _worded(self, column: Column, form: str, value: object = "", last: object = "") -> str:
        return str(self._labels["conditions"][form].format(column=roles.readable(column), value=value, last=last))

    def _column_beside(self, span: Span, among: list[Column]) -> Column | None:
        before = [m for m in self._of("column") if self._words.adjoin(m.span, span)]
        for mention in (*before, *(m for m in self._of("column") if self._words.adjoin(span, m.span))):
            if column := roles.only(column for column in mention.columns if column in among):
                self._use(mention)
                return column
        return None

    def _on_values(self) -> Iterator[Condition]:
        mentions, seen = self._of("value"), []
        while mentions:
            listed, is_either = [mentions.pop(0)], False
            while mentions and listed[-1].values.keys() & mentions[0].values.keys():
                if not (link := phrases.JOINED.fullmatch(self._words.text, listed[-1].span[1], mentions[0].span[0])):
                    break
                self._words.take(link.span())
                is_either |= bool(link["either"])
                listed.append(mentions.pop(0))
            span = listed[0].span[0], listed[-1].span[1]
            shared = [column for column in listed[0].columns if all(column in each.columns for each in listed)]
            negated = self._words.take_beside(span, phrases.NOT_BEFORE, phrases.NOT_AFTER)
            column = self._column_beside(span, shared) or roles.only(shared)
            if column and (negated or column not in seen):
                seen.append(column)
                self._use(*listed)
                values = [value for each in listed for value in each.values[column.name]]
                yield self._among(column, values, span[0], negated, splits=len(listed) > 1 and not is_either)

    def _among(self, column: Column, values: list[str], at: int, negated: bool, *, splits: bool = False) -> Condition:
        values = list({value.lower(): value for value in values}.values())
        sql = f"{identifier(column.name)} IN ({', '.join(map(literal, values))})"
        shown = [f"“{value}”" for value in values[:_SPELLINGS]] + [self._labels["others"]] * (len(values) > _SPELLINGS)
        worded = self._worded(column, "is_not" if negated else "is", self._labels["or"].join(shown))
        if negated:
            return Condition(column, f"({sql}) IS NOT TRUE", worded, at)
        return Condition(column, sql, worded, at, splits, names_a_row=len(values) == 1 and roles.is_key(column))

    def _on_flags(self) -> Iterator[Condition]:
        """A column of yes and no, or of dates with gaps, is a condition by its name alone: "How many were shipped?"."""
        for mention in self._of("column"):
            column, (start, end), text = mention.columns[0], mention.span, self._words.text
            if (
                len(mention.columns) > 1
                or phrases.GROUP_BEFORE.search(text[:start])
                or phrases.GROUP_AFTER.match(text, end)
            ):
                continue
            values = column.distinct if column.kind == "text" else []
            yes = [value for value in values if yes_or_no(value)] if None not in map(yes_or_no, values) else []
            if yes or (column.kind == "date" and not all(column.values)):
                self._use(mention)
                negated = self._words.take_beside(mention.span, phrases.NOT_BEFORE, phrases.NOT_AFTER)
                sql, form = ("IS NULL", "empty") if negated else ("IS NOT NULL", "filled")
                filled = Condition(column, f"{identifier(column.name)} {sql}", self._worded(column, form), start)
                yield self._among(column, yes, start, negated) if yes else filled

    def _on_numbers(self) -> Iterator[Condition]:
        mentions = self._of("figure")
        while mentions:
            first = last = mentions.pop(0)
            if mentions and self._words.take_range(first.span, mentions[0].span):
                form, last = "between", mentions.pop(0)
            else:
                form = self._words.take_bound(first.span, (">=", "<=", ">", "<"))
            assert first.figure and last.figure
            fitting = [column for column in self._table.columns if self._measures(column, last.figure)]
            named = [c for mention in self._of("column") for c in mention.columns if c in fitting]
            if not form:
                column = self._column_beside(first.span, fitting)
            else:
                near = [m for m in self._of("column") if any(c in fitting for c in m.columns)]
                near.sort(key=lambda m: min(abs(first.span[0] - m.span[1]) - 10, abs(m.span[0] - last.span[1]) * 5))
                near = [m for m in near if m.span[0] < last.span[1] + 2]
                column = roles.only(c for m in near[:1] for c in m.columns if c in fitting) or roles.only(named)
                column = column or roles.main_amount(fitting)
            if column and first.figure.scale == last.figure.scale:
                self._use(first, last)
                low, name = f"{first.figure.value:f}", identifier(column.name)
                test = f"BETWEEN {low} AND {last.figure.value:f}" if form == "between" else f"{form or '='} {low}"
                worded = self._worded(column, form or "=", first.figure.text, last.figure.text)
                yield Condition(column, f"{name} {test}", worded, first.span[0])

    def _measures(self, column: Column, figure: Figure) -> bool:
        """Whether the figure can be compared with the column's values as they stand."""
        unit = column.unit or column.currency
        is_money = not unit and figure.unit in CURRENCIES and not phrases.QUANTITY.search(column.name)
        is_named = not unit and figure.unit.isalpha() and figure.unit in column.name.lower()
        agrees = figure.unit in ("", "calendar_year", unit) or is_money or is_named
        if "(" in column.name and not figure.noun.isascii():
            agrees &= f"({figure.noun})" in column.name
        scaled = read_notes(f"{column.name}\n{self._table.block.caption}").scales
        return column.kind == "number" and agrees and not scaled

    def date_column(self) -> Column | None:
        dated = [column for column in self._table.columns if roles.is_dated(column)]
        named = [column for mention in self._of("column") for column in mention.columns if column in dated]
        dates = [column for column in dated if column.kind == "date"]
        echoed = [column for column in dates if stems(column.name) <= stems(f"{self._words.text} date")]
        return roles.only(named) or roles.only(dates or dated) or roles.only(echoed)

    def _on_dates(self, year: int) -> Iterator[Condition]:
        mentions, column = self._of("period"), self.date_column()
        if not mentions or column is None:
            return
        year = next((mention.period.year for mention in mentions if mention.period.year), year)
        days = {mention: found for mention in mentions if (found := _days(mention.period, column, year))}
        if len(days) < len(mentions):
            return
        tests: list[tuple[str, str]] = []
        is_list = False
        while mentions:
            first = last = mentions.pop(0)
            if mentions and self._words.take_range(first.span, mentions[0].span):
                last = mentions.pop(0)
            elif mentions and (link := phrases.JOINED.fullmatch(self._words.text, first.span[1], mentions[0].span[0])):
                is_list |= days[first][1] < days[mentions[0]][0] or days[first][0] > days[mentions[0]][1]
                self._words.take(link.span())
            form = self._words.take_bound(first.span, ("since", "until", "after", "before")) if first is last else ""
            if days[last][1] < days[first][0]:
                return
            tests.append(self._between(column, form, days[first][0], days[last][1]))
        self._use(*days, *(mention for mention in self._of("column") if column in mention.columns))
        sql, worded = zip(*dict.fromkeys(tests), strict=True)
        joined = f"({' OR '.join(sql)})" if is_list else " AND ".join(sql)
        at = min(mention.span[0] for mention in days)
        yield Condition(column, joined, self._labels["or" if is_list else "and"].join(worded), at, is_list, year=year)

    def _between(self, column: Column, form: str, start: date, end: date) -> tuple[str, str]:
        name = identifier(column.name) + ("::DATE" if column.sql_type == "TIMESTAMP" else "")
        first, last = (str(day if column.kind == "date" else day.year) for day in (start, end))
        bounds = {"since": (">=", first), "until": ("<=", last), "after": (">", last), "before": ("<", first)}
        if form in bounds:
            sign, day = bounds[form]
            return f"{name} {sign} '{day}'", self._worded(column, form, day)
        worded = self._worded(column, "is" if first == last else "between", first, last)
        return f"{name} BETWEEN '{first}' AND '{last}'", worded


def _days(period: Period, column: Column, year: int) -> tuple[date, date] | None:
    """With no year from anywhere, the column must have only one that could be meant."""
    if not (year := period.year or year):
        months = {value[:7] for value in column.distinct if column.kind == "date"}
        fitting = {month for month in months if period.first_month <= int(month[5:]) <= period.last_month}
        if len(years := {month[:4] for month in fitting or months}) != 1:
            return None
        year = int(years.pop())
    is_finer = (period.day and column.unit == "month") or (column.kind != "date" and period != Period(year))
    return None if is_finer else period.days(year)
