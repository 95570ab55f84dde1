"""The years, quarters, months and days that a question names."""

from __future__ import annotations

import calendar
import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

from research_agent.language.figures.find import find_figures

_MONTHS = "january february march april may june july august september october november december".split()
_MONTH = re.compile(
    rf"\b(?:May(?! I)|(?i:(?<=in )may|may(?= \d)|sept|{'|'.join(f'{m}|{m[:3]}' for m in _MONTHS if m != 'may')}))\b"
)
_ORDINALS = {"first": 1, "1st": 1, "second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4, "상": 1, "하": 2}
# "The last quarter" is relative to today, unless its year follows.
_PART_OF_A_YEAR = re.compile(
    rf"(?:(?P<before>\d{{4}})[년도]* ?)?(?P<which>\b[qh][1-4]\b|[1-4] ?분기|[상하]반기|(?:{'|'.join(_ORDINALS)}) "
    r"(?:quarter|half)|(?:last|final) (?:quarter|half)(?= of \d))(?: (?:of )?(?P<after>\d{4}))?",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?<![\w$£€₩,.-])(?:1[89]|20)\d\d(?:년도?|(?![\w,.]?\d|[a-z원]))")


class Period(NamedTuple):
    """With 0 for what is not said."""

    year: int
    first_month: int = 1
    last_month: int = 12
    day: int = 0

    def holds(self, day: str) -> bool:
        """Whether an ISO date is within it."""
        days = self.days(self.year or int(day[:4]))
        return days is not None and str(days[0]) <= day <= str(days[1])

    def days(self, year: int) -> tuple[date, date] | None:
        """Its first and last day in that year, if there are such days."""
        try:
            last = self.day or calendar.monthrange(year, self.last_month)[1]
            return date(year, self.first_month, self.day or 1), date(year, self.last_month, last)
        except ValueError:
            return None


def find_periods(question: str) -> Iterator[tuple[tuple[int, int], Period]]:
    """Candidates, which may overlap."""
    text = _MONTH.sub(lambda month: month[0].capitalize(), question)
    for match in _PART_OF_A_YEAR.finditer(text):
        which = match["which"].lower()
        months = 6 if re.search("^h|half|반기", which) else 3
        named = [number for word, number in _ORDINALS.items() if which.startswith(word)]
        last = months * int([*named, *re.findall(r"\d", which), 12 // months][0])
        yield match.span(), Period(int(match["before"] or match["after"] or 0), last - months + 1, last)
    for figure in find_figures(text):
        if len(figure.dates) == 1:
            year, month, day = figure.dates[0]
            yield (figure.start, figure.end), Period(year, month, month, day)
    for match in _MONTH.finditer(question):
        month = [name[:3] for name in _MONTHS].index(match[0][:3].lower()) + 1
        yield match.span(), Period(0, month, month)
    for match in _YEAR.finditer(text):
        if not re.search(r"(?i:over|above|under|below|than|least|most|FY) $", text[: match.start()]):
            yield match.span(), Period(int(match[0][:4]))
