"""How much of one text's wording another shares. Unlike keywords, these terms keep their order and read figures."""

from __future__ import annotations

import re
from functools import lru_cache

from research_agent.language import english, korean
from research_agent.language.figures import find_figures
from research_agent.language.text import has_hangul
from research_agent.language.tokens import stem

_WORD = re.compile(r"[가-힣]+|[^\W\d_가-힣]+[0-9]*")
_FILLER = english.FILLER | korean.FILLER


@lru_cache(maxsize=4096)
def content_terms(text: str) -> tuple[str, ...]:
    """English stems, pairs of Korean syllables and figures' values, in order."""
    found: list[str] = []
    position = 0
    for figure in find_figures(text):
        found += [*_word_terms(text[position : figure.start]), f"#{abs(figure.value).normalize():f}"]
        position = figure.end
    return (*found, *_word_terms(text[position:]))


def _word_terms(text: str) -> list[str]:
    found: list[str] = []
    for word in _WORD.findall(text.casefold()):
        if word in _FILLER:
            continue
        if has_hangul(word):
            root = korean.stem(word)
            found += [root[at : at + 2] for at in range(max(1, len(root) - 1))]
        else:
            found.append(stem(word))
    return found


def content_words(text: str) -> set[str]:
    return {term for term in content_terms(text) if not term.startswith("#")}


def coverage(claim: str, source: str) -> float:
    """The share of the claim's terms that the source has too."""
    wanted = set(content_terms(claim))
    return len(wanted.intersection(content_terms(source))) / len(wanted) if wanted else 1.0
