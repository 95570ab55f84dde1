"""Sets each accepted claim against the other documents, whether or not the policy did."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from research_agent.answers.statements import Statement, statements_of
from research_agent.compare import values
from research_agent.compare.candidates import nearby
from research_agent.compare.precedence import leader
from research_agent.compare.sides import Comparer, Side
from research_agent.language import questions
from research_agent.language.figures import find_figures
from research_agent.language.names import mentions
from research_agent.language.text import language_of, one_line, overlap, shorten
from research_agent.library.library import Library
from research_agent.library.profiles import Profiles
from research_agent.report.model import CheckedConflict, CheckedPosition, Findings, Rejected
from research_agent.settings import Settings
from research_agent.templating import labels
from research_agent.types import Citation, Evidence
from research_agent.verify.draft import CheckedDraft
from research_agent.verify.quotes import cite

_MOST_CITED = 4  # further documents that agree
_LONGEST_TOPIC = 120


@dataclass(frozen=True)
class Inquiry:
    question: str
    sources: Sequence[str] | None
    evidence: Sequence[Evidence]


def add_comparison(checked: CheckedDraft, library: Library, settings: Settings, inquiry: Inquiry) -> Findings:
    """The findings, with the documents that agree with each claim and the conflicts that touch what was asked."""
    finder, findings = ConflictFinder(library, settings, inquiry), checked.findings
    words = labels(language_of(inquiry.question))["steps"]
    beside = (words["possible"], words["newer"])
    unasked = {label for part in findings.sections if part.heading in beside for label in part.claims}
    claims, rejected = [], list(findings.rejected)
    for claim in findings.claims:
        if claim.id not in unasked:
            citations, sources = finder.backing(claim.text, checked.cited[claim.id])
            # Another source can confirm a quote, but not wording that the quote itself does not bear out.
            if claim.verdict == "supported":
                claim = replace(claim, citations=citations, independent_sources=sources)
        claims.append(claim)
    for conflict in findings.conflicts:
        if finder.is_of_different_parties(conflict.positions):
            said = " / ".join(position.value for position in conflict.positions)
            rejected.append(Rejected(f"{conflict.topic}: {said}", "they are about different parties", "unrelated"))
        else:
            finder.add(conflict.topic, conflict.positions, named=True)
    gaps = [*findings.gaps, *(words["editions_left_out"].format(*each) for each in finder.left_out.items())]
    return replace(findings, claims=claims, conflicts=finder.conflicts(), rejected=rejected, gaps=gaps)


def topic_of(sides: Sequence[Side], profiles: Profiles) -> str:
    """Names what the sides dispute: a section's heading in a document in force, or else the sentence itself."""
    stated = [(each, side.value, profiles.of(each.evidence.source)) for side in sides for each in side.statements]
    stated.sort(key=lambda each: each[2].precedence, reverse=True)
    statement, value, weightiest = stated[0]
    sections = (
        heading
        for each, _, profile in stated
        if profile.in_force or not weightiest.in_force
        for heading in each.evidence.headings[-1:]
        if heading not in (profile.title, each.evidence.title)
    )
    matter = next(sections, "") or _without_its_value(statement, value)
    return f"{weightiest.subject}: {matter}" if weightiest.is_party else matter


def _without_its_value(statement: Statement, value: str) -> str:
    said = statement.core
    if figure := next((each for each in values.figures(statement) if each.text == value), None):
        said = f"{said[: figure.start]}…{said[figure.end :]}"
    return f"“{shorten(one_line(said), _LONGEST_TOPIC)}”"


