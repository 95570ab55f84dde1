"""Which of the ranked statements belong in an answer, and how much of their surroundings."""

from __future__ import annotations

from research_agent.agent.policies.extractive.ranking import Ranked, Topic
from research_agent.answers.statements import Statement, statements_of
from research_agent.language.names import periods
from research_agent.language.tokens import terms

SURE = 2.0

# How far behind the best a score may be.
_AS_GOOD, _CLOSE, _IN_ITS_PASSAGE = 2.0, 5.0, 8.0
_LONG_QUESTION, _ENOUGH_IN_A_PASSAGE = 9, 3.0
_WORTH_A_SENTENCE = 0.1  # of the question's words


def worth_reporting(topic: Topic, ranked: list[Ranked]) -> list[Statement]:
    """The best statement, if it is evidence at all, then those that come near it."""
    best = next((each for each in ranked if each.confidence > 0), None)
    if best is None:
        # No one sentence holds much of a long question, so there the passage's words count in its place.
        is_long = len(topic.words) >= _LONG_QUESTION
        fitting = [each for each in ranked if is_long and topic.fit(each.statement) > -10]
        return [each.statement for each in fitting if each.relevance + 10 * each.nearby > _ENOUGH_IN_A_PASSAGE][:2]
    near = [
        each
        for each in ranked
        if each is best or (_is_near(each, best, topic) and not _is_another_row(each, best, topic))
    ]
    first = _first_of_equals(near, best, topic)
    return [
        _completed(topic, each.statement, ranked) for each in (first, *(each for each in near if each is not first))
    ]


def _is_near(each: Ranked, best: Ranked, topic: Topic) -> bool:
    statement, behind = each.statement, best.score - each.score
    if behind < _AS_GOOD and each.confidence > 0:
        return True
    if statement.is_record:
        return each.coverage >= best.coverage and behind < _CLOSE
    if best.statement.label and best.coverage > 0.8:
        return False  # a row that answers in full needs no prose around it
    # Where the best leaves part of the question open, its own passage is the likeliest place for the rest.
    if statement.evidence == best.statement.evidence and best.coverage < 0.9:
        return behind < _IN_ITS_PASSAGE
    return each.confidence > SURE and behind < _CLOSE and not topic.lacks_its_figure(statement)


def _is_another_row(each: Ranked, best: Ranked, topic: Topic) -> bool:
    """The question names the best row's label or year, and this row lacks it."""
    label = set(terms(best.statement.label)) & set(terms(topic.question))
    years = periods(best.statement.text) & periods(topic.question)
    row = each.statement
    return bool(row.label) and (
        not label <= set(terms(row.label)) or bool(years and years.isdisjoint(periods(row.text)))
    )


def _first_of_equals(near: list[Ranked], best: Ranked, topic: Topic) -> Ranked:
    """A rule comes before its special cases, so of equals in one passage the earliest leads."""
    passage = best.statement.evidence
    equals = [
        each
        for each in near
        if each.statement.evidence == passage
        and best.score - each.score < _AS_GOOD
        and each.coverage >= best.coverage
        and topic.fit(each.statement) >= topic.fit(best.statement)
    ]
    return best if passage.is_table else min(equals, key=lambda each: passage.text.find(each.statement.core))


def _completed(topic: Topic, statement: Statement, ranked: list[Ranked]) -> Statement:
    """With the neighbouring sentence that supplies most of what this one lacks, if any does."""
    if statement.is_record:
        return statement
    confidence = {each.statement: each.confidence for each in ranked}
    covered = topic.coverage(topic.held_by(statement))
    gains = {statement: _WORTH_A_SENTENCE}
    for other in statements_of(statement.evidence):
        if other != statement and (both := statement.joined(other)):
            gains[both] = topic.coverage(topic.held_by(both)) - covered
            gains[both] += 0.2 * (topic.lacks_its_figure(statement) and not topic.lacks_its_figure(other))
            gains[both] += 0.2 * (covered < 1 and confidence.get(other, 0) > 2 * SURE)
    return max(gains, key=lambda each: gains[each])
