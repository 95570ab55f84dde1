"""Ranks passages: keywords and meaning first, then the documents that the query names, a reranker and a second hop.

The weights were chosen on public English and Korean question sets; see `docs/benchmarks.md`.
"""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from research_agent import encoders
from research_agent.errors import MissingModelError
from research_agent.language.sentences import without_instructions
from research_agent.language.synonyms import synonyms
from research_agent.language.text import is_cjk, needs_multilingual_model
from research_agent.language.tokens import query_terms, terms
from research_agent.library import second_vectors, vectors
from research_agent.library.chroma import Chroma
from research_agent.library.keywords import KeywordIndex, Mask, Positions, Scores
from research_agent.library.parsing import for_models
from research_agent.library.similarity import Similarity
from research_agent.library.store import Store, load_passages, meta
from research_agent.settings import Settings
from research_agent.types import Passage

_POOL = 100
_SYNONYM = 0.4
_INSTRUCTION = 0.5  # the weight of words that only say how to answer
# The share of a score that comes from vectors: where a passage has all of the query's words, and where none has any.
_MEANING = {"english": (0.3, 0.8), "multilingual": (0.0, 0.7), "former": (0.1, 0.1)}
_MEANING_ACROSS = 0.75  # vectors are all there is across languages
_NAMED_FILE = 0.5
_NAMED_TITLE = 0.2
_RERANKED = 10
_RERANKER = 0.08
_HOP = 0.6
_SECOND_VECTORS_SECONDS = 15
_SAME_PAGE, _SAME_FILE = 0.15, 0.01