class ConflictFinder:
    def __init__(self, library: Library, settings: Settings, inquiry: Inquiry) -> None:
        self._library, self._profiles, self._inquiry = library, library.profiles, inquiry
        self._comparer = Comparer(library, settings, inquiry.evidence)
        self._conflicts: list[tuple[str, list[CheckedPosition]]] = []
        self.left_out: dict[str, int] = {}  # editions, by the document that was cited
        self.passages: dict[Citation, Evidence] = {}  # of each position's citations
        self._known_sides: dict[Statement, list[Side]] = {}

    def backing(self, claim: str, cited: Sequence[tuple[Evidence, Citation]]) -> tuple[list[Citation], int]:
        """The claim's citations and those of documents that agree, and how many independent sources state it."""
        citations = [citation for _, citation in cited]
        counts = []
        for anchor in (statement for evidence, citation in cited for statement in _quoted(evidence, citation)):
            own = self._sides(anchor)[0]
            # An edition that repeats a sentence is no second witness.
            editions = (
                self._profiles.of(each.evidence.source).edition_of or each.evidence.source for each in own.statements
            )
            counts.append(len(set(editions)))
            known = {citation.source for citation in citations}
            citations += _citations([each for each in own.statements if each.evidence.source not in known])[
                :_MOST_CITED
            ]
            if _states_its_value(claim, anchor):
                self.examine(anchor)
        # Documents that each give a different part of the claim do not confirm each other.
        return list(dict.fromkeys(citations)), min(counts, default=1)

    def examine(self, statement: Statement) -> None:
        """Adds a conflict if another document gives another value for what this statement says."""
        sides = self._sides(statement)
        if len(sides) == 1:
            return
        for each in (each for side in sides for each in side.statements):
            self.passages |= dict.fromkeys(_citations([each]), each.evidence)
        positions = [CheckedPosition(side.value, _citations(side.statements)) for side in sides]
        self.add(topic_of(sides, self._profiles), positions)

    def _sides(self, anchor: Statement) -> list[Side]:
        if anchor not in self._known_sides:
            near = nearby(anchor, self._library, self._inquiry.sources)
            if near.editions_left_out:
                self.left_out[self._profiles.label(anchor.evidence.source)] = near.editions_left_out
            self._known_sides[anchor] = self._comparer.sides(anchor, map(Evidence.of, near.passages))
        return self._known_sides[anchor]

    def is_of_different_parties(self, positions: Sequence[CheckedPosition]) -> bool:
        first = [position.citations[0] for position in positions]
        return all(
            any(self._profiles.differ(a.source or "", b.source or "", b.quote) for a, b in (pair, pair[::-1]))
            for pair in combinations(first, 2)
        )

    def add(self, topic: str, positions: list[CheckedPosition], *, named: bool = False) -> None:
        """Adds a conflict, or the positions that a known one lacks. A policy's own name for it is the better one."""
        if self._is_what_was_asked(positions):
            return
        for index, (_, known) in enumerate(self._conflicts):
            if any(_same_position(ours, theirs) for ours in positions for theirs in known):
                known += [ours for ours in positions if not any(_same_position(ours, theirs) for theirs in known)]
                if named and topic:
                    self._conflicts[index] = topic, known
                return
        self._conflicts.append((topic, positions))

    def _is_what_was_asked(self, positions: Sequence[CheckedPosition]) -> bool:
        """Whoever asks how two documents or editions differ expects them to."""
        question = self._inquiry.question
        if not questions.COMPARES.search(question):
            return False
        sources = [{each.source or "" for each in position.citations} for position in positions]
        named = [any(mentions(question, source.rpartition("/")[2]) for source in side) for side in sources]
        editions = {self._profiles.of(source).edition_of or source for side in sources for source in side}
        return sum(named) > 1 or (len(editions) == 1 and bool(questions.CHANGES.search(question)))

    def conflicts(self) -> list[CheckedConflict]:
        return [self._resolved(topic, positions) for topic, positions in self._conflicts]

    def _resolved(self, topic: str, positions: list[CheckedPosition]) -> CheckedConflict:
        def weight(citation: Citation) -> tuple[object, ...]:
            return self._profiles.of(citation.source or "").precedence

        # Each position stands on its weightiest document, whose quote comes first.
        positions = [replace(each, citations=sorted(each.citations, key=weight, reverse=True)) for each in positions]
        positions.sort(key=lambda each: weight(each.citations[0]), reverse=True)
        sources = [position.citations[0].source or "" for position in positions]
        leading, reason = leader(sources, self._profiles)
        positions = [
            replace(position, status=each.status, effective=each.effective, dated=each.dated, leads=at == leading)
            for at, (each, position) in enumerate(zip(map(self._profiles.of, sources), positions, strict=True))
        ]
        return CheckedConflict(topic, sorted(positions, key=lambda position: not position.leads), reason)


def _quoted(evidence: Evidence, citation: Citation) -> list[Statement]:
    if evidence.kind not in ("document", "web"):
        return []
    return [s for s in statements_of(evidence) if overlap(s.quote if evidence.is_table else s.core, citation.quote)]


def _states_its_value(claim: str, statement: Statement) -> bool:
    """A claim may quote a sentence for something other than its disputed figure."""
    stated = values.figures(statement)
    return not stated or any(ours.same_as(theirs) for ours in find_figures(claim) for theirs in stated)


def _citations(statements: Sequence[Statement]) -> list[Citation]:
    return [citation for statement in statements if (citation := cite(statement.evidence, statement.quote))]


def _same_position(one: CheckedPosition, other: CheckedPosition) -> bool:
    return any(
        ours.source == theirs.source and overlap(ours.quote, theirs.quote)
        for ours in one.citations
        for theirs in other.citations
    )
