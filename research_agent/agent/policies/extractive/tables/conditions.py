"""The conditions that a question sets on rows, each as SQL and in words."""

from __future__ import annotations

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from research_agent.agent.policies.extractive.tables import phrases
from research_agent.agent.policies.extractive.tables.mentions import Mention, key
from research_agent.agent.policies.extractive.tables.words import Span, Words
from research_agent.language.figures import Figure, find_figures
from research_agent.language.figures.notes import read_notes
from research_agent.language.figures.units import CURRENCIES
from research_agent.language.negation import yes_or_no
from research_agent.tables.columns import Column
from research_agent.tables.sql import identifier, literal
from research_agent.tables.typed import TypedTable

_MONTH_NAMES = ("January February March April May June July August September October November December").split()
_MONTH = re.compile(rf"\b(?:May|(?i:{'|'.join(name for name in _MONTH_NAMES if name != 'May')}|(?<=in )may))\b")
_QUARTER = re.compile(r"(?:(\d{4})년? ?)?(?:\b[Qq]([1-4])\b|([1-4]) ?분기)(?: (?:of )?(\d{4}))?")
_YEAR_COLUMN = re.compile(r"(?i:year)|[연년]도")
_RANGE_START = re.compile(r"\b(?:between|from) $", re.IGNORECASE)
_RANGE_LINK = re.compile(r" (?:and|to|through) | ?[~–] ?|(?:부터|에서) ?")
_RANGE_END = re.compile(" ?(?:까지|사이)")
_DURING = re.compile(r"\bduring $", re.IGNORECASE)
_CODES = "|".join(sorted(CURRENCIES))
_CURRENCY_IN_NAME = re.compile(rf"\s*\(\s*(?:[$€£₩원]|{_CODES})\s*\)| (?:{_CODES})$", re.IGNORECASE)

Days = tuple[date, date]


@dataclass(frozen=True)
class Condition:
    column: Column
    sql: str
    worded: str
    splits: bool = False  # "A and B" asks for each of them


def readable(name: str) -> str:
    return _CURRENCY_IN_NAME.sub("", name.replace("_", " ")) or name


