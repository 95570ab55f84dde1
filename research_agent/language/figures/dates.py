"""Calendar dates, fiscal years and times of day."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal

from research_agent.language.figures.figure import Date, Figure

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NAME = (
    r"(?P<month>(?=[A-Z])(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|"
    r"sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?))(?![A-Za-z])"
)
_YEAR = r"(?P<year>(?:1[0-9]|2[01])[0-9]{2})"
_DAY = r"(?P<day>[0-3]?[0-9])"
_MONTH = r"(?P<month>[01]?[0-9])"
_START = r"(?<![A-Za-z0-9$€£₩])(?<![0-9][.,/])(?<![A-Za-z]-)"
_END = r"(?![0-9%]|[.,][0-9])"
_HAS_MONTH_NAME = re.compile(_NAME)
_NAMED = [
    re.compile(_START + pattern)
    for pattern in (
        rf"{_NAME}\.?\s{_DAY}(?:st|nd|rd|th)?(?:,\s?|\s){_YEAR}{_END}",
        rf"{_DAY}(?:st|nd|rd|th)?(?: day)?(?: of)?[\s-]{_NAME}\.?,?[\s-]{_YEAR}{_END}",
        rf"{_NAME}\.?(?:,| of)?[\s-]{_YEAR}{_END}",
        rf"{_NAME}\.? {_DAY}(?:st|nd|rd|th)?{_END}(?![A-Za-z:])",
        rf"{_DAY}(?:st|nd|rd|th)?(?: of)? {_NAME}",
    )
]
_KOREAN = [
    re.compile(_START + pattern)
    for pattern in (
        rf"{_YEAR}\s?년\s?{_MONTH}\s?월(?:\s?{_DAY}\s?일)?",
        rf"(?P<year>[12][0-9])년 ?{_MONTH}월(?: ?{_DAY}일)?",
        rf"{_MONTH}월(?:\s?{_DAY}일)?",
    )
]
_HAS_NUMERIC_DATE = re.compile(r"[0-9][-./] ?[0-9]")
_NUMERIC = [
    re.compile(_START + pattern)
    for pattern in (
        rf"{_YEAR}(?P<mark>[-./]) ?{_MONTH}(?P=mark) ?{_DAY}(?![0-9]|\.[0-9])",
        rf"(?P<either>[0-3]?[0-9])(?P<mark>[-./]){_DAY}(?P=mark){_YEAR}{_END}",
        rf"(?P<either>[0-3]?[0-9])/{_DAY}/(?P<year>[0-9]{{2}}){_END}",
        rf"{_YEAR}-(?P<month>0[1-9]|1[0-2])(?![0-9-])",
    )
]
_FISCAL_YEAR = re.compile(r"(?<![A-Za-z])(?:FY|CY) ?'?(?P<year>(?:19|20)?[0-9]{2})(?![0-9])")
_SHORT_YEAR = re.compile(r"['‘’](?P<year>[0-9]{2})년")
_TO = r"(?: ?[-–~] ?| to | through |부터 )"
_DAY_RANGES = [
    re.compile(_START + pattern)
    for pattern in (
        rf"{_NAME}\.? {_DAY}{_TO}(?P<last>[0-3]?[0-9])(?:,? {_YEAR})?{_END}(?! [A-Z])",
        rf"(?<![0-9]-){_DAY}{_TO}(?P<last>[0-3]?[0-9]) {_NAME}(?:,? {_YEAR})?",
        rf"(?:{_YEAR}년 ?)?{_MONTH}월 ?{_DAY}일?{_TO}(?P<last>[0-3]?[0-9])일",
    )
]
_HAS_TIME = re.compile(r"[0-9](?::[0-9]|시| ?[AaPp]\.?[Mm])")
_TIMES = [
    re.compile(pattern)
    for pattern in (
        r"(?<![0-9.:])(?P<hour>[01]?[0-9])(?:[:.](?P<minute>[0-5][0-9]))? ?(?P<half>(?i:[ap]\.m\.|[ap]m\b))",
        r"(?:(?P<half>오전|오후) ?)?(?<![0-9.])(?P<hour>[0-2]?[0-9])시(?![간즌리])(?: ?(?P<minute>[0-5]?[0-9])분)?",
        r"(?<![0-9.:])(?P<hour>[0-2]?[0-9]):(?P<minute>[0-5][0-9])(?::[0-5][0-9])?(?![0-9])",
    )
]


def find_dates(text: str) -> Iterator[Figure]:
    """Candidates, the fullest spellings first. They may overlap."""
    named = _HAS_MONTH_NAME.search(text)
    for pattern in _DAY_RANGES if named or "월" in text else ():
        for match in pattern.finditer(text):
            parts = match.groupdict()
            if int(match["day"]) < int(match["last"]):
                yield from _date(text, match.start(), match.end("day"), parts)
                yield from _date(text, match.start("last"), match.end(), parts | {"day": match["last"]})
    for patterns, likely in (
        (_NAMED, named),
        (_KOREAN, "월" in text),
        (_NUMERIC, _HAS_NUMERIC_DATE.search(text)),
    ):
        for pattern in patterns if likely else ():
            for match in pattern.finditer(text):
                yield from _date(text, *match.span(), match.groupdict())
    for match in (*_FISCAL_YEAR.finditer(text), *_SHORT_YEAR.finditer(text)):
        yield Figure(match.group(), *match.span(), Decimal(_full_year(match["year"])), "calendar_year")
    for pattern in _TIMES if _HAS_TIME.search(text) else ():
        for match in pattern.finditer(text):
            hour = int(match["hour"])
            if half := match.groupdict().get("half"):
                hour = hour % 12 + (12 if half[0] in "pP" or half == "오후" else 0)
            if hour <= 24:
                yield Figure(match.group(), *match.span(), Decimal(hour * 60 + int(match["minute"] or 0)), "time")


def _date(text: str, start: int, end: int, parts: dict[str, str | None]) -> Iterator[Figure]:
    if readings := _readings(parts):
        year, month, day = readings[0]
        yield Figure(text[start:end], start, end, Decimal(year * 10_000 + month * 100 + day), "date", dates=readings)


def _readings(parts: dict[str, str | None]) -> tuple[Date, ...]:
    year, day = _full_year(parts.get("year")), int(parts.get("day") or 0)
    if either := parts.get("either"):
        candidates = [(year, int(either), day), (year, day, int(either))]
    else:
        month = parts["month"] or ""
        candidates = [(year, int(month) if month.isdigit() else _MONTHS.index(month[:3].lower()) + 1, day)]
    return tuple(dict.fromkeys(date for date in candidates if 1 <= date[1] <= 12 and date[2] <= 31))


def _full_year(digits: str | None) -> int:
    if digits and len(digits) == 2:
        return int(digits) + (2000 if int(digits) < 70 else 1900)
    return int(digits or 0)


def month_named(word: str) -> int:
    """The number of the month that this word is, or 0."""
    return _MONTHS.index(word[:3].lower()) + 1 if _HAS_MONTH_NAME.fullmatch(word) else 0
