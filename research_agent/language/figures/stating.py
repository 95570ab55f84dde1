"""Whether a source states a claim's figure: its unit, scale and sign, to an honest rounding."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

from research_agent.language import korean
from research_agent.language.figures.figure import Figure
from research_agent.language.figures.notes import Notes
from research_agent.language.figures.units import CURRENCIES, DOLLARS, convert

_ABOUT = re.compile(
    r"(?i:\b(?:about|around|approximately|approx\.|roughly|some|circa|nearly|almost|close to)|[~≈]|약|대략) ?$"
)
_ABOUT_AFTER = re.compile(r" ?(?:가량|정도|내외|안팎|쯤|수준|에 가까|가까이)")
_ABOVE = re.compile(r"(?i:\b(?:over|more than|above|at least|exceed(?:s|ed|ing)?|in excess of|greater than)) $")
_ABOVE_AFTER = re.compile(rf"\+|{korean.PARTICLE}? ?(?:이상|넘|초과)| or more")
_BELOW = re.compile(r"(?i:\b(?:under|less than|fewer than|below|nearly|almost)) $")
_BELOW_AFTER = re.compile(r" ?미만")
_LIMIT = re.compile(r"(?i:\b(?:within|up to|at most|maximum of|minimum of)|최대|최소) $")
_LIMIT_AFTER = re.compile(r" ?(?:이내|이하|까지)")
FALL = re.compile(
    r"(?i:\b(?:loss|lost|deficit|decreas|declin|drop|f[ae]ll|down|reduc|lower|less|fewer|cheaper|sav(?:e|ing)|negative|"
    r"shr[aiu]nk|cut|outflow|short|below|smaller|contract(?:ed|ion)|used in|shed|slip|dip))"
    r"|감소|하락|손실|적자|줄|절감|절약|낮|적[다게은습]|저렴|인하|마이너스|부족|떨어|축소|[싸쌉]"
)
RISE = re.compile(
    r"(?i:\b(?:profit|income|gain|increas|rose|ris(?:e|ing)|gr[eo]w|up\b|surplus|positive|inflow|climb|earn))"
    r"|증가|상승|이익|흑자|늘|성장|인상|올[랐라]"
)
_GAP = re.compile(r"(?i:\b(?:differ|gap|more|higher|larger|greater|apart|exceed))|차이|차액|비[싸쌉]|더 ")


@dataclass(frozen=True)
class Mention:
    """A figure, the text it stands in, and what that text's headings say of bare numbers."""

    figure: Figure
    text: str
    notes: Notes = field(default_factory=Notes)
    computed: bool = False  # a calculation's or query's result, which has no unit of its own

    def is_qualified(self, before: re.Pattern[str], after: re.Pattern[str]) -> bool:
        start, end = self.figure.start, self.figure.end
        return bool(before.search(self.text[max(0, start - 16) : start]) or after.match(self.text, end))

    @property
    def is_bound(self) -> bool:
        pairs = ((_ABOVE, _ABOVE_AFTER), (_BELOW, _BELOW_AFTER), (_LIMIT, _LIMIT_AFTER))
        return any(self.is_qualified(*pair) for pair in pairs)


def states(source: Mention, claimed: Mention) -> bool:
    """Whether the source's figure bears out the claimed one."""
    found, figure = source.figure, claimed.figure
    if figure.unit == "time" or found.unit == "time":
        return found.same_as(figure)
    if figure.dates or found.dates:
        return _dates_agree(found, figure)
    if "calendar_year" in (figure.unit, found.unit):
        # A bare 2000 may be a year or an amount.
        return figure.value == found.value or (
            figure.unit != "calendar_year" and any(found.value * scale == figure.value for scale in source.notes.scales)
        )
    return any(_is_close(value, source, claimed) for value in _readings(source, claimed)) and _signs_agree(
        source, claimed
    )


def _dates_agree(found: Figure, figure: Figure) -> bool:
    """A claim may leave out a date's parts, and add none."""
    if figure.unit == "calendar_year":
        return any(year == figure.value for year, _, _ in found.dates)
    return any(
        all(part in (0, known) for part, known in zip(claimed, date, strict=True))
        for claimed in figure.dates
        for date in found.dates
    )


