"""A figure as written, and when two of them are the same."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal

from research_agent.language.figures.units import convert

Date = tuple[int, int, int]  # year, month and day; 0 where the text gives none


@dataclass(frozen=True)
class Figure:
    """An amount, a date (`value` is yyyymmdd) or a time of day (`value` is minutes from midnight)."""

    text: str
    start: int
    end: int
    value: Decimal
    unit: str = ""
    scale: Decimal = Decimal(1)  # 1000000 in "$1.2 million"
    step: Decimal = Decimal(1)  # what its last digit is worth: 100000 in "$1.2 million"
    noun: str = ""  # what a number without a unit counts: "users", "명"
    spelled: bool = False
    bracketed: bool = False  # "(500)" is negative in accounts and an aside in prose
    dates: tuple[Date, ...] = ()  # each reading of a date: 03/04/2025 has two

    def same_as(self, other: Figure) -> bool:
        """Whether both state one value, however it is written."""
        if self.dates or other.dates:
            return not set(self.dates).isdisjoint(other.dates)
        return (
            convert(self.value, self.unit, other.unit) == other.value
            or convert(other.value, other.unit, self.unit) == self.value
        )
