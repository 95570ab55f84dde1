"""What a policy hands in, before any check. The docstrings are read by the model."""

from dataclasses import dataclass, field

from research_agent.types import Claim, Quote


@dataclass(frozen=True)
class Section:
    """Claims under one short heading."""

    heading: str
    claims: list[Claim]


@dataclass(frozen=True)
class Row:
    """One cell for each column; null where nothing was found."""

    subject: str
    cells: list[Claim | None]


@dataclass(frozen=True)
class Table:
    """`columns` names the cells, and does not include the subject's column."""

    heading: str
    columns: list[str]
    rows: list[Row]


@dataclass(frozen=True)
class Position:
    """One source's value, in a few words."""

    value: str
    citations: list[Quote]


@dataclass(frozen=True)
class Conflict:
    """Sources that give different values for the same thing."""

    topic: str
    positions: list[Position]


@dataclass(frozen=True)
class Draft:
    answer: list[Claim]
    sections: list[Section] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    conflicts: list[Conflict] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