def _readings(source: Mention, claimed: Mention) -> Iterator[Decimal]:
    """What the source's figure may amount to in the claimed figure's unit."""
    found, figure = source.figure, claimed.figure
    if figure.unit in ("%", "%p", "bp"):
        yield from (points * (100 if figure.unit == "bp" else 1) for points in _percentages(source, figure.unit))
        return
    value = _in_claimed_unit(source, figure)
    if value is None:
        return
    # Accounts "in millions" still give earnings per share as they are, so the bare reading stays.
    yield value
    if found.scale == 1 and (not found.unit or found.unit in CURRENCIES):
        yield from (value * scale for scale in source.notes.scales)
    if figure.scale == 1:
        yield from (value / scale for scale in claimed.notes.scales)


def _percentages(source: Mention, unit: str) -> Iterator[Decimal]:
    found, value = source.figure, abs(source.figure.value)
    if found.unit in ("%", "%p", "bp"):
        # Percent and points are told apart in prose; a table or a subtraction writes both as "%".
        if (found.unit == "%") == (unit == "%") or source.computed or "|" in source.text:
            yield value / 100 if found.unit == "bp" else value
    elif not found.unit and not found.noun and found.scale == 1:
        if source.notes.percent:
            yield value
        if source.computed or (source.notes.percent and value <= 1):
            yield value * 100


def _in_claimed_unit(source: Mention, figure: Figure) -> Decimal | None:
    found, value, currencies = source.figure, abs(source.figure.value), source.notes.currencies
    if found.unit and figure.unit:
        # "$" is the sign of other dollars too, and a business day is still a day.
        is_local_dollar = found.unit == "USD" and "$" in found.text and figure.unit in DOLLARS & currencies
        is_looser = (found.unit, figure.unit) == ("business_day", "day") or (
            found.unit in DOLLARS and figure.text[0] == "$"
        )
        return value if is_local_dollar or is_looser else convert(value, found.unit, figure.unit)
    if found.unit in ("%", "%p"):
        return value / 100 if not figure.noun and value / 100 == abs(figure.value) else None
    if (found.unit in CURRENCIES and figure.noun) or (figure.unit and found.noun):
        return None
    if figure.unit in CURRENCIES and currencies and figure.unit not in currencies:
        return value if figure.text[0] == "$" and DOLLARS & currencies else None
    return value


def _is_close(value: Decimal, source: Mention, claimed: Mention) -> bool:
    figure = claimed.figure
    stated = abs(figure.value)
    if value == stated:
        return True
    if not stated or not value:
        return not stated and figure.step < 1 and value < figure.step / 2
    error = abs(value - stated) / value
    # "about 1,200" gives its zeros up, and "1,200" keeps them.
    coarse = max(figure.step, Decimal(1).scaleb(int(stated.normalize().as_tuple().exponent)))
    if not source.is_bound and error <= Decimal("0.25"):
        above = claimed.is_qualified(_ABOVE, _ABOVE_AFTER) or "여" in figure.text
        if above and stated < value < stated + coarse:
            return True
        if claimed.is_qualified(_BELOW, _BELOW_AFTER) and stated - coarse < value < stated:
            return True
    if claimed.is_qualified(_ABOUT, _ABOUT_AFTER) or "여" in figure.text:
        return _rounded(value, coarse) == stated and error <= Decimal("0.1" if coarse > figure.step else "0.25")
    if figure.unit == "%" and stated == 100:
        return False  # 99.9% uptime is not 100%
    if figure.noun and figure.step == 1 and figure.noun != source.figure.noun and not source.computed:
        return False  # a count of things is not some other quantity, rounded
    exact_enough = error <= Decimal("0.1") or (source.computed and figure.step < 1)
    return exact_enough and _rounded(value, figure.step) == stated


def _rounded(value: Decimal, step: Decimal) -> Decimal:
    return (value / step).to_integral_value(ROUND_HALF_UP) * step


def _signs_agree(source: Mention, claimed: Mention) -> bool:
    found, figure = source.figure, claimed.figure
    if (found.value < 0) == (figure.value < 0) or figure.bracketed:
        return True
    if figure.value < 0:
        return found.bracketed or bool(FALL.search(source.text))
    if FALL.search(claimed.text):
        return True
    if source.computed:
        return bool(_GAP.search(claimed.text)) and not RISE.search(claimed.text)
    if not found.bracketed:
        return False
    # Accounts bracket costs as well as losses, so only a claim of a gain contradicts them.
    gains = {word.lower() for word in RISE.findall(claimed.text)}
    return not gains or (
        not FALL.search(source.text) and all(word in source.text.lower() for word in gains - {"income"})
    )
