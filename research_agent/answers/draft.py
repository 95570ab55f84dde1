"""The extracts that code hands in, before any check."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, is_dataclass, replace
from typing import Any, TypeVar, cast

from research_agent.types import Claim, Quote, YesNo

Kind = TypeVar("Kind")


@dataclass(frozen=True)
class Section:
    heading: str
    claims: list[Claim]


@dataclass(frozen=True)
class Row:
    subject: str
    cells: list[Claim | None]  # none, or one without text, where nothing was found


@dataclass(frozen=True)
class Table:
    heading: str
    columns: list[str]  # without the subject's
    rows: list[Row]


@dataclass(frozen=True)
class Position:
    value: str
    citations: list[Quote]


@dataclass(frozen=True)
class Conflict:
    topic: str
    positions: list[Position]


@dataclass(frozen=True)
class Draft:
    answer: list[Claim]
    sections: list[Section] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    nearest: list[Quote] = field(default_factory=list)  # the closest passages, shown only if no claim is
    yes_no: YesNo | None = None
    title: str = ""  # a digest's
    is_tentative: bool = False  # a sentence that states the answer should be preferred

    @property
    def has_claims(self) -> bool:
        return bool(self.answer or self.tables or any(section.claims for section in self.sections))

    @property
    def quotes(self) -> list[Quote]:
        return _every(Quote, self)

    @property
    def claims(self) -> list[Claim]:
        """With the tables' cells."""
        return _every(Claim, self)

    def relabelled(self, labels: Mapping[str, str]) -> "Draft":
        """With the ids that the loop has given to the evidence, in place of a tool's own."""
        return cast(Draft, _changed(Quote, self, lambda quote: replace(quote, evidence=labels[quote.evidence])))

    def __add__(self, other: "Draft") -> "Draft":
        """A yes or no belongs to one question, so it does not survive another's answer."""
        lists = {name: value + vars(other)[name] for name, value in vars(self).items() if isinstance(value, list)}
        return Draft(**lists, yes_no=None if self != Draft([]) else other.yes_no)


def _every(kind: type[Kind], draft: Draft) -> list[Kind]:
    found: list[Kind] = []
    _changed(kind, draft, found.append)
    return found


def _changed(kind: type[Kind], part: Any, change: Callable[[Kind], object]) -> Any:
    if isinstance(part, kind):
        return change(part)
    if isinstance(part, list):
        return [_changed(kind, item, change) for item in part]
    if is_dataclass(part) and not isinstance(part, type):
        return replace(part, **{name: _changed(kind, value, change) for name, value in vars(part).items()})
    return part
