"""Finds the statements of other documents that may speak of the same thing as a given one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from research_agent.answers.statements import Statement
from research_agent.compare import values
from research_agent.language.text import language_of
from research_agent.library.library import Library
from research_agent.types import Passage

MOST_EDITIONS = 50
_BY_KEYWORDS = 5
_SOME_WORDS, _SAME_WORDS, _CLOSE_MEANING = 0.25, 0.75, 0.6


@dataclass(frozen=True)
class Nearby:
    passages: list[Passage]
    editions_left_out: int = 0


def nearby(statement: Statement, library: Library, sources: Sequence[str] | None) -> Nearby:
    """The passages with most of its words, and the closest one of every edition and amendment of its document."""
    profiles, own, search = library.profiles, statement.evidence.source, library.searcher.by_keywords
    allowed = None if sources is None else {file.source for file in library.files(sources)}
    related = [each for each in profiles.related_to(own) if allowed is None or each in allowed]
    passages = search(statement.core, _BY_KEYWORDS, sources)
    for source in related[:MOST_EDITIONS]:
        # An amendment may have none of the rule's words but its figure.
        passages += search(statement.core, 3 if profiles.of(source).is_amendment else 1, [source])
    return Nearby(list(dict.fromkeys(passages)), max(0, len(related) - MOST_EDITIONS))


def likeness(anchor: Statement, others: Sequence[Statement], library: Library) -> dict[Statement, float]:
    """Those close enough to be worth a judge's time, each with how close it is."""
    alike, reworded = {}, {}
    for other in others:
        overlap = values.overlap(anchor, other)
        is_translated = language_of(anchor.core) != language_of(other.core)
        if overlap >= _SAME_WORDS:
            alike[other] = 1 + overlap
        elif overlap >= _SOME_WORDS or (is_translated and values.share_a_kind(anchor, other)):
            reworded[other] = overlap
    cosines = library.searcher.likeness(values.said(anchor), list(map(values.said, reworded)))
    close = zip(reworded.items(), cosines, strict=True)
    return alike | {other: cosine + overlap for (other, overlap), cosine in close if cosine >= _CLOSE_MEANING}
