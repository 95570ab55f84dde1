"""Finds the name, date, amount or period that the judge marks as the whole answer."""

from __future__ import annotations

import re
from collections.abc import Iterator

from research_agent.answers.judge import Judgement
from research_agent.answers.statements import Span
from research_agent.language.names import capitalised_runs, mentions

_LEAST_LOG_ODDS = 0  # of one of a value's tokens. The rest may only frame it, as in "State of"
_WORDS_IN_A_NAME = 6


def short_value(judgement: Judgement, question: str) -> str | None:
    """Returns it in the key statement's own words, or None if the statement has none, or several."""
    key, window = judgement.key, judgement.window
    if key.items:
        return None
    figures = [(each.start, each.end) for each in key.figures if each.unit or each.noun]
    names = [
        (start, end)
        for start, end in _names(key.core)
        # The question's own words and a heading name the subject, and not its value.
        if not mentions(f"{question} {key.evidence.heading}", key.core[start:end])
        and not any(first < end and start < last for first, last in figures)
    ]
    offset = window.spans[window.statements.index(key)][0]

    def is_the_value(start: int, end: int) -> bool:
        tokens = judgement.tokens_in((offset + start, offset + end))
        return any(each.value_log_odds >= _LEAST_LOG_ODDS for each in tokens)

    values = {key.core[start:end] for start, end in figures + names if is_the_value(start, end)}
    return values.pop() if len(values) == 1 else None


def _names(sentence: str) -> Iterator[Span]:
    """Yields each name's place. Names that a small word joins are one, as in "Bank of England"."""
    if runs := sorted(capitalised_runs(sentence), key=len, reverse=True):
        run = rf"\b(?:{'|'.join(map(re.escape, runs))})\b"
        for name in re.finditer(rf"{run}(?: (?:of|and) {run})*", sentence):
            if len(name[0].split()) <= _WORDS_IN_A_NAME:
                yield name.span()
