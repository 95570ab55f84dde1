"""All of a folder's windows, ordered for each question by meaning and shared words.

It stands in for search, which would embed each text twice over, and twice again for a question in the other language.
"""

from collections.abc import Sequence

import numpy as np

from research_agent import encoders
from research_agent.answers.windows import Window, windows_of
from research_agent.language.tokens import query_terms, terms
from research_agent.library.library import Library
from research_agent.types import Evidence

_MEANING = 5  # the weight of a window's cosine, against its share of the question's words


class Pool:
    def __init__(self, library: Library, questions: Sequence[str], size: int) -> None:
        self._library, profiles = library, library.profiles
        passages = [each for file in library.files() for each in library.store.passages_of(file.source)]
        self._windows = [window for each in passages for window in windows_of(Evidence.of(each), profiles, size)]
        self._terms = [set(terms(window.text)) for window in self._windows]
        embedder = encoders.embedder(encoders.EMBEDDERS[True], library.settings)
        vectors = embedder.embed([window.text for window in self._windows], "document")
        self._cosines = dict(zip(questions, embedder.embed(questions, "query") @ vectors.T, strict=True))

    def likeliest(self, question: str, sources: Sequence[str] | None) -> list[Window]:
        weights = self._library.searcher.rarities(query_terms(question))
        shared = np.array([sum(weights[term] for term in weights.keys() & each) for each in self._terms])
        scores = _MEANING * self._cosines[question] + shared / (sum(weights.values()) or 1)
        ordered = (self._windows[at] for at in np.argsort(-scores))
        return [each for each in ordered if not sources or each.evidence.source in sources]
