""" "Compare A, B and C on price, term and exit": one search for each cell, within its subject's own documents."""

from __future__ import annotations

import re
from dataclasses import dataclass

from research_agent.agent.policies.extractive.briefing import Briefing
from research_agent.agent.policies.extractive.parts import items
from research_agent.agent.policies.extractive.procedure import Ask, Results, ask
from research_agent.agent.policies.extractive.ranking import Ranked, Ranker, Topic
from research_agent.agent.policies.extractive.selection import Selection
from research_agent.answers.draft import Draft, Row, Table
from research_agent.answers.statements import MAX_CHARS, Statement, statements_of
from research_agent.language.names import mentions
from research_agent.language.text import language_of
from research_agent.language.tokens import terms
from research_agent.templating import labels
from research_agent.types import Claim, Quote

_FORMS = [
    r"(?:please )?(?:compare|how do) (?P<subjects>.+?)(?: compare| differ)?"
    r"(?::| on| by| for| across| regarding| in terms of| with respect to) (?P<criteria>.+)",
    r"(?:please )?compare (?:the )?(?P<criteria>.+?) (?:of|for|across|between|at) (?P<subjects>.+)",
    r"(?P<subjects>.+ (?:vs\.?|versus) .+?)(?::| on| by| for) (?P<criteria>.+)",
    r"(?P<subjects>.+?)(?:의|[을를]|별) (?P<criteria>.+?)(?:[을를]| ?기준으로| ?측면에서| ?면에서|[으]?로)?"
    r" ?비교(?: ?[해하].{0,8})?",
    r"(?:please )?compare (?P<subjects>.+)",
    r"(?P<subjects>.+?)[을를]? ?비교(?: ?[해하].{0,8})?",
]
_MAX_CELLS = 48
_IS_SURE = 3.0
_A_PRICE = re.compile(r"pric|cost|fee|가격|요금|비용|단가", re.IGNORECASE)
_A_RATE = re.compile(
    r"\bper\b|/ ?(?:mo|y|user|seat)|\b(?:a month|monthly|annual)|[인명개석]당|(?:^| )[월연] ", re.IGNORECASE
)


@dataclass(frozen=True)
class _Subject:
    name: str
    sources: list[str] | None  # None for one that is only named in the text


