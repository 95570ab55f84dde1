"""Turns a draft into findings: nothing that fails a check gets through as a statement."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from research_agent.answers.draft import Conflict, Draft, Row, Section, Table
from research_agent.answers.reading import NEAREST, NEAREST_CHARS
from research_agent.answers.statements import statements_of
from research_agent.language.figures import find_figures
from research_agent.language.names import mentions
from research_agent.language.text import language_of, one_line, squeeze
from research_agent.library.library import Library
from research_agent.report import model as out
from research_agent.settings import Settings
from research_agent.templating import labels
from research_agent.types import Citation, Claim, Evidence, Operand, Quote, Verdict
from research_agent.verify.claim import ClaimChecker, Facts, with_support
from research_agent.verify.figures import unbacked_figure
from research_agent.verify.quotes import cite
from research_agent.verify.review import Review
from research_agent.verify.staleness import Staleness
from research_agent.verify.support import value_of

# Code numbers the references, so a typed one goes. In "within [10] days" the brackets are the document's own.
_BRACKETED_VALUE = re.compile(r"(?<=[A-Za-z] )\[(\d+)\](?= [a-z])")
_REFERENCE = re.compile(r"\s*\[E?\d+(?:[,;–-]\s*E?\d+)*\]")


@dataclass(frozen=True)
class CheckedDraft:
    findings: out.Findings
    cited: dict[str, list[tuple[Evidence, Citation]]]  # by claim


@dataclass(frozen=True)
class _Place:
    """A table's cell."""

    subject: str
    column: str
    subjects: Sequence[str]


