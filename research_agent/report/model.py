"""What is left of a draft after the checks. These fields are those of the report's JSON."""

from dataclasses import dataclass, field
from typing import Literal

from research_agent.types import Citation, ClaimKind

Check = Literal["quote", "figures", "placement", "length"]


@dataclass(frozen=True)
class CheckedClaim:
    id: str
    text: str
    kind: ClaimKind
    verdict: str
    checks: list[str]
    citations: list[Citation]
    reason: str = ""  # why it is doubtful
    independent_sources: int = 1
    about: str = ""  # whose statement it is, where a sentence quoted alone would not say


@dataclass(frozen=True)
class Cell:
    claim: str | None = None
    missing: Literal["not_found", "unreadable", "rejected"] | None = None


@dataclass(frozen=True)
class CheckedRow:
    subject: str
    cells: list[Cell]


@dataclass(frozen=True)
class Part:
    """An entry of `sections`: claims by id, as the answer, a list or a table."""

    kind: Literal["answer", "list", "table"]
    heading: str = ""
    claims: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    rows: list[CheckedRow] = field(default_factory=list)


@dataclass(frozen=True)
class Input:
    value: str
    origin: str
    citation: Citation | None = None
    assumption: str | None = None


@dataclass(frozen=True)
class Worked:
    """An entry of `calculations`."""

    formula: str
    result: str
    inputs: list[Input]
    label: str = ""


@dataclass(frozen=True)
class CheckedPosition:
    value: str
    citations: list[Citation]
    status: str = "current"  # of the document that gives it most weight
    effective: str | None = None
    leads: bool = False


@dataclass(frozen=True)
class CheckedConflict:
    topic: str
    positions: list[CheckedPosition]
    resolution: str = "undecided"


@dataclass(frozen=True)
class Rejected:
    text: str
    reason: str  # worded for whoever can mend it
    check: Check = "quote"


@dataclass(frozen=True)
class Exhibit:
    """Something that a tool made or sent, which the report shows whether or not a claim cites it."""

    kind: Literal["chart", "illustration", "analysis", "web_query"]
    title: str = ""
    files: list[str] = field(default_factory=list)  # images, saved beside the report
    code: str = ""
    output: str = ""
    citations: list[Citation] = field(default_factory=list)  # where a chart's figures come from


@dataclass
class Findings:
    claims: list[CheckedClaim] = field(default_factory=list)
    sections: list[Part] = field(default_factory=list)
    calculations: list[Worked] = field(default_factory=list)
    rejected: list[Rejected] = field(default_factory=list)
    conflicts: list[CheckedConflict] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    quoted: dict[str, list[str]] = field(default_factory=dict)  # each claim's evidence ids, for follow-up questions
