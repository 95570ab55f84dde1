"""Turns the extracts that code chose into findings: nothing that fails a check gets through as a statement."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from research_agent.answers.draft import Conflict, Draft, Row, Section, Table
from research_agent.answers.excerpts import excerpt_of
from research_agent.answers.reading import NEAREST, NEAREST_CHARS
from research_agent.answers.statements import statements_of
from research_agent.language.names import mentions
from research_agent.language.text import language_of, one_line, squeeze
from research_agent.library.library import Library
from research_agent.report import model as out
from research_agent.settings import Settings
from research_agent.templating import labels
from research_agent.types import Citation, Claim, Evidence, Quote, Verdict
from research_agent.verify.calculations import calculations_behind
from research_agent.verify.claim import check_quoted
from research_agent.verify.quotes import cite
from research_agent.verify.reference_marks import note_numbers, without_references
from research_agent.verify.staleness import Staleness

_USUAL_ANSWER_CHARS = 600


@dataclass(frozen=True)
class CheckedDraft:
    findings: out.Findings
    cited: dict[str, list[tuple[Evidence, Citation]]]  # by claim


@dataclass(frozen=True)
class _Place:
    """A table's cell."""

    subject: str
    subjects: Sequence[str]


class DraftChecker:
    def __init__(
        self,
        library: Library,
        settings: Settings,
        question: str,
        evidence: Mapping[str, Evidence],
        own_counts: Collection[int] = (),
    ) -> None:
        self._library, self._limit, self._question = library, settings.max_extracts, question
        self._evidence, self._staleness, self._own_counts = evidence, Staleness(library), own_counts
        self._cited_by: dict[str, list[tuple[Evidence, Citation]]] = {}
        self._keys: dict[str, str] = {}  # by claim
        self._found = out.Findings()
        self._statements = 0  # besides cells, and with those that are past the limit

    def check(self, draft: Draft) -> CheckedDraft:
        found = self._found
        if answer := self._accept_all(draft.answer):
            found.sections.append(out.Part("answer", claims=answer))
            found.claims = list(map(self._with_excerpt, found.claims))
        for table in draft.tables:
            self._table(table)
        for section in draft.sections:
            self._section(section)
        for conflict in draft.conflicts:
            self._conflict(conflict)
        cited = [label for labels_of_claim in found.quoted.values() for label in labels_of_claim]
        citations = [citation for claim in found.claims for citation in claim.citations]
        found.calculations = calculations_behind(cited, citations, self._evidence, self._staleness)
        found.gaps = [gap for text in draft.gaps if (gap := without_references(text))]
        if self._statements > self._limit:
            words = labels(language_of(self._question))["steps"]
            found.gaps.append(words["claims_shown"].format(self._limit, self._statements))
        if answer and [claim.verdict for claim in found.claims[: len(answer)]] == ["supported"] * len(draft.answer):
            found.yes_no = draft.yes_no
        found.title = without_references(draft.title) if found.claims else ""
        if not found.claims and not found.conflicts:
            self._nearest(draft.nearest)
        return CheckedDraft(found, self._cited_by)

    def _conflict(self, conflict: Conflict) -> None:
        positions = []
        for position in conflict.positions:
            value = without_references(position.value)
            verdict, _ = self._verdict(Claim(value, position.citations))
            if verdict.supported:
                positions.append(out.CheckedPosition(value, list(verdict.citations)))
            else:
                self._reject(f"{conflict.topic}: {value}".lstrip(": "), verdict.reason, _failed_check(verdict))
        if len(positions) > 1:
            self._found.conflicts.append(out.CheckedConflict(without_references(conflict.topic), positions))

    def _with_excerpt(self, claim: out.CheckedClaim) -> out.CheckedClaim:
        (passage, _), key = self._cited_by[claim.id][0], self._keys[claim.id]
        if not key or not (excerpt := excerpt_of(passage, key, self._library, _USUAL_ANSWER_CHARS)):
            return claim
        self._found.excerpts[claim.id] = excerpt
        return replace(claim, excerpt=excerpt.text)

    def _nearest(self, quotes: Iterable[Quote]) -> None:
        nearest = self._found.nearest
        for quote in quotes:
            passage = self._staleness.current(self._evidence, quote.evidence, quote.quote)
            if (
                len(nearest) == NEAREST
                or not isinstance(passage, Evidence)
                or not (cited := cite(passage, quote.quote))
            ):
                continue
            if (cited := replace(cited, quote=cited.quote[:NEAREST_CHARS])) not in nearest:
                nearest.append(cited)
                if quote.key and (excerpt := excerpt_of(passage, quote.key, self._library, NEAREST_CHARS)):
                    self._found.excerpts[f"N{len(nearest)}"] = excerpt

    def _verdict(self, claim: Claim) -> tuple[Verdict, list[Evidence]]:
        """Returns the verdict and, unless it is a rejection, the evidence of each citation."""
        evidence = dict(self._evidence)
        for quote in claim.citations:
            current = self._staleness.current(self._evidence, quote.evidence, quote.quote)
            if isinstance(current, str):
                return Verdict("rejected", current), []
            if current:
                evidence[quote.evidence] = current
        verdict = check_quoted(claim, evidence, self._question, self._own_counts)
        if verdict.verdict == "rejected":
            return verdict, []
        cited = [evidence[quote.evidence] for quote in claim.citations]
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

    def _accept(self, claim: Claim, cell: _Place | None = None) -> str | None:
        text = without_references(claim.text, self._notes_behind(claim))
        if not text:
            return None
        if not cell and self._statements >= self._limit:
            self._statements += 1
            return None
        verdict, evidence = self._verdict(replace(claim, text=text))
        if verdict.verdict == "rejected":
            place = f"In the row {cell.subject}: " if cell and cell.subject else ""
            self._reject(text, place + verdict.reason, _failed_check(verdict))
            return None
        if cell and (other := self._other_subject(cell.subject, cell.subjects, evidence)):
            self._reject(text, f"its evidence is about {other}, not {cell.subject}", "placement")
            return None
        self._statements += not cell
        label = f"C{len(self._found.claims) + 1}"
        self._keys[label] = claim.citations[0].key
        self._cited_by[label] = list(zip(evidence, verdict.citations, strict=True))
        quoted_alone = not cell and evidence[0].kind == "document"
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
                lines=_rows(verdict.citations, evidence) if cell else [],
            )
        )
        self._found.quoted[label] = [item.id for item in evidence]
        return label

    def _notes_behind(self, claim: Claim) -> set[str]:
        """Returns the numbers of the notes in the documents that a claim with brackets cites."""
        cited = [self._evidence.get(quote.evidence) for quote in claim.citations] if "[" in claim.text else []
        sources = {item.source for item in cited if item and item.kind == "document"}
        documents = filter(None, map(self._library.store.document, sources))
        return {number for document in documents for number in note_numbers(document)}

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

    def _section(self, section: Section) -> None:
        if claims := self._accept_all(each for each in section.claims if not self._is_in_an_excerpt(each)):
            self._found.sections.append(out.Part("list", without_references(section.heading), claims))

    def _is_in_an_excerpt(self, claim: Claim) -> bool:
        """Whether the reader already sees this statement beside an answer from the same passage."""
        return any(
            one_line(quote.quote) in one_line(answer.excerpt) and quote.evidence in self._found.quoted[answer.id]
            for answer in self._found.claims
            for quote in claim.citations[:1]
        )

    def _table(self, table: Table) -> None:
        subjects = [row.subject for row in table.rows]
        cells = [self._cells(row, subjects) for row in table.rows]
        rows = [out.CheckedRow(without_references(subject), row) for subject, row in zip(subjects, cells, strict=True)]
        if claims := [cell.claim for row in cells for cell in row if cell.claim]:
            columns = [without_references(column) for column in table.columns]
            self._found.sections.append(out.Part("table", without_references(table.heading), claims, columns, rows))

    def _cells(self, row: Row, subjects: list[str]) -> list[out.Cell]:
        unreadable = any(mentions(unread.source, row.subject) for unread in self._library.unread(None))
        cells = []
        for claim in row.cells:
            if claim is None or not claim.text.strip():
                cells.append(out.Cell(missing="unreadable" if unreadable else "not_found"))
            else:
                label = self._accept(claim, _Place(row.subject, subjects))
                cells.append(out.Cell(label) if label else out.Cell(missing="rejected"))
        return cells


def _rows(citations: Sequence[Citation], evidence: Sequence[Evidence]) -> list[str]:
    """Each quoted row in words, if there are several and nothing else is quoted."""
    rows = [
        next((each.core for each in statements_of(item) if item.is_table and each.quote == cited.quote), "")
        for cited, item in zip(citations, evidence, strict=True)
    ]
    return rows if len(rows) > 1 and all(rows) else []


def _failed_check(verdict: Verdict) -> out.Check:
    return "support" if verdict.verdict == "doubtful" else "figures" if "figures" in verdict.checks else "quote"