class DraftChecker:
    """`review` judges the wording. Without one, code wrote the draft from its quotes."""

    def __init__(
        self,
        library: Library,
        settings: Settings,
        question: str,
        evidence: Mapping[str, Evidence],
        review: Review | None,
        own_counts: Collection[int] = (),
    ) -> None:
        self._library, self._settings, self._question, self._review = library, settings, question, review
        self._evidence, self._staleness, self._own_counts = evidence, Staleness(library), own_counts
        self._claims = ClaimChecker(settings, library.profiles, own_counts)
        self._cited_by: dict[str, list[tuple[Evidence, Citation]]] = {}
        self._found = out.Findings()
        self._numbers: dict[int, int] = {}  # of the draft's claims, by their identity
        self._to_judge: list[tuple[int, int, Facts]] = []  # a claim's place in the findings, and its number
        self._statements = 0  # besides cells, and with those that are past the limit

    def check(self, draft: Draft) -> CheckedDraft:
        self._numbers = {id(claim): number for number, claim in enumerate(draft.claims, 1)}
        if answer := self._accept_all(draft.answer):
            self._found.sections.append(out.Part("answer", claims=answer))
        for table in draft.tables:
            self._table(table)
        for section in draft.sections:
            self._section(section)
        self._judge_wording([(conflict.topic, self._positions(conflict)) for conflict in draft.conflicts])
        self._found.calculations = [self._worked(item) for item in self._cited() if item.kind == "calculation"]
        self._found.gaps = [gap for text in draft.gaps if (gap := self._label(text))]
        if self._statements > (limit := self._settings.max_claims):
            words = labels(language_of(self._question))["steps"]
            self._found.gaps.append(words["claims_shown"].format(limit, self._statements))
        if answer and [claim.verdict for claim in self._found.claims[: len(answer)]] == ["supported"] * len(
            draft.answer
        ):
            self._found.yes_no = draft.yes_no
        if not self._found.claims and not self._found.conflicts:
            self._found.nearest = list(dict.fromkeys(filter(None, map(self._near, draft.nearest))))[:NEAREST]
        return CheckedDraft(self._found, self._cited_by)

    def _judge_wording(self, conflicts: list[tuple[str, list[tuple[str, Facts]]]]) -> None:
        """All at once, so that one request to the language model serves many claims."""
        waiting = [*(facts for *_, facts in self._to_judge), *(facts for _, sides in conflicts for _, facts in sides)]
        if self._review:
            self._found.judged = self._review.judge([facts.wording for facts in waiting if facts.wording])

        def verdict_of(facts: Facts) -> Verdict:
            return (
                with_support(facts.verdict, self._found.judged[facts.wording.key]) if facts.wording else facts.verdict
            )

        for place, number, facts in self._to_judge:
            verdict, claim = verdict_of(facts), self._found.claims[place]
            claim = replace(claim, verdict=verdict.verdict, reason=verdict.reason, checks=list(verdict.checks))
            self._found.claims[place] = claim
            if not verdict.supported and verdict.checks != facts.verdict.checks:
                self._found.faults.append(out.Fault(number, claim.text, verdict.reason))
        for topic, sides in conflicts:
            positions = []
            for value, facts in sides:
                if (verdict := verdict_of(facts)).supported:
                    positions.append(out.CheckedPosition(value, list(verdict.citations)))
                else:
                    self._reject(f"{topic}: {value}".lstrip(": "), verdict.reason, _failed_check(verdict))
            if len(positions) > 1:
                self._found.conflicts.append(out.CheckedConflict(self._label(topic), positions))

    def _near(self, quote: Quote) -> Citation | None:
        found = self._staleness.current(self._evidence, quote.evidence.strip(" []").upper(), quote.quote)
        cited = cite(found, quote.quote) if isinstance(found, Evidence) else None
        return cited and replace(cited, quote=cited.quote[:NEAREST_CHARS])

    def _facts(self, claim: Claim, answers: str = "") -> tuple[Facts, list[Evidence]]:
        evidence, quotes = dict(self._evidence), []
        for quote in claim.citations:
            label = quote.evidence.strip(" []").upper()
            current = self._staleness.current(self._evidence, label, quote.quote)
            if isinstance(current, str):
                return Facts(Verdict("rejected", current)), []
            if current:
                evidence[label] = current
            quotes.append(Quote(label, quote.quote))
        claim = replace(claim, citations=quotes)
        facts = self._claims.facts(
            claim, evidence, question=self._question, extracted=not self._review, answers=answers
        )
        if facts.verdict.verdict == "rejected":
            return facts, []
        cited = [evidence[quote.evidence] for quote in quotes]
        # A calculation is cited whole: its result alone would not say how it was reached.
        citations = tuple(
            replace(citation, quote=item.text) if item.kind == "calculation" else citation
            for citation, item in zip(facts.verdict.citations, cited, strict=True)
        )
        return replace(facts, verdict=replace(facts.verdict, citations=citations)), cited

    def _accept_all(self, claims: Iterable[Claim]) -> list[str]:
        said = set()
        accepted = []
        for claim in claims:
            if (key := (squeeze(claim.text), *claim.citations)) not in said and (label := self._accept(claim)):
                accepted.append(label)
            said.add(key)
        return accepted

    def _accept(self, claim: Claim, cell: _Place | None = None) -> str | None:
        text, number = _without_references(claim.text), self._numbers[id(claim)]
        if not text:
            return None
        if not cell and self._statements >= self._settings.max_claims:
            self._statements += 1
            return None
        facts, evidence = self._facts(replace(claim, text=text), value_of(cell.column, cell.subject) if cell else "")
        verdict = facts.verdict
        if verdict.verdict == "rejected":
            place = f"In the row {cell.subject}: " if cell and cell.subject else ""
            self._reject(text, place + verdict.reason, _failed_check(verdict), number)
            return None
        if cell and (other := self._other_subject(cell.subject, cell.subjects, evidence)):
            self._reject(text, f"its evidence is about {other}, not {cell.subject}", "placement", number)
            return None
        self._statements += not cell
        self._to_judge.append((len(self._found.claims), number, facts))
        label = f"C{len(self._found.claims) + 1}"
        self._cited_by[label] = list(zip(evidence, verdict.citations, strict=True))
        quoted_alone = not self._review and not cell and evidence[0].kind == "document"
        about = self._library.profiles.label(evidence[0].source) if quoted_alone else ""
        self._found.claims.append(
            out.CheckedClaim(
                label,
                text,
                claim.kind,
                verdict.verdict,
                list(verdict.checks),
                list(verdict.citations),
                verdict.reason,
                about=about,
                lines=_rows(verdict.citations, evidence) if cell and not self._review else [],
            )
        )
        self._found.quoted[label] = [item.id for item in evidence]
        return label

    def _other_subject(self, subject: str, subjects: Iterable[str], evidence: list[Evidence]) -> str | None:
        """Another row's subject, where the cited documents are about it and never name this row's."""
        documents = [item for item in evidence if item.kind == "document"]
        if not documents or any(mentions(f"{item.source} {item.context} {item.text}", subject) for item in documents):
            return None
        about = [
            f"{profile.subject}\n{profile.title}"
            for profile in map(self._library.profiles.of, (d.source for d in documents))
        ]
        if any(mentions(each, subject) for each in about):
            return None
        return next((other for other in subjects if all(mentions(each, other) for each in about)), None)

    def _reject(self, text: str, reason: str, check: out.Check, number: int | None = None) -> None:
        self._found.rejected.append(out.Rejected(text, reason, check))
        self._found.faults.append(out.Fault(number, text, reason))

    def _cited(self) -> list[Evidence]:
        """The evidence of the accepted claims, and before each calculation, that of its inputs."""
        found: dict[str, Evidence] = {}

        def add(label: str) -> None:
            if label in self._evidence and label not in found:
                for operand in self._evidence[label].operands:
                    add(operand.evidence)
                found[label] = self._evidence[label]

        for quoted in self._found.quoted.values():
            for label in quoted:
                add(label)
        return list(found.values())

    def _worked(self, calculation: Evidence) -> out.Worked:
        inputs = [
            out.Input(
                operand.value,
                operand.origin,
                self._source_of(operand),
                operand.quote if operand.origin == "assumption" else None,
            )
            for operand in calculation.operands
        ]
        return out.Worked(calculation.formula, calculation.result, inputs, self._label(calculation.label))

    def _source_of(self, operand: Operand) -> Citation | None:
        origin = self._staleness.current(self._evidence, operand.evidence, operand.quote)
        if not isinstance(origin, Evidence):
            return None
        # One number can stand in several rows of a table. A row that a claim quotes is the one that was meant.
        values = {abs(figure.value) for figure in find_figures(operand.value)}
        quotes = [c.quote for claim in self._found.claims for c in claim.citations if c.hash == origin.hash]
        meant = [quote for quote in quotes if values & {abs(figure.value) for figure in find_figures(quote)}]
        return next(
            filter(None, (cite(origin, q) for q in [*(meant if origin.is_table else []), operand.quote, origin.text])),
            None,
        )

    def _label(self, text: str) -> str:
        text = _without_references(text)
        if not self._review:
            return text
        backing = [self._question, *(claim.text for claim in self._found.claims)]
        backing += [f"{item.source}\n{item.context}\n{item.text}" for item in self._cited()]
        if figure := unbacked_figure(text, backing, self._own_counts):
            self._reject(text, f"{figure} is not in the question or in any evidence that a claim cites", "figures")
            return ""
        return text

    def _section(self, section: Section) -> None:
        if claims := self._accept_all(section.claims):
            self._found.sections.append(out.Part("list", self._label(section.heading), claims))

    def _table(self, table: Table) -> None:
        columns = table.columns
        if table.rows and all(len(row.cells) == len(columns) - 1 for row in table.rows):
            columns = columns[1:]  # the subjects' own column was named after all
        subjects = [row.subject for row in table.rows]
        cells = [self._cells(row, columns, subjects) for row in table.rows]
        rows = [out.CheckedRow(self._label(subject), row) for subject, row in zip(subjects, cells, strict=True)]
        if claims := [cell.claim for row in cells for cell in row if cell.claim]:
            columns = [self._label(column) for column in columns]
            self._found.sections.append(out.Part("table", self._label(table.heading), claims, columns, rows))

    def _cells(self, row: Row, columns: list[str], subjects: list[str]) -> list[out.Cell]:
        if len(row.cells) != (width := len(columns)):
            self._reject(row.subject, f"the row has {len(row.cells)} cells for {width} columns", "placement")
            return [out.Cell(missing="rejected")] * width
        unreadable = any(mentions(unread.source, row.subject) for unread in self._library.unread(None))
        cells = []
        for column, claim in zip(columns, row.cells, strict=True):
            if claim is None or not claim.text.strip():
                cells.append(out.Cell(missing="unreadable" if unreadable else "not_found"))
            else:
                label = self._accept(claim, _Place(row.subject, column, subjects))
                cells.append(out.Cell(label) if label else out.Cell(missing="rejected"))
        return cells

    def _positions(self, conflict: Conflict) -> list[tuple[str, Facts]]:
        values = [_without_references(position.value) for position in conflict.positions]
        return [
            (value, self._facts(Claim(value, position.citations), value_of(conflict.topic))[0])
            for value, position in zip(values, conflict.positions, strict=True)
        ]


def _rows(citations: Sequence[Citation], evidence: Sequence[Evidence]) -> list[str]:
    """Each quoted row in words, if there are several and nothing else is quoted."""
    rows = [
        next((each.core for each in statements_of(item) if item.is_table and each.quote == cited.quote), "")
        for cited, item in zip(citations, evidence, strict=True)
    ]
    return rows if len(rows) > 1 and all(rows) else []


def _without_references(text: str) -> str:
    return one_line(_REFERENCE.sub("", _BRACKETED_VALUE.sub(r"(\1)", text)))


def _failed_check(verdict: Verdict) -> out.Check:
    return "support" if verdict.verdict == "doubtful" else "figures" if "figures" in verdict.checks else "quote"
