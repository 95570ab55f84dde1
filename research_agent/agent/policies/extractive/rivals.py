"""Documents that answer a "when" or "how many" question with different figures, however each words it."""

from __future__ import annotations

import re

from research_agent.agent.policies.extractive.ranking import Ranked, Topic
from research_agent.answers.draft import Conflict, Position
from research_agent.answers.statements import Statement
from research_agent.compare import values
from research_agent.compare.cases import Cases
from research_agent.language.figures import Figure

_WHEN = re.compile(r"^when\b|\b(?:what|which) (?:year|date)\b|언제", re.IGNORECASE)
_HOW_MANY = re.compile(r"\bhow (?:many|much|long|old|far)\b|얼마|며칠|몇", re.IGNORECASE)
_RELEVANCE, _BEHIND, _COVERAGE = 4.0, 4.5, 0.7


def rival_answers(topic: Topic, ranked: list[Ranked], cases: Cases) -> list[Conflict]:
    wants_a_date = bool(_WHEN.search(topic.question))
    # A question of one word, such as "How much is the fee?", fits too many different things.
    if not (wants_a_date or _HOW_MANY.search(topic.question)) or sum(word.weight > 1 for word in topic.words) < 2:
        return []
    sure = [each for each in ranked if each.relevance > _RELEVANCE and each.coverage > _COVERAGE]
    answers: dict[Statement, Figure] = {}
    for each in sure:
        statement = each.statement
        figures = [f for f in topic.new_figures(statement) if (values.kind(f) == "date") == wants_a_date]
        is_an_answer = len(figures) == 1 and sure[0].score - each.score < _BEHIND
        if is_an_answer and all(_is_a_rival(statement, figures[0], *known, cases) for known in answers.items()):
            answers[statement] = figures[0]
    positions = [Position(figure.text, statement.claim().citations) for statement, figure in answers.items()]
    return [Conflict("", positions)] if len(positions) > 1 else []


def _is_a_rival(one: Statement, figure: Figure, other: Statement, known: Figure, cases: Cases) -> bool:
    return (
        one.evidence.digest != other.evidence.digest
        and (values.kind(figure) == values.kind(known) or not (figure.unit or known.unit))
        and figure in values.unmatched(one, other)
        and not cases.differ(one, other)
    )
