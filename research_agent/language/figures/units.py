"""Units and scales in both languages, and the exact conversions between units."""

from __future__ import annotations

import re
from collections.abc import Iterable
from decimal import Decimal


def _by_spelling(units: dict[str, str]) -> dict[str, str]:
    return {spelling: unit for unit, spellings in units.items() for spelling in spellings.split(",")}


def any_of(spellings: Iterable[str]) -> str:
    """A pattern for the longest of these spellings, with a space or hyphen wherever they have a space."""
    return "|".join(re.escape(word).replace(r"\ ", "[ -]?") for word in sorted(spellings, key=len, reverse=True))


CURRENCY_SIGNS = _by_spelling(
    {
        "USD": "$,US$,U.S.$,USD$,USD",
        "KRW": "₩,KRW",
        "EUR": "€,EUR",
        "GBP": "£,GBP",
        "JPY": "¥,JPY",
        "CNY": "CNY,RMB",
        "INR": "₹,INR",
        "CHF": "CHF",
        "AUD": "A$,AU$,AUD",
        "CAD": "C$,CA$,CAD",
        "SGD": "S$,SGD",
        "HKD": "HK$,HKD",
        "TWD": "NT$,TWD",
    }
)
CURRENCIES = frozenset(CURRENCY_SIGNS.values())
DOLLARS = frozenset({"USD", "AUD", "CAD", "SGD", "HKD", "TWD"})
CURRENCY_WORDS = {code.lower(): code for code in CURRENCIES} | _by_spelling(
    {
        "USD": "dollar,dollars,us dollars,u.s. dollars,달러",
        "KRW": "won,korean won,원",
        "EUR": "euro,euros,유로,€",
        "GBP": "pounds sterling,sterling,파운드",
        "JPY": "yen,엔",
        "CNY": "yuan,renminbi,rmb,위안",
        "INR": "rupees,루피",
        "AUD": "australian dollars",
        "CAD": "canadian dollars",
    }
)
UNIT_WORDS = CURRENCY_WORDS | _by_spelling(
    {
        "%": "%,percent,per cent,pct,퍼센트",
        "%p": "%p,% points,pp,ppt,percentage point,percentage points,%포인트,퍼센트 포인트",
        "bp": "bp,bps,basis point,basis points",
        "cent": "cent,cents,¢,센트",
        "year": "year,years,yr,yrs,calendar years,full years,년,개년",
        "month": "month,months,mo,mos,calendar month,calendar months,full months,개월,달",
        "week": "week,weeks,wk,wks,주,주일",
        "day": "day,days,calendar day,calendar days,consecutive days,일,"
        "vacation days,holiday days,leave days,sick days,paid days,paid vacation days,paid sick days",
        "business_day": "business day,business days,working day,working days,영업일,근무일",
        "hour": "h,hr,hrs,hour,hours,business hour,business hours,working hours,시간,영업시간",
        "minute": "min,mins,minute,minutes,분",
        "second": "sec,secs,second,seconds,초",
        "ms": "ms,millisecond,milliseconds,밀리초",
        "KB": "kb,kilobytes",
        "MB": "mb,megabytes,메가바이트",
        "GB": "gb,gigabytes,기가바이트",
        "TB": "tb,terabyte,terabytes,테라바이트",
        "Mbps": "mbps",
        "Gbps": "gbps",
        "mg": "mg,milligrams,밀리그램",
        "g": "gram,grams,그램",
        "kg": "kg,kilogram,kilograms,킬로그램",
        "t": "tonne,tonnes,톤",
        "mm": "mm,millimetres,millimeters,밀리미터",
        "cm": "cm,centimetres,centimeters,센티미터",
        "m": "metre,metres,meter,meters,미터",
        "km": "km,kilometre,kilometres,kilometer,kilometers,킬로미터",
        "mile": "mile,miles,마일",
        "ml": "ml,millilitres,milliliters,밀리리터",
        "l": "litre,litres,liter,liters,리터",
        "kW": "kw",
        "kWh": "kwh",
        "MW": "mw,megawatts",
        "°C": "°c,℃",
        "°F": "°f,℉",
    }
)
SCALE_WORDS = {"hundred": 10**2, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
SCALE_LETTERS = {"k": 10**3, "m": 10**6, "mm": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "t": 10**12, "tn": 10**12}

# Each unit's family and its size there. A month is no fixed number of days, so they are apart.
_SIZES = {
    unit: (family, Decimal(size))
    for family, sizes in enumerate(
        (
            {"month": 1, "year": 12},
            {"ms": 1, "second": 1000, "minute": 60_000, "hour": 3_600_000, "day": 86_400_000, "week": 604_800_000},
            {"bp": 1, "%p": 100},
            {"cent": 1, "USD": 100},
            {"KB": 1, "MB": 10**3, "GB": 10**6, "TB": 10**9},
            {"Mbps": 1, "Gbps": 1000},
            {"mg": 1, "g": 10**3, "kg": 10**6, "t": 10**9},
            {"mm": 1, "cm": 10, "m": 10**3, "km": 10**6},
            {"ml": 1, "l": 1000},
            {"kW": 1, "MW": 1000},
        )
    )
    for unit, size in sizes.items()
}
DURATIONS = frozenset({"year", "month", "week", "day", "business_day", "hour", "minute", "second", "ms"})


def unit_named(spelling: str) -> str:
    return _UNITS_UNSPACED[re.sub(r"[ -]", "", spelling.lower())]


_UNITS_UNSPACED = {spelling.replace(" ", ""): unit for spelling, unit in UNIT_WORDS.items()}


def convert(value: Decimal, unit: str, to: str) -> Decimal | None:
    """The same amount in another unit, or None where there is no exact rate."""
    if unit == to:
        return value
    if unit in _SIZES and to in _SIZES and _SIZES[unit][0] == _SIZES[to][0]:
        return value * _SIZES[unit][1] / _SIZES[to][1]
    return None