class Conditions:
    """Reads them from the words that are left. A mention of a column that a condition explains is used up."""

    def __init__(self, words: Words, table: TypedTable, mentions: list[Mention], labels: dict[str, Any]) -> None:
        self._words, self._table, self._labels = words, table, labels
        self._mentions = mentions
        self.unused = [mention for mention in mentions if mention.kind == "column"]
        self.unclear: list[str] = []
        self.found = [*self._on_values(), *self._on_dates(), *self._on_numbers(), *self._on_flags()]

    def _condition(self, column: Column, sql: str, form: str, value: str, last: str = "") -> Condition:
        worded = self._labels["conditions"][form].format(column=readable(column.name), value=value, last=last)
        return Condition(column, sql, worded)

    def _column_beside(self, span: Span, among: list[Column]) -> Column | None:
        before = [m for m in self.unused if self._words.adjoin(m.span, span)]
        after = [m for m in self.unused if self._words.adjoin(span, m.span)]
        for mention in (*before, *after):
            if len(fitting := [column for column in mention.columns if column in among]) == 1:
                self.unused.remove(mention)
                return fitting[0]
        return None

    def _on_values(self) -> Iterator[Condition]:
        lists: list[list[Mention]] = []
        either: set[int] = set()
        for mention in (each for each in self._mentions if each.kind == "value"):
            last = lists[-1][-1] if lists else None
            link = last and phrases.JOINED.fullmatch(self._words.text, last.span[1], mention.span[0])
            if last and link and any(column in last.columns for column in mention.columns):
                self._words.take(link.span())
                either |= {len(lists) - 1} if link["either"] else set()
                lists[-1].append(mention)
            else:
                lists.append([mention])
        seen: list[Column] = []
        for index, listed in enumerate(lists):
            start, end = listed[0].span[0], listed[-1].span[1]
            shared = [column for column in listed[0].columns if all(column in each.columns for each in listed)]
            negated = self._words.take_before(start, phrases.NOT_BEFORE)
            negated |= self._words.take_after(end, phrases.NOT_AFTER)
            column = self._column_beside((start, end), shared) or (shared[0] if len(shared) == 1 else None)
            if column is None or (column in seen and not negated):
                self.unclear.append(self._words.text[start:end])
                continue
            seen.append(column)
            condition = self._among(column, [each.value for each in listed], negated)
            splits = len(listed) > 1 and index not in either and not negated
            yield Condition(column, condition.sql, condition.worded, splits)

    def _among(self, column: Column, values: list[str], negated: bool) -> Condition:
        keys, name = {key(value) for value in values}, identifier(column.name)
        spellings = {value.lower(): value for value in dict.fromkeys(column.values) if value and key(value) in keys}
        listed = ", ".join(map(literal, spellings.values()))
        sql = f"{name} IN ({listed})" if len(spellings) > 1 else f"{name} = {listed}"
        worded = self._labels["or"].join(f"“{value}”" for value in spellings.values())
        return self._condition(
            column, f"({sql}) IS NOT TRUE" if negated else sql, "is_not" if negated else "is", worded
        )

    def _on_flags(self) -> Iterator[Condition]:
        """A column of yes and no is a condition by its name alone: "How many are approved?"."""
        for mention in list(self.unused):
            column, (start, end) = mention.columns[0], mention.span
            answers = {value.casefold(): value for value in dict.fromkeys(column.values) if value}
            yes = [value for plain, value in answers.items() if yes_or_no(plain)]
            is_flag = len(mention.columns) == 1 and yes and None not in map(yes_or_no, answers)
            is_group = phrases.GROUP_BEFORE.search(self._words.text[:start]) or phrases.GROUP_AFTER.match(
                self._words.text, end
            )
            if is_flag and not is_group:
                self.unused.remove(mention)
                negated = self._words.take_before(start, phrases.NOT_BEFORE)
                yield self._among(column, yes, negated or self._words.take_after(end, phrases.NOT_AFTER))

    def _bound(self, span: Span, allowed: tuple[str, ...]) -> tuple[str, Span]:
        """The comparison written before or after a figure, and the span of both."""
        text, (start, end) = self._words.text, span
        for form in allowed:
            before = re.search(rf"(?<![a-z])(?:{phrases.BOUND_BEFORE[form]}) ?$", text[:start], re.IGNORECASE)
            after = re.compile(f"[을를이가]? ?(?:{phrases.BOUND_AFTER.get(form, '(?!)')})").match(text, end)
            if (match := before or after) and self._words.is_free(match.span()):
                return form, (min(start, match.start()), max(end, match.end()))
        return "", span

    def _range(self, first: Span, second: Span) -> Span | None:
        text = self._words.text
        link, opening = _RANGE_LINK.fullmatch(text, first[1], second[0]), _RANGE_START.search(text[: first[0]])
        if not link or (link[0] == " and " and not (opening and opening[0].lower() == "between ")):
            return None
        closing = _RANGE_END.match(text, second[1])
        return opening.start() if opening else first[0], closing.end() if closing else second[1]

    def _on_numbers(self) -> Iterator[Condition]:
        figures = [f for f in find_figures(self._words.text) if self._words.is_free((f.start, f.end)) and not f.dates]
        while figures:
            figure, last = figures.pop(0), None
            if figures and (both := self._range((figure.start, figure.end), (figures[0].start, figures[0].end))):
                form, span, last = "between", both, figures.pop(0)
            else:
                form, span = self._bound((figure.start, figure.end), (">=", "<=", ">", "<"))
            fitting = [column for column in self._table.columns if self._measures(column, last or figure)]
            column = self._column_beside(span, fitting)
            if column is None and figure.unit == "calendar_year":
                column = _only([each for each in fitting if _YEAR_COLUMN.search(each.name)])
            elif column is None and form:
                named = [each for mention in self.unused for each in mention.columns if each in fitting]
                column = _only(named) or _only(fitting) or (main_amount(fitting) if figure.unit in CURRENCIES else None)
            if column:
                self._words.take(span)
                low, name = f"{figure.value:f}", identifier(column.name)
                sql = f"{name} BETWEEN {low} AND {last.value:f}" if last else f"{name} {form or '='} {low}"
                yield self._condition(column, sql, form or "=", figure.text, last.text if last else "")

    def _measures(self, column: Column, figure: Figure) -> bool:
        """Whether the figure can be compared with the column's values as they stand."""
        scaled = read_notes(f"{column.name}\n{self._table.block.caption}").scales
        unit = column.unit or column.currency
        is_money = not unit and bool(phrases.AMOUNT.search(column.name) or phrases.RATE.search(column.name))
        agrees = figure.unit in ("", "calendar_year", unit) or (figure.unit in CURRENCIES and is_money)
        named = not unit and figure.unit.isalpha() and figure.unit in column.name.lower()
        return column.kind == "number" and not scaled and (agrees or named)

    def _on_dates(self) -> Iterator[Condition]:
        dated = [column for column in self._table.columns if column.kind == "date"]
        periods = self._periods() if dated else []
        while periods:
            span, parts = periods.pop(0)
            last = None
            if periods and (both := self._range(span, periods[0][0])):
                form, span, last = "between", both, periods.pop(0)[1]
            else:
                form, span = self._bound(span, ("since", "until", "after", "before"))
            named = [m for m in self.unused if len(m.columns) == 1 and m.columns[0] in dated]
            column = named[0].columns[0] if len(named) == 1 else _only(dated)
            if column is None or not (days := _days(column, (parts[0] or (last or parts)[0], *parts[1:]))):
                continue
            end = _days(column, (last[0] or days[0].year, *last[1:])) if last else days
            if end is None or end[1] < days[0]:
                continue
            self._words.take(span)
            self._words.take_before(span[0], _DURING)
            self.unused = [mention for mention in self.unused if mention not in named]
            yield self._between(column, form, (days[0], end[1]))

    def _between(self, column: Column, form: str, days: Days) -> Condition:
        name = identifier(column.name) + ("::DATE" if column.sql_type == "TIMESTAMP" else "")
        first, last = map(str, days)
        bounds = {"since": (">=", first), "until": ("<=", last), "after": (">", last), "before": ("<", first)}
        if form in bounds:
            sign, day = bounds[form]
            return self._condition(column, f"{name} {sign} '{day}'", form, day)
        if first == last:
            return self._condition(column, f"{name} = '{first}'", "is", first)
        return self._condition(column, f"{name} BETWEEN '{first}' AND '{last}'", "between", first, last)

    def _periods(self) -> list[tuple[Span, tuple[int, int, int, int]]]:
        """Each as its year, first and last month, and day, with 0 for what is not said."""
        text = self._words.text
        found = []
        for match in _QUARTER.finditer(text):
            quarter = int(match[2] or match[3])
            found.append((match.span(), (int(match[1] or match[4] or 0), 3 * quarter - 2, 3 * quarter, 0)))
        for figure in find_figures(text):
            span = (figure.start, figure.end)
            if len(figure.dates) == 1:
                year, month, day = figure.dates[0]
                found.append((span, (year, month, month, day)))
            # A fiscal year's months are not known, and "over 2000" is an amount.
            elif re.fullmatch(r"(?:19|20)\d\d ?년?", figure.text) and not self._bound(span, (">=", "<=", ">", "<"))[0]:
                found.append((span, (int(figure.text[:4]), 1, 12, 0)))
        for match in _MONTH.finditer(text):
            month = _MONTH_NAMES.index(match[0].capitalize()) + 1
            found.append((match.span(), (0, month, month, 0)))
        scratch, periods = Words(text), []
        for span, parts in found:
            if scratch.is_free(span) and self._words.is_free(span):
                scratch.take(span)
                periods.append((span, parts))
        return sorted(periods)


def _days(column: Column, parts: tuple[int, ...]) -> Days | None:
    """A period's first and last day. With no year said, the column must have only one that could be meant."""
    year, first, last, day = parts
    if not year:
        months = {value[:7] for value in column.values if value}
        years = {month[:4] for month in months if first <= int(month[5:]) <= last} or {month[:4] for month in months}
        if len(years) != 1:
            return None
        year = int(years.pop())
    try:
        return date(year, first, day or 1), date(year, last, day or calendar.monthrange(year, last)[1])
    except ValueError:
        return None


def _only(columns: list[Column]) -> Column | None:
    return columns[0] if len(columns) == 1 else None


def main_amount(columns: list[Column]) -> Column | None:
    """The column that "how much" means, where only one can be."""
    numbers = [column for column in columns if column.kind == "number"]
    amounts = [column for column in numbers if phrases.AMOUNT.search(column.name)]
    return _only(amounts) if amounts else _only([column for column in numbers if column.currency])
