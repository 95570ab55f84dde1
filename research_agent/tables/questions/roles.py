"""What a column is for, as far as its name and values show."""

from __future__ import annotations

import re
from collections.abc import Iterable

from research_agent.language.figures.units import CURRENCIES
from research_agent.language.text import has_hangul
from research_agent.tables.columns import Column
from research_agent.tables.questions import phrases

_CODES = "|".join(sorted(CURRENCIES))
_CURRENCY_IN_NAME = re.compile(rf"\s*\(\s*(?:[$€£₩원]|{_CODES})\s*\)| (?:{_CODES})$", re.IGNORECASE)


def readable(column: Column) -> str:
    return _CURRENCY_IN_NAME.sub("", column.name.replace("_", " ")) or column.name


def bare_name(column: Column) -> str:
    """Without its unit, and without the "by" that Korean statistics add."""
    return re.sub(r"별?\s*[(\[].*|(?<=..)별$", "", readable(column)) or column.name


def only(columns: Iterable[Column]) -> Column | None:
    found = list({column.name: column for column in columns}.values())
    return found[0] if len(found) == 1 else None


def is_key(column: Column) -> bool:
    return column.kind == "text" and len(column.distinct) == len(column.places)


def is_prose(column: Column) -> bool:
    sample = [value for value in column.values[:300] if value]
    words_each = 2.5 if any(map(has_hangul, sample)) else 4
    return column.kind == "text" and sum(len(value.split()) for value in sample) >= words_each * max(len(sample), 1)


def is_dated(column: Column) -> bool:
    """A column of dates, or of years."""
    if column.kind != "number" or column.currency or phrases.AMOUNT.fullmatch(bare_name(column)):
        return column.kind == "date"
    return all(re.fullmatch(r"(?:1[6-9]|20)\d\d", value) for value in column.distinct)


def is_measure(column: Column) -> bool:
    return column.kind == "number" and not is_dated(column)


def is_rate(column: Column) -> bool:
    """Whether adding it up would mean nothing."""
    return column.unit == "%" or phrases.RATE.search(column.name.replace("_", " ")) is not None


def main_amount(columns: Iterable[Column], *, is_spending: bool = False) -> Column | None:
    """The column that is meant when none is named. Spending is never one kind of charge, such as freight or tax."""
    numbers = [column for column in columns if is_measure(column)]
    general = [column for column in numbers if phrases.AMOUNT.fullmatch(bare_name(column))]
    if general or is_spending:
        return only(general)
    return only(numbers) or only(c for c in numbers if not is_rate(c) and not phrases.QUANTITY.search(c.name))
