"""Sets each accepted claim against all the evidence gathered, whether or not the policy did."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace

from research_agent.answers.statements import Statement, statements_of
from research_agent.compare.precedence import leader
from research_agent.compare.sides import Comparer
from research_agent.language.figures import find_figures
from research_agent.language.text import overlap
from research_agent.library.library import Library
from research_agent.library.profiles import Profile
from research_agent.report.model import CheckedConflict, CheckedPosition, Findings
from research_agent.types import Citation, Evidence
from research_agent.verify.draft import CheckedDraft
from research_agent.verify.quotes import cite


def add_comparison(checked: CheckedDraft, library: Library, evidence: Iterable[Evidence]) -> Findings:
    """The findings, with the documents that agree with each claim and the conflicts that touch any."""
    finder, findings = _ConflictFinder(library, evidence), checked.findings
    claims = []
    for claim in findings.claims:
        citations, sources = finder.backing(claim.text, checked.cited[claim.id])
        claims.append(replace(claim, citations=citations, independent_sources=sources))
    for conflict in findings.conflicts:
        finder.add(conflict.topic, conflict.positions, named=True)
    return replace(findings, claims=claims, conflicts=finder.conflicts())


class _ConflictFinder:
    def __init__(self, library: Library, evidence: Iterable[Evidence]) -> None:
        self._comparer, self._profiles = Comparer(library, evidence), library.profiles
        self._conflicts: list[tuple[str, list[CheckedPosition]]] = []

    def backing(self, claim: str, cited: Sequence[tuple[Evidence, Citation]]) -> tuple[list[Citation], int]:
        """The claim's citations and those of documents that agree, and how many independent sources state it."""
        citations = [citation for _, citation in cited]
        counts = []
        for anchor in (statement for evidence, citation in cited for statement in _quoted(evidence, citation)):
            sides = self._comparer.sides(anchor)
            counts.append(len(sides[0].statements))
            known = {citation.source for citation in citations}
            citations += _citations([each for each in sides[0].statements if each.evidence.source not in known])
            if len(sides) > 1 and _states_its_value(claim, anchor):
                source, headings = anchor.evidence.source, anchor.evidence.headings
                party = [profile.subject] if (profile := self._profiles.of(source)).is_party else []
                topic = ": ".join([*party, headings[-1]]) if headings else self._profiles.label(source)
                self.add(topic, [CheckedPosition(side.value, _citations(side.statements)) for side in sides])
        # Documents that each give a different part of the claim do not confirm each other.
        return list(dict.fromkeys(citations)), min(counts, default=1)

    def add(self, topic: str, positions: list[CheckedPosition], *, named: bool = False) -> None:
        """Adds a conflict, or the positions that a known one lacks. A policy's own name for it is the better one."""
        for index, (_, known) in enumerate(self._conflicts):
            if any(_same_position(ours, theirs) for ours in positions for theirs in known):
                known += [ours for ours in positions if not any(_same_position(ours, theirs) for theirs in known)]
                if named and topic:
                    self._conflicts[index] = topic, known
                return
        self._conflicts.append((topic, positions))

    def conflicts(self) -> list[CheckedConflict]:
        return [self._resolved(topic, positions) for topic, positions in self._conflicts]

    def _resolved(self, topic: str, positions: list[CheckedPosition]) -> CheckedConflict:
        weighed = sorted(map(self._weighed, positions), key=lambda pair: pair[0].precedence, reverse=True)
        leading, reason = leader([standing for standing, _ in weighed])
        positions = [
            replace(position, status=standing.status, effective=standing.effective, leads=index == leading)
            for index, (standing, position) in enumerate(weighed)
        ]
        return CheckedConflict(topic, sorted(positions, key=lambda position: not position.leads), reason)

    def _weighed(self, position: CheckedPosition) -> tuple[Profile, CheckedPosition]:
        """The standing of a position's weightiest document, whose quote then comes first."""
        standing = self._profiles.of
        citations = sorted(position.citations, key=lambda each: standing(each.source or "").precedence, reverse=True)
        return standing(citations[0].source or ""), replace(position, citations=citations)


def _quoted(evidence: Evidence, citation: Citation) -> list[Statement]:
    if evidence.kind not in ("document", "web"):
        return []
    return [s for s in statements_of(evidence) if overlap(s.quote if evidence.is_table else s.core, citation.quote)]


def _states_its_value(claim: str, statement: Statement) -> bool:
    """A claim may quote a sentence for something other than its disputed figure."""
    return not statement.figures or any(
        ours.same_as(theirs) for ours in find_figures(claim) for theirs in statement.figures
    )


def _citations(statements: Sequence[Statement]) -> list[Citation]:
    return [citation for statement in statements if (citation := cite(statement.evidence, statement.quote))]


def _same_position(one: CheckedPosition, other: CheckedPosition) -> bool:
    return any(
        ours.source == theirs.source and overlap(ours.quote, theirs.quote)
        for ours in one.citations
        for theirs in other.citations
    )
