"""Orders what search found, cheaply, so that the judge need read only the likeliest of it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from research_agent.answers.statements import Statement, statements_of
from research_agent.answers.windows import Window, row_windows, windows_of
from research_agent.language.tokens import query_terms, terms
from research_agent.library.library import Library
from research_agent.types import Evidence

_MEANING = 8  # the weight of a window's cosine, against search's score and the share of the question's words


def likeliest_windows(
    question: str, passages: Sequence[Evidence], library: Library, *, row_by_row: bool = False
) -> Iterator[Window]:
    """Yields all of the passages' windows, the likeliest to answer first.

    The judge confuses rows that it reads together, so the row with most of the question's words comes alone first.
    """
    windows = [window for passage in passages for window in windows_of(passage, library.profiles)]
    if row_by_row:
        windows = [row for window in windows for row in row_windows(window, library.profiles)]
    texts = [window.text for window in windows]
    signals = zip(windows, library.searcher.likeness(question, texts), _shares(question, texts, library), strict=True)
    scores = {window: window.evidence.score + _MEANING * cosine + share for window, cosine, share in signals}
    for window in sorted(windows, key=lambda window: -scores[window]):
        if len(rows := row_windows(window, library.profiles)) > 1:
            shares = _shares(question, [row.text for row in rows], library)
            if shares.count(max(shares)) == 1:
                yield rows[shares.index(max(shares))]
        yield window


def by_shared_words(question: str, passages: Sequence[Evidence], library: Library) -> list[Statement]:
    """Returns all of the passages' statements, ordered with no model."""
    statements = [each for passage in passages for each in statements_of(passage)]
    shares = _shares(question, [f"{each.setting} {each.text}" for each in statements], library)
    scores = {each: each.evidence.score + share for each, share in zip(statements, shares, strict=True)}
    return sorted(statements, key=lambda each: -scores[each])


def _shares(question: str, texts: Sequence[str], library: Library) -> list[float]:
    """Returns the share of the question's words that each text has, counting rare words for more."""
    weights = library.searcher.rarities(query_terms(question))
    total = sum(weights.values()) or 1
    return [sum(weights[term] for term in weights.keys() & terms(text)) / total for text in texts]
