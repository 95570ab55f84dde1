"""Turns a draft into findings: nothing that fails a check gets through as a statement."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from research_agent.answers.draft import Conflict, Draft, Row, Section, Table
from research_agent.answers.reading import NEAREST, NEAREST_CHARS
from research_agent.language.figures import find_figures
from research_agent.language.names import mentions
from research_agent.language.text import one_line, squeeze
from research_agent.library.library import Library
from research_agent.report import model as out
from research_agent.settings import Settings
from research_agent.types import Citation, Claim, Evidence, Operand, Quote, Verdict
from research_agent.verify.claim import ClaimChecker
from research_agent.verify.figures import unbacked_figure
from research_agent.verify.quotes import cite
from research_agent.verify.staleness import Staleness

_LABEL = re.compile(r"\s*\[E\d+(?:[,;]\s*E\d+)*\]")


@dataclass(frozen=True)
class CheckedDraft:
    findings: out.Findings
    cited: dict[str, list[tuple[Evidence, Citation]]]  # by claim


class DraftChecker:
    def __init__(
        self, library: Library, settings: Settings, question: str, evidence: Mapping[str, Evidence], extracted: bool
    ) -> None:
        self._library, self._settings, self._question, self._extracted = library, settings, question, extracted
        self._evidence, self._staleness = evidence, Staleness(library)
        self._claims = ClaimChecker(settings, library.profiles)
        self._cited_by: dict[str, list[tuple[Evidence, Citation]]] = {}
        self._found = out.Findings()

    def check(self, draft: Draft) -> CheckedDraft:
        if answer := self._accept_all(draft.answer):
            self._found.sections.append(out.Part("answer", claims=answer))
        for table in draft.tables:
            self._table(table)
        for section in draft.sections:
            self._section(section)
        for conflict in draft.conflicts:
            self._conflict(conflict)
        self._found.calculations = [self._worked(item) for item in self._cited() if item.kind == "calculation"]
        self._found.gaps = [gap for text in draft.gaps if (gap := self._label(text))]
        if answer and len(answer) == len(draft.answer):
            self._found.yes_no = draft.yes_no
        if not self._found.claims and not self._found.conflicts:
            self._found.nearest = list(dict.fromkeys(filter(None, map(self._near, draft.nearest))))[:NEAREST]
        return CheckedDraft(self._found, self._cited_by)

    def _near(self, quote: Quote) -> Citation | None:
        found = self._staleness.current(self._evidence, quote.evidence.strip(" []").upper(), quote.quote)
        cited = cite(found, quote.quote) if isinstance(found, Evidence) else None
        return cited and replace(cited, quote=cited.quote[:NEAREST_CHARS])

    def _verdict(self, claim: Claim, *, extracted: bool) -> tuple[Verdict, list[Evidence]]:
        evidence, quotes = dict(self._evidence), []
        for quote in claim.citations:
            label = quote.evidence.strip(" []").upper()
            current = self._staleness.current(self._evidence, label, quote.quote)
            if isinstance(current, str):
                return Verdict("rejected", current), []
            if current:
                evidence[label] = current
            quotes.append(Quote(label, quote.quote))
        verdict = self._claims.check(
            replace(claim, citations=quotes), evidence, question=self._question, extracted=extracted
        )
        if verdict.verdict == "rejected":
            return verdict, []
        cited = [evidence[quote.evidence] for quote in quotes]
        # A calculation is cited whole: its result alone would not say how it was reached.
        citations = tuple(
            replace(citation, quote=item.text) if item.kind == "calculation" else citation
            for citation, item in zip(verdict.citations, cited, strict=True)
        )
        return replace(verdict, citations=citations), cited

    def _accept_all(self, claims: Iterable[Claim]) -> list[str]:
        said = set()
        accepted = []
        for claim in claims:
            if (key := (squeeze(claim.text), *claim.citations)) not in said and (label := self._accept(claim)):
                accepted.append(label)
            said.add(key)
        return accepted

    def _accept(self, claim: Claim, subject: str = "", others: Iterable[str] = ()) -> str | None:
        # Code numbers the references, so the model's own labels go.
        text = one_line(claim.text if self._extracted else _LABEL.sub("", claim.text))
        if not text:
            return None
        if len(self._found.claims) >= self._settings.max_claims and not subject:
            self._reject(text, f"the report is limited to {self._settings.max_claims} claims", "length")
            return None
        verdict, evidence = self._verdict(replace(claim, text=text), extracted=self._extracted)
        if verdict.verdict == "rejected":
            place = f"In the row {subject}: " if subject.strip() else ""
            self._reject(text, place + verdict.reason, _failed_check(verdict))
            return None
        if subject and (other := self._other_subject(subject, others, evidence)):
            self._reject(text, f"its evidence is about {other}, not {subject}", "placement")
            return None
        label = f"C{len(self._found.claims) + 1}"
        self._cited_by[label] = list(zip(evidence, verdict.citations, strict=True))
        quoted_alone = self._extracted and not subject and evidence[0].kind == "document"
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

    def _reject(self, text: str, reason: str, check: out.Check) -> None:
        self._found.rejected.append(out.Rejected(text, reason, check))

    def _cited(self) -> list[Evidence]:
        """The evidence of the accepted claims, and before each calculation, that of its inputs."""
        found: dict[str, Evidence] = {}

        def add(label: str) -> None:
            if label in self._evidence and label not in found:
                for operand in self._evidence[label].operands:
                    add(operand.evidence)
                found[label] = self._evidence[label]

        for labels in self._found.quoted.values():
            for label in labels:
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
        text = one_line(_LABEL.sub("", text))
        if self._extracted:
            return text
        backing = [self._question, *(claim.text for claim in self._found.claims)]
        backing += [f"{item.source}\n{item.context}\n{item.text}" for item in self._cited()]
        if figure := unbacked_figure(text, backing):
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
        cells = [self._cells(row, len(columns), subjects) for row in table.rows]
        rows = [out.CheckedRow(self._label(subject), row) for subject, row in zip(subjects, cells, strict=True)]
        if claims := [cell.claim for row in cells for cell in row if cell.claim]:
            columns = [self._label(column) for column in columns]
            self._found.sections.append(out.Part("table", self._label(table.heading), claims, columns, rows))

    def _cells(self, row: Row, width: int, subjects: list[str]) -> list[out.Cell]:
        if len(row.cells) != width:
            self._reject(row.subject, f"the row has {len(row.cells)} cells for {width} columns", "placement")
            return [out.Cell(missing="rejected")] * width
        unreadable = any(mentions(unread.source, row.subject) for unread in self._library.unread(None))
        cells = []
        for claim in row.cells:
            if claim is None:
                cells.append(out.Cell(missing="unreadable" if unreadable else "not_found"))
            else:
                label = self._accept(claim, row.subject or " ", subjects)
                cells.append(out.Cell(label) if label else out.Cell(missing="rejected"))
        return cells

    def _conflict(self, conflict: Conflict) -> None:
        positions = []
        for position in conflict.positions:
            verdict, _ = self._verdict(Claim(position.value, position.citations), extracted=True)
            if verdict.verdict == "rejected":
                self._reject(position.value, verdict.reason, _failed_check(verdict))
            else:
                positions.append(out.CheckedPosition(one_line(position.value), list(verdict.citations)))
        if len(positions) > 1:
            self._found.conflicts.append(out.CheckedConflict(self._label(conflict.topic), positions))


def _failed_check(verdict: Verdict) -> out.Check:
    return "figures" if "figures" in verdict.checks else "quote"
