"""Asks the trained judge whether each window answers a question, and with which words. See docs/judge.md."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from research_agent import encoders
from research_agent.answers.statements import Span, Statement, statements_of
from research_agent.answers.windows import Window
from research_agent.encoders.adapters import ENGLISH_JUDGE, MULTILINGUAL_JUDGE
from research_agent.language.text import needs_multilingual_model
from research_agent.settings import Settings

_MOST_OF_A_LIST = 0.6  # an item with this much of its list's share answers alone


class Token(NamedTuple):
    span: Span  # in the window's text
    share: float  # of the answer, if there is one
    value_log_odds: float  # that it is part of a name, date, amount or period which is the whole answer


@dataclass(frozen=True)
class Judgement:
    window: Window
    log_odds: float  # that the window answers
    tokens: list[Token]

    def tokens_in(self, span: Span) -> list[Token]:
        return [each for each in self.tokens if each.span[0] < span[1] and span[0] < each.span[1]]

    @cached_property
    def shares(self) -> dict[Statement, float]:
        """Each statement's share of the answer."""
        placed = zip(self.window.statements, self.window.spans, strict=True)
        return {statement: sum(each.share for each in self.tokens_in(span)) for statement, span in placed}

    @property
    def key(self) -> Statement:
        """The statement that answers best. Where the answer is spread over a list, that is the whole list."""
        best = max(self.shares, key=self.shares.__getitem__)
        in_its_list = sum(share for each, share in self.shares.items() if each.lead_in == best.lead_in)
        whole = next((each for each in statements_of(best.evidence) if each.items and each.core == best.lead_in), None)
        return whole if whole and self.shares[best] < in_its_list * _MOST_OF_A_LIST else best


def judge_for(question: str, text: str) -> str:
    """Returns the name of the judge that can read both."""
    return MULTILINGUAL_JUDGE if needs_multilingual_model(question, text) else ENGLISH_JUDGE


def judged(judge: str, question: str, windows: Sequence[Window], settings: Settings) -> list[Judgement]:
    """Returns the judge's opinion of each window. Raises `MissingModelError` if the judge cannot be had."""
    read = encoders.judge(judge, settings).tokens([(window.text, question) for window in windows])
    return [_judgement(window, tokens) for window, tokens in zip(windows, read, strict=True)]


def _judgement(window: Window, tokens: encoders.Tokens) -> Judgement:
    places = {at: place for at, place in enumerate(tokens.places) if place}
    where, value = tokens.scores[list(places)].T
    weights = np.exp(where - where.max())
    shares = (weights / weights.sum()).tolist()
    return Judgement(window, float(tokens.scores[0, 0]), list(map(Token, places.values(), shares, value.tolist())))