class Comparison:
    def __init__(self, subjects: list[str], criteria: list[str], ranker: Ranker) -> None:
        self._ranker, self._criteria = ranker, criteria
        room = max(1, _MAX_CELLS // len(criteria))
        self._subjects, self._beyond = [self._subject(name) for name in subjects[:room]], subjects[room:]
        self._words = labels(language_of(ranker.context.question))["steps"]
        self.plan = [self._words["search"].format(f"{s.name}: {', '.join(criteria)}") for s in self._subjects] + [
            self._words["rank"]
        ]

    def calls(self, found: Results) -> list[Ask]:
        return [self._search(subject, criterion) for subject in self._subjects for criterion in self._criteria]

    def draft(self, found: Results) -> Draft:
        selection = Selection(self._ranker, found.evidence)
        rows = [
            Row(s.name, [self._cell(s, criterion, found, selection) for criterion in self._criteria])
            for s in self._subjects
        ]
        gaps = [
            f"{row.subject}: {c}" for row in rows for c, cell in zip(self._criteria, row.cells, strict=True) if not cell
        ]
        gaps += map(self._words["too_many"].format, self._beyond)
        return Draft([], tables=[Table(self._words["comparison"], self._criteria, rows)], gaps=gaps)

    def _subject(self, name: str) -> _Subject:
        files = self._ranker.files
        filed = [file.source for file in files if mentions(file.source, name)]
        return _Subject(name, filed or [file.source for file in files if mentions(file.title, name)] or None)

    def _search(self, subject: _Subject, criterion: str) -> Ask:
        query = criterion if subject.sources else f"{subject.name} {criterion}"
        return ask("search_documents", query=query, top_k=6, sources=subject.sources)

    def _cell(self, subject: _Subject, criterion: str, found: Results, selection: Selection) -> Claim | None:
        passages = [
            p
            for p in found.documents(self._search(subject, criterion))
            if not subject.sources or p.source in subject.sources
        ]
        topic = self._ranker.topic(criterion)
        ranked = [each for each in self._ranker.rank(topic, passages, 12) if self._is_about(each.statement, subject)]

        candidates = [each for each in ranked if _says(topic, each.statement) > 0.6 or each.relevance > _IS_SURE]
        candidates = [each for each in candidates if selection.in_force(each.statement)] or candidates
        if not candidates:
            return None
        best = selection.prevailing(max(candidates, key=lambda each: _merit(topic, each)).statement)[0]
        if subject.sources and best.evidence.is_table and _A_PRICE.search(criterion):
            return _price_list(best)
        return best.claim()

    def _is_about(self, statement: Statement, subject: _Subject) -> bool:
        """A cell is never filled from another subject, even where one passage speaks of several."""
        if subject.sources:
            return True
        evidence = statement.evidence
        rivals = [other.name for other in self._subjects if other != subject]
        paragraph = next((line for line in evidence.body.split("\n") if statement.core in line), "")
        for text in (statement.text, paragraph, evidence.heading.rpartition(" > ")[2], evidence.context):
            if mentions(text, subject.name):
                return text == statement.text or not any(mentions(text, rival) for rival in rivals)
            if any(mentions(text, rival) for rival in rivals):
                return False
        return False


def _says(topic: Topic, statement: Statement) -> float:
    """How much of the criterion the statement or its heading names. A file called "pricing" is not enough."""
    return topic.coverage(frozenset(terms(f"{statement.evidence.heading} {statement.text}")))


def _merit(topic: Topic, each: Ranked) -> float:
    statement, evidence = each.statement, each.statement.evidence
    # An agreement's headings name its clauses, and the first thing that a clause or a price list states is its point.
    heading = topic.coverage(frozenset(terms(evidence.heading.rpartition(" > ")[2])))
    opens = evidence.body.find(statement.quote) < 10
    merit = each.relevance / 2 + 3 * _says(topic, statement) + 3 * heading + 2 * bool(statement.figures) + 2 * opens
    if _A_PRICE.search(topic.question):
        is_money = any(figure.unit.isupper() or (evidence.is_table and not figure.unit) for figure in statement.figures)
        merit += is_money * (9 if _A_RATE.search(statement.text) else 4)
    return merit


def _price_list(best: Statement) -> Claim:
    """Every rate in the row's table: one plan alone could set a party's cheapest against another's dearest."""
    rows = [row for row in statements_of(best.evidence) if row == best or _A_RATE.search(row.core)]
    caption = best.text.removeprefix(best.core)
    while len(rows) > 1 and sum(len(row.core) + 3 for row in rows) + len(caption) > MAX_CHARS:
        rows.remove(next(row for row in reversed(rows) if row != best))
    return Claim(" • ".join(row.core for row in rows) + caption, [Quote(best.evidence.id, row.quote) for row in rows])


def recognise(question: str, ranker: Ranker) -> Comparison | Briefing | None:
    for form in _FORMS:
        if match := re.fullmatch(form, question.strip(" .?!"), re.IGNORECASE):
            listed = re.sub(r" (?:with|to|against) ", " and ", match["subjects"])
            subjects = [re.sub(r"(?i)^the ", "", name) for name in items(listed)]
            if len(subjects) < 2:
                subjects = list(ranker.profiles.parties)
            if len(subjects) > 1 and all(len(name.split()) <= 5 for name in subjects):
                asked = items(match.groupdict().get("criteria") or "")
                criteria = [re.sub(r"(?i)^(?:the|their) ", "", criterion) for criterion in asked]
                # With nothing to compare them on, each subject's main facts are set out in turn.
                return Comparison(subjects, criteria, ranker) if criteria else Briefing("", subjects, ranker)
    return None
