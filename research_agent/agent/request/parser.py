"""Chooses a request's kind with a linear classifier, and marks its subjects and topics with a linear-chain tagger.

`python -m training.requests` fits both, and writes the tagger's weights to `tagger.json`.
"""

from __future__ import annotations

import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple, cast

from research_agent.agent.request import features
from research_agent.agent.request.features import Token
from research_agent.encoders.classifier import Weights, classifier, name_for, summed_weights
from research_agent.errors import MissingModelError
from research_agent.settings import Settings

TASK, TAGGER = "requests", Path(__file__).with_name("tagger.json")

Kind = Literal[
    "question",
    "several",  # questions
    "every",  # item that matches
    "each",  # the same question of each document or party
    "which",  # of them have a property
    "earliest",
    "latest_date",
    "compare",
    "best",
    "digest",
    "timeline",
    "state",  # the latest on a matter
    "part",  # a section or a page
    "changes",
    "conflicts",
    "files",
    "tally",  # over a sheet's rows
    "other",  # the last question, of another subject
    "condition",  # the last question, with a condition
    "refers",  # a new question about the last one's subject
    "more",
    "why",
    "applies",  # which of the last answer's versions
]
FOLLOW_UPS = frozenset({"other", "condition", "refers", "more", "why", "applies"})

Role = Literal["S", "T", "N", "O"]  # a subject, a topic, the noun for a grid's rows, and the older of two editions
# "-" is outside any span, "S" opens a subject, and "s" goes on with it.
TAGS = "-SsTtNnOo"

_ROLES = {
    "T": {
        "several",
        "each",
        "which",
        "earliest",
        "latest_date",
        "compare",
        "digest",
        "timeline",
        "state",
        "part",
        "condition",
    },
    "S": {"compare", "digest", "part", "changes", "other"},
    "N": {"each", "which", "earliest", "latest_date", "compare", "best"},
    "O": {"changes"},
}

# By so much a special kind must beat a plain question. A follow-up is likely enough in a conversation to need no more,
# and a tally is only kept from being answered by one row of a sheet.
_USUAL_MARGIN, _MARGINS = 0.4, dict.fromkeys(FOLLOW_UPS, 0.0) | {"tally": -0.15}
_LONGEST = 80  # tokens; a longer text is a question with its background


class Span(NamedTuple):
    role: Role
    start: int
    end: int


@dataclass(frozen=True)
class Parsed:
    text: str
    kind: Kind = "question"
    spans: tuple[Span, ...] = ()

    def said(self, role: Role) -> list[str]:
        """Returns the words of each span that has this role."""
        own = (self.text[span.start : span.end] for span in self.spans if span.role == role)
        return list(dict.fromkeys(filter(None, (words.strip(" ,()\"'“”‘’`") for words in own))))


def parse(text: str, settings: Settings, *, may_follow_up: bool = False) -> Parsed:
    """Returns the text's kind and spans. It is a plain question unless another kind is clearly likelier."""
    tokens = features.tokens_of(text)
    if not 0 < len(tokens) <= _LONGEST:
        return Parsed(text)
    scores = _scores(text, tokens, settings)
    possible = sorted(scores.keys() - {"question"} - (set() if may_follow_up else FOLLOW_UPS))
    kind = max(possible, key=scores.__getitem__)
    if scores[kind] <= scores["question"] + _MARGINS.get(kind, _USUAL_MARGIN):
        return Parsed(text)
    by_token = [features.of_a_token(tokens, at, kind) for at in range(len(tokens))]
    return Parsed(text, cast(Kind, kind), spans_of(tokens, best_tags(by_token, kind, _tagger())))


def _scores(text: str, tokens: Sequence[Token], settings: Settings) -> dict[str, float]:
    fitted, form = classifier(name_for(TASK, text)), features.of_a_request(tokens)
    try:
        return fitted.scores(form, fitted.vectors([text], settings)[0])
    except MissingModelError:
        return fitted.scores(form)


def best_tags(by_token: Sequence[Sequence[str]], kind: str, weights: Weights) -> str:
    """Returns the likeliest tag for each token, among those that the kind has, by Viterbi's algorithm."""
    tags = [tag for tag in TAGS if tag == "-" or kind in _ROLES[tag.upper()]]
    steps = {tag: [(before, _step_score(before, tag, weights)) for before in tags] for tag in tags}
    best = {tag: (0.0 if tag == "-" else -math.inf, "") for tag in tags}  # the score and path that end in each
    for own in by_token:
        sums = summed_weights(own, weights)
        reached = {tag: max((best[before][0] + step, best[before][1]) for before, step in steps[tag]) for tag in tags}
        best = {tag: (score + sums.get(tag, 0), path + tag) for tag, (score, path) in reached.items()}
    return max(best.values())[1]


def _step_score(before: str, tag: str, weights: Weights) -> float:
    if tag.islower() and before.lower() != tag:
        return -math.inf
    return weights.get(f"follows {before}", {}).get(tag, 0)


def spans_of(tokens: Sequence[Token], tags: str) -> tuple[Span, ...]:
    spans: list[Span] = []
    for token, tag in zip(tokens, tags, strict=True):
        if tag.isupper():
            spans.append(Span(cast(Role, tag), token.start, token.end))
        elif tag.islower():
            spans[-1] = spans[-1]._replace(end=token.end)
    return tuple(spans)


@cache
def _tagger() -> Weights:
    return dict(json.loads(TAGGER.read_bytes()))
