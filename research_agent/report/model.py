"""A report. These fields are those of its JSON, so one may be added, with a default, but never changed."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter

from research_agent.errors import ResearchError
from research_agent.report.document import Block, pictures_in, sentences_in
from research_agent.report.excerpt import Excerpt
from research_agent.sandbox import OWN_FILE_MARK
from research_agent.types import Citation, ClaimKind, Opinion, Unread, YesNo

FORMAT = 1

Check = Literal["quote", "figures", "placement", "length", "support", "unrelated"]
Takeover = Literal["small_context", "no_calls", "no_report"]
CellState = Literal["answered", "unsure", "not_found", "unreadable", "not_reached"]
ValueType = Literal["date", "amount", "period", "yes_no", "name", "text"]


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
    lines: list[str] = field(default_factory=list)  # where it is several rows of a table: one for each citation
    excerpt: str = ""  # its headings and the text round it, with no language model


@dataclass(frozen=True)
class Cell:
    claim: str | None = None
    missing: Literal["not_found", "unreadable", "rejected"] | None = None
    text: str = ""  # the writer's own words, where it has no claim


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
    shown: str = ""  # the result rounded, with its unit

    @property
    def text(self) -> str:
        """The calculation as a citation quotes it."""
        return f"{self.formula} = {self.shown or self.result}"


@dataclass(frozen=True)
class CheckedPosition:
    value: str
    citations: list[Citation]
    status: str = "current"  # of the document that gives it most weight
    effective: str | None = None
    leads: bool = False
    dated: str | None = None


@dataclass(frozen=True)
class CheckedConflict:
    topic: str
    positions: list[CheckedPosition]
    resolution: str = "undecided"
    is_addressed: bool = False  # by the document's own text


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


@dataclass(frozen=True)
class GridCell:
    state: CellState
    value: str | None = None
    citations: list[Citation] = field(default_factory=list)  # the clause; when unsure, the closest ones
    date: str | None = None  # the value, where it is a date or a number
    number: float | None = None
    unit: str = ""


@dataclass(frozen=True)
class GridRow:
    source: str
    subject: str
    cells: list[GridCell]
    amendments: list[str] = field(default_factory=list)  # that share the row


@dataclass(frozen=True)
class Grid:
    columns: list[str]
    rows: list[GridRow]
    headings: list[str]
    by_party: bool = False  # each row is all of a party's documents


@dataclass(frozen=True)
class Difference:
    kind: Literal["added", "removed", "changed", "moved"]
    before: Citation | None
    after: Citation | None
    of_figures: bool = False


@dataclass(frozen=True)
class Fault:
    """What the writer is told of a sentence that failed."""

    number: int | None  # the sentence's; none for a fault of the whole document
    text: str
    reason: str


@dataclass
class Findings:
    """What is left of a draft after the checks."""

    claims: list[CheckedClaim] = field(default_factory=list)
    sections: list[Part] = field(default_factory=list)
    calculations: list[Worked] = field(default_factory=list)
    rejected: list[Rejected] = field(default_factory=list)
    conflicts: list[CheckedConflict] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    nearest: list[Citation] = field(default_factory=list)
    yes_no: YesNo | None = None
    quoted: dict[str, list[str]] = field(default_factory=dict)  # each claim's evidence ids, for follow-up questions
    excerpts: dict[str, Excerpt] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)
    title: str = ""
    body: list[Block] = field(default_factory=list)
    second_reading: bool = False  # whether that judged every sentence
    # So that a mended document pays only for what changed:
    opinions: dict[str, Opinion] = field(default_factory=dict)
    real_conflicts: dict[str, bool] = field(default_factory=dict)


@dataclass(frozen=True)
class CorpusName:
    name: str
    folder: str


@dataclass
class Usage:
    steps: int = 0
    tool_calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_usd: float | None = None
    seconds: float = 0

    def rounded(self) -> Usage:
        return replace(self, seconds=round(self.seconds, 1), cost_usd=self.cost_usd and round(self.cost_usd, 6))


@dataclass(frozen=True)
class Method:
    plan: list[str]
    written_by: Literal["llm", "extractive"]
    sources: list[str] | None
    documents: int
    passages: int
    embedded: int
    takeover: Takeover | None = None  # why code chose the tool calls in the language model's place
    missing_models: dict[str, str] = field(default_factory=dict)  # local models that could not be had, and why
    read_whole: int = 0  # documents that a language model read from end to end
    read_in_part: int = 0
    second_reading: bool = False  # whether it read every sentence of its document again


@dataclass(frozen=True, kw_only=True)
class Report:
    format: int = FORMAT
    generator: str = OWN_FILE_MARK
    run: str
    created: str
    question: str
    language: str
    engine: Literal["llm", "extractive"]
    model: str | None
    corpus: CorpusName
    report: str = ""  # the Markdown file, once it is saved
    status: Literal["complete", "partial", "no_evidence"]
    stop_reason: str
    error: str | None
    claims: list[CheckedClaim]
    sections: list[Part]
    calculations: list[Worked]
    rejected: list[Rejected]
    conflicts: list[CheckedConflict]
    gaps: list[str]
    exhibits: list[Exhibit]
    unread: list[Unread]
    usage: Usage
    method: Method
    paths: dict[str, str]  # names that the disk spells in another Unicode form
    nearest: list[Citation] = field(default_factory=list)  # the closest passages, where there is no claim
    yes_no: YesNo | None = None
    grid: Grid | None = None
    differences: list[Difference] = field(default_factory=list)
    title: str = ""  # the question, unless it is a digest or a language model gave one
    body: list[Block] = field(default_factory=list)  # the document that a language model wrote
    excerpts: dict[str, Excerpt] = field(default_factory=dict)  # by claim, and by closest passage: N1, N2, N3
    superseded: dict[str, str] = field(default_factory=dict)  # files that had a newer edition in force, and that one

    def __post_init__(self) -> None:
        if not self.title:
            object.__setattr__(self, "title", self.question)

    @property
    def is_a_digest(self) -> bool:
        return self.title != self.question and self.method.written_by == "extractive" and not self.body

    @property
    def path(self) -> Path:
        """The Markdown file. The JSON lies beside it."""
        return Path(self.report)

    def to_dict(self) -> dict[str, Any]:
        return dict(_report_json().dump_python(self, mode="json"))

    def to_json(self, **more: Any) -> str:
        return json.dumps(self.to_dict() | more, ensure_ascii=False, indent=1) + "\n"

    @staticmethod
    def from_json(text: str | bytes) -> Report:
        return _report_json().validate_python(json.loads(text, object_hook=_with_columns))

    @staticmethod
    def load(path: Path) -> Report:
        try:
            text = path.with_suffix(".json").read_bytes()
            if (found := json.loads(text)["format"]) > FORMAT:
                raise ResearchError(f"{path} has format {found}, from a newer research-agent. Upgrade to open it.")
            report = Report.from_json(text)
        except OSError as error:
            raise ResearchError(
                f"Cannot open {error.filename} ({error.strerror}). Give a report's .json file."
            ) from error
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise ResearchError(f"{path} is not a report. Give the .json file saved beside one.") from error
        if not report._is_consistent():
            raise ResearchError(f"{path} is not a report, or was edited. Give the .json file as it was saved.")
        return report

    def _is_consistent(self) -> bool:
        named = {label for part in self.sections for label in part.claims}
        try:
            named |= {each.sentence.claim for each in sentences_in(self.body) if each.sentence.claim}
            quoted = [block for excerpt in self.excerpts.values() for block in excerpt.blocks]
            if pictures_in(quoted) or any(each.evidence or each.sentence.claim for each in sentences_in(quoted)):
                return False
        except (ValueError, IndexError):  # a table's rows do not match its header
            return False
        files = {file for exhibit in self.exhibits for file in exhibit.files}
        return named <= {claim.id for claim in self.claims} and files.issuperset(pictures_in(self.body))

    def citations(self) -> Iterator[tuple[str, Citation]]:
        """Every citation, after the name of what it backs."""
        for claim in self.claims:
            yield from ((claim.id, citation) for citation in claim.citations)
        for number, conflict in enumerate(self.conflicts, 1):
            yield from ((f"conflict {number}", each) for side in conflict.positions for each in side.citations)
        for number, work in enumerate(self.calculations, 1):
            yield from ((f"calculation {number}", item.citation) for item in work.inputs if item.citation)
        for exhibit in self.exhibits:
            yield from ((exhibit.kind, citation) for citation in exhibit.citations)
        for row in self.grid.rows if self.grid else ():
            for number, cell in enumerate(row.cells, 1):
                yield from ((f"column {number}", citation) for citation in cell.citations)
        for number, change in enumerate(self.differences, 1):
            yield from ((f"difference {number}", side) for side in (change.before, change.after) if side)
        yield from (("nearest", citation) for citation in self.nearest)


@cache
def _report_json() -> TypeAdapter[Report]:
    return TypeAdapter(Report)


def _with_columns(item: dict[str, Any]) -> dict[str, Any]:
    """The first release's citations have their column names only as the last line of `context`."""
    if "columns" in item or not isinstance(item.get("context"), str) or " | " not in item.get("quote", ""):
        return item
    above, _, last = item["context"].rpartition("\n")
    if " | " not in f" {last}" or last in item["quote"]:
        return item
    unit = re.findall(r"\(([^()]{3,80})\)", above.rpartition("\n")[2])[-1:]
    return item | {"columns": "; ".join([last.strip("| "), *unit])}
