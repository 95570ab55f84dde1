"""Documents that answer a "when" or "how many" question with different figures, however each words it."""

from __future__ import annotations

from collections.abc import Sequence

from research_agent.answers.draft import Conflict, Position
from research_agent.answers.statements import Statement
from research_agent.compare import values
from research_agent.compare.cases import Cases
from research_agent.language import questions
from research_agent.language.figures import Figure, find_figures
from research_agent.language.synonyms import share_said
from research_agent.language.tokens import query_terms

_MOST_WORDS = 0.65


def rival_answers(question: str, chosen: Sequence[Statement], cases: Cases) -> list[Conflict]:
    wants_a_date, given = bool(questions.WHEN.search(question)), find_figures(question)
    # A question of one word, such as "How much is the fee?", fits too many different things.
    if (
        not (wants_a_date or questions.HOW_MANY.search(question))
        or len(query_terms(questions.HOW_MANY.sub("", question))) < 2
    ):
        return []
    answers: dict[Statement, Figure] = {}
    for each in chosen:
        figures = [
            f for f in each.figures if (values.kind(f) == "date") == wants_a_date and not any(map(f.same_as, given))
        ]
        is_an_answer = len(figures) == 1 and share_said(question, f"{each.setting} {each.text}") > _MOST_WORDS
        if is_an_answer and all(_is_a_rival(each, figures[0], *known, cases) for known in answers.items()):
            answers[each] = figures[0]
    positions = [Position(figure.text, statement.claim().citations) for statement, figure in answers.items()]
    return [Conflict("", positions)] if len(positions) > 1 else []


def _is_a_rival(one: Statement, figure: Figure, other: Statement, known: Figure, cases: Cases) -> bool:
    return (
        one.evidence.digest != other.evidence.digest
        and (values.kind(figure) == values.kind(known) or not (figure.unit or known.unit))
        and figure in values.unmatched(one, other)
        and not cases.differ(one, other)
    )