class Searcher:
    def __init__(self, store: Store, chroma: Chroma, settings: Settings) -> None:
        self._store, self._settings = store, settings
        self._similarity = Similarity(chroma, settings)
        self._cached: KeywordIndex | None = None

    def search(self, query: str, top_k: int, sources: Sequence[str] | None, *, rerank: bool = True) -> list[Passage]:
        if self._needs_second_vectors(query):
            with suppress(MissingModelError):
                vectors.fill_for(second_vectors.fill(self._store, self._settings), _SECOND_VECTORS_SECONDS, finish=0)
        with self._store.read() as db:
            index = self.index(db)
            allowed = index.allowed(sources)
            if not allowed.any():
                return []
            scores, query = self._first_scores(db, index, query, allowed), without_instructions(query)
            if rerank and self._settings.rerank:
                with suppress(MissingModelError):
                    scores = self._reranked(db, index, query, scores)
            scores = self._with_second_hop(db, index, query, scores)
            return _passages(db, index, scores, top_k)

    def by_keywords(self, query: str, top_k: int, sources: Sequence[str] | None) -> list[Passage]:
        with self._store.read() as db:
            index = self.index(db)
            scores, _ = index.bm25(db, dict.fromkeys(query_terms(query), 1.0))
            best = _best(np.where(index.allowed(sources) & (scores > 0), scores, -np.inf), top_k)
            return load_passages(db, index.ids[best].tolist())

    def relevance(self, query: str, texts: Sequence[str]) -> Scores:
        """The reranker's opinion of each text: above zero, it probably answers the query."""
        scores = np.zeros(len(texts))
        korean = np.array([needs_multilingual_model(query, text) for text in texts], bool)
        for multilingual in np.unique(korean).tolist():
            chosen = np.flatnonzero(korean == multilingual)
            scores[chosen] = self._reranker(multilingual).logits([(query, texts[i]) for i in chosen.tolist()])[:, -1]
        return scores

    def can_judge(self, query: str) -> bool:
        """Whether the reranker for this query's language can be had."""
        with suppress(MissingModelError):
            return bool(self._reranker(needs_multilingual_model(query)))
        return False

    def likeness(self, text: str, others: Sequence[str]) -> list[float]:
        """The cosine of each of the others with the text, or zero without the embedder."""
        if not others:
            return []
        try:
            embedded = encoders.embedder(self.embedder_for(text), self._settings).embed([text, *others], "document")
        except MissingModelError:
            return [0.0] * len(others)
        return list((embedded[1:] @ embedded[0]).tolist())

    def vectors(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """By the corpus's own embedder."""
        return encoders.embedder(self.embedder_name(), self._settings).embed(list(texts), "document")

    def embedder_name(self) -> str:
        with self._store.read() as db:
            return vectors.embedder_name(db, self._settings, self.index(db).korean_share)

    def embedder_for(self, query: str) -> str:
        """Returns the name of the embedder that can set this query against the corpus."""
        return second_vectors.EMBEDDER if self._needs_second_vectors(query) else self.embedder_name()

    def unsearched_across(self, query: str) -> int:
        """Returns how many passages still lack the second vector that this query needs."""
        if not self._needs_second_vectors(query):
            return 0
        with self._store.read() as db:
            return second_vectors.missing_count(db)

    def rarities(self, asked: Iterable[str]) -> dict[str, float]:
        with self._store.read() as db:
            return {term: self.index(db).rarity(db, term) for term in asked}

    def holds(self, word: str) -> bool:
        """Whether any passage has this word."""
        with self._store.read() as db:
            return all(len(self.index(db).postings(db, term)[0]) for term in terms(word))

    def index(self, db: sqlite3.Connection) -> KeywordIndex:
        generation, index = meta(db, "generation"), self._cached
        if index is None or index.generation != generation:
            index = self._cached = KeywordIndex(db, generation)
        return index

    def _needs_second_vectors(self, query: str) -> bool:
        return (
            is_cjk(query) and not self._settings.embedding_model and self.embedder_name() == encoders.EMBEDDERS[False]
        )

    def _reranker(self, multilingual: bool) -> encoders.Encoder:
        return encoders.cross_encoder(self._settings.rerank_model or encoders.RERANKERS[multilingual], self._settings)

    def _query_vector(self, name: str, query: str) -> encoders.Matrix | None:
        with suppress(MissingModelError):
            return np.asarray(encoders.embedder(name, self._settings).embed([query], "query")[0])
        return None

    def _first_scores(self, db: sqlite3.Connection, index: KeywordIndex, query: str, allowed: Mask) -> Scores:
        weights = _weights(query)
        own, page = index.bm25(db, weights)
        query = without_instructions(query)
        keywords = np.where(allowed, (own + page) / 2, np.nan)
        scores = by_keywords = _scaled(keywords, index)
        found = allowed & (own > 0)
        name = vectors.embedder_name(db, self._settings, index.korean_share)
        has_vectors, is_second = vectors.usable(db, name), self._needs_second_vectors(query)
        name = second_vectors.EMBEDDER if is_second else name
        if has_vectors and (vector := self._query_vector(name, query)) is not None:
            also = _best(np.where(found, keywords, -np.inf), 2 * _POOL)
            cosines = (
                self._similarity.second_scores(db, index, vector, allowed)
                if is_second
                else self._similarity.scores(db, index, vector, allowed, also)
            )
            asked_in_korean = is_cjk(query)
            kind = (
                "english" if not asked_in_korean else "former" if name == encoders.FORMER_EMBEDDER else "multilingual"
            )
            least, most = _MEANING[kind]
            within = most - (most - least) * index.best_share(db, query_terms(query), allowed)
            across = within if name == encoders.EMBEDDERS[False] else _MEANING_ACROSS
            share = np.where(index.korean == asked_in_korean, within, across)
            # A passage with no vector yet stands on its keywords alone.
            mixed = np.fmax(
                (1 - share) * by_keywords + share * _scaled(cosines, index),
                np.where((index.korean != asked_in_korean) & (across != within), by_keywords, -np.inf),
            )
            scores = np.where(np.isnan(cosines), by_keywords, mixed)
            found |= ~np.isnan(cosines)
        bonus = np.zeros(len(index.sources))
        for file, named in index.names.scores(query).items():
            bonus[file] += _NAMED_FILE * named
        bonus[list(index.names.titled(query))] += _NAMED_TITLE
        return np.where(found, scores + bonus[index.file], -np.inf)

    def _reranked(self, db: sqlite3.Connection, index: KeywordIndex, query: str, scores: Scores) -> Scores:
        best = _varied(index, scores, _RERANKED)[0]
        opinions = self.relevance(query, [for_models(p) for p in load_passages(db, index.ids[best].tolist())])
        scores = scores.copy()
        scores[best] += _RERANKER * (opinions - opinions.min(initial=np.inf))
        return scores

    def _with_second_hop(self, db: sqlite3.Connection, index: KeywordIndex, query: str, scores: Scores) -> Scores:
        """Lifts the documents whose titles the best passages mention: they often hold the rest of the answer."""
        best = _best(scores, 2)
        lifted = scores.copy()
        for position, passage in zip(best, load_passages(db, index.ids[best].tolist()), strict=True):
            for file in index.names.titled(passage.body).keys() - {index.file[position]}:
                among = np.flatnonzero(index.file == file)
                top = among[scores[among].argmax()]
                if -np.inf < scores[top] < scores[position]:
                    lifted[top] = max(lifted[top], _HOP * scores[position] + (1 - _HOP) * max(scores[top], 0))
        return lifted


def _weights(query: str) -> dict[str, float]:
    asked = without_instructions(query)
    others = [phrase for group in synonyms(asked).values() for phrase in group]
    return (
        dict.fromkeys(terms(" ".join(others)), _SYNONYM)
        | dict.fromkeys(query_terms(query), _INSTRUCTION)
        | dict.fromkeys(query_terms(asked), 1.0)
    )


def _scaled(scores: Scores, index: KeywordIndex) -> Scores:
    """1 for the best, and 0 for the last of the pool, in which a sheet has only its best passage."""
    of_sheets = np.full(len(index.sources), np.nan)
    np.fmax.at(of_sheets, index.file[index.in_sheet], scores[index.in_sheet])
    known = np.concatenate([scores[~index.in_sheet], of_sheets])
    known = known[~np.isnan(known)]
    if not len(known):
        return scores
    floor = np.partition(known, -_POOL)[-_POOL] if len(known) >= _POOL else min(known.min(), 0)
    return np.asarray((scores - floor) / max(known.max() - floor, 1e-9))


def _best(scores: Scores, count: int) -> Positions:
    """Ties go to the earlier path, so that a result does not depend on the order of ingestion."""
    floor = np.partition(scores, -count)[-count] if len(scores) > count else -np.inf
    pool = np.flatnonzero((scores >= floor) & (scores > -np.inf))
    return pool[np.argsort(-scores[pool], kind="stable")][:count]


def _varied(index: KeywordIndex, scores: Scores, count: int) -> tuple[Positions, Scores]:
    """The best passages, with each further one of a page or file marked down, and copies left out."""
    seen: Counter[object] = Counter()
    marked: dict[int, float] = {}
    pool = max(_POOL, 3 * count)
    # A sheet of like rows could fill the pool alone, and must not keep the one policy out.
    outside_sheets = _best(np.where(index.in_sheet, -np.inf, scores), pool).tolist()
    for position in dict.fromkeys([*_best(scores, pool).tolist(), *outside_sheets]):
        page, file, copy = ("page", index.page[position]), ("file", index.file[position]), index.copy_key(position)
        if not seen[copy]:
            repeats = seen[page] if index.in_sheet[position] else min(seen[page], 3)
            marked[position] = scores[position] - _SAME_PAGE * repeats - _SAME_FILE * min(seen[file], 10)
            seen.update([page, file, copy])
    order = sorted(marked, key=lambda position: -marked[position])[:count]
    return np.array(order, np.intp), np.array([marked[position] for position in order])


def _passages(db: sqlite3.Connection, index: KeywordIndex, scores: Scores, count: int) -> list[Passage]:
    positions, final = _varied(index, scores, count)
    passages = load_passages(db, index.ids[positions].tolist())
    scored = [replace(passage, score=round(float(score), 4)) for passage, score in zip(passages, final, strict=True)]
    return sorted(scored, key=lambda passage: bool(passage.aside))
