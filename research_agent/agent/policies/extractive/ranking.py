"""How well a sentence or table row answers a question."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import PurePosixPath

from research_agent.answers.statements import Statement, statements_of
from research_agent.language.english import STOP_WORDS
from research_agent.language.figures import Figure, find_figures
from research_agent.language.korean import ASKING, without_particle
from research_agent.language.names import CODE, mentions, periods, proper_names
from research_agent.language.synonyms import synonyms
from research_agent.language.text import has_hangul, language_of
from research_agent.language.tokens import terms, words
from research_agent.library.profiles import Profiles
from research_agent.tools import Context
from research_agent.types import Evidence

_WANTS_A_FIGURE = re.compile(
    r"\bhow (?:much|many|long|often|old|soon|far|big|large)\b|^when\b|\b(?:what|which) (?:year|date|day|time|percent)"
    r"|\b(?:price|cost|fees?|rate|amount|period|term|deadline|limit|total|revenue|budget|uptime|number of|population)\b"
    r"|얼마|며칠|몇|언제|[년연]도|(?<= )(?:해|때|날|시기)[는은]|기간|기한|금액|가격|요금|한도|비율|날짜",
    re.IGNORECASE,
)
# Words that ask for a kind of value, which the answer then gives without using the word.
_KINDS_OF_VALUE = {
    *terms("period long often soon old amount number name called kind type year date time condition"),
    *terms("get give list say need happen"),
    *("기간", "이름", "년도", "연도", "명칭", "내용", "조건", "일수", "개월"),
    *("있는", "하는", "되는", "대한", "대해", "해야", "경우"),
}
_PART_OF_A_YEAR = re.compile(r"\b(?:three|six|nine) months|quarter|(?<![a-z])Q[1-4]|분기|[상하]반기", re.IGNORECASE)
_WHOLE_YEAR = re.compile(r"twelve months|years? ended|(?:full|fiscal) year|연간", re.IGNORECASE)
_A_CHANGE = re.compile(r"\b(?:[id][ne]creas|gr[eo]w|chang|declin|differ|rose|fell)", re.IGNORECASE)
_JUDGED = 24


@dataclass(frozen=True)
class Word:
    """One word of a question. A text holds it if it has all the terms of any one form."""

    text: str
    weight: float
    forms: tuple[frozenset[str], ...]

    def is_in(self, held: frozenset[str]) -> bool:
        return any(form <= held for form in self.forms)


@dataclass(frozen=True)
class Ranked:
    statement: Statement
    relevance: float  # the reranker's
    coverage: float  # of the question's words, by the statement and what it stands under
    score: float  # for ordering
    confidence: float  # above zero, it is evidence
    nearby: float  # the coverage by its whole passage


class Ranker:
    def __init__(self, context: Context) -> None:
        self.context, self.library = context, context.library
        self.files = context.files()
        self.profiles = self.library.profiles
        self.topic = cache(lambda question: Topic(question, self))
        self._judged: dict[tuple[str, str], float] = {}

    def rank(self, topic: Topic, evidence: Sequence[Evidence], limit: int = _JUDGED) -> list[Ranked]:
        """The statements of this evidence, best first. The evidence comes in the order of its search."""
        candidates = []
        for place, item in enumerate(evidence):
            if not topic.concerns(item):
                continue
            around = frozenset(terms(f"{item.source} {item.context} {item.text}"))
            for statement in statements_of(item):
                coverage = topic.coverage(topic.held_by(statement))
                prior = 3 * coverage + 2 * topic.coverage(around) - 0.25 * place + topic.fit(statement)
                across = language_of(statement.text) != topic.language
                candidates.append((prior + 2 * across, prior, coverage, topic.coverage(around), across, statement))
        candidates = sorted(candidates, key=lambda candidate: -candidate[0])[:limit]
        opinions = self._relevance(topic.question, [_as_read(candidate[-1], self.profiles) for candidate in candidates])
        ranked = []
        for (_, prior, coverage, nearby, across, statement), relevance in zip(candidates, opinions, strict=True):
            words_found = max((2 * coverage + nearby) / 3, 0.35 * across)
            confidence = relevance + 10 * words_found - 4.5 + min(topic.fit(statement), 0)
            ranked.append(Ranked(statement, relevance, coverage, relevance + prior, confidence, nearby))
        return sorted(ranked, key=lambda each: -each.score)

    def _relevance(self, question: str, texts: list[str]) -> list[float]:
        new = [text for text in dict.fromkeys(texts) if (question, text) not in self._judged]
        for text, opinion in zip(new, self.library.searcher.relevance(question, new), strict=True):
            self._judged[question, text] = float(opinion)
        return [self._judged[question, text] for text in texts]


def _as_read(statement: Statement, profiles: Profiles) -> str:
    """A statement as the reranker reads it."""
    evidence = statement.evidence
    owner = profiles.of(evidence.source).subject
    setting = statement.setting if not owner or mentions(statement.setting, owner) else f"{owner} {statement.setting}"
    return f"{setting[-160:]}: {statement.text}" if setting else statement.text


class Topic:
    """What a question asks for, and about whom."""

    def __init__(self, question: str, ranker: Ranker) -> None:
        self.question, self._ranker = question, ranker
        self.language = language_of(question)
        self._wants_a_figure = bool(_WANTS_A_FIGURE.search(question))
        self._given = find_figures(question)
        self._terms = set(terms(question))

    @cached_property
    def subjects(self) -> dict[str, set[str]]:
        """The parties or products that the question names and that files are named after, with those files."""
        profiles = self._ranker.profiles
        return {party: set(profiles.parties[party]) for party in profiles.parties_in(self.question)}

    @cached_property
    def words(self) -> list[Word]:
        """The words that an answer should hold. A subject's name is not among them: its files all stand for it."""
        others = {
            term: [frozenset(_stems(phrase)) for phrase in phrases]
            for used, phrases in synonyms(self.question).items()
            for term in _stems(used)
        }
        found: dict[frozenset[str], Word] = {}
        for word in words(ASKING.sub(" ", self.question)):
            stems = frozenset(_stems(word))
            if stems and word not in STOP_WORDS and stems.isdisjoint(terms(" ".join(self.subjects))):
                rarity = self._ranker.library.searcher.rarity(stems)
                forms = (stems, *(form for stem in stems for form in others.get(stem, [])), *_other_forms(word))
                found[stems] = Word(word, 0.3 if stems <= _KINDS_OF_VALUE else 1 + rarity, forms)
        return list(found.values())

    @cached_property
    def unknown_names(self) -> bool:
        """Whether it asks about somebody or something that no document mentions."""
        if self.question.istitle() or self.question.isupper() or self.subjects:
            return False
        names = [name for name in proper_names(self.question) if not synonyms(name)]
        return bool(names) and not any(self._ranker.library.searcher.holds(name) for name in names)

    def concerns(self, evidence: Evidence) -> bool:
        """Whether the passage could be about whom the question names, rather than about another party."""
        if self.unknown_names:
            return False
        if not self.subjects or any(evidence.source in files for files in self.subjects.values()):
            return True
        return any(mentions(f"{evidence.context} {evidence.text}", name) for name in self.subjects)

    def held_by(self, statement: Statement) -> frozenset[str]:
        return frozenset(terms(f"{PurePosixPath(statement.evidence.source).stem} {statement.setting} {statement.text}"))

    def coverage(self, held: frozenset[str]) -> float:
        total = sum(word.weight for word in self.words)
        return sum(word.weight for word in self.words if word.is_in(held)) / total if total else 1

    def new_figures(self, statement: Statement) -> list[Figure]:
        return [figure for figure in statement.figures if not any(map(figure.same_as, self._given))]

    def lacks_its_figure(self, statement: Statement) -> bool:
        return self._wants_a_figure and not self.new_figures(statement)

    def fit(self, statement: Statement) -> float:
        """A reward for the kind of value that was asked for, and a penalty for another subject's or period's."""
        fit = 0.0
        if self._wants_a_figure:
            fit += -1 if self.lacks_its_figure(statement) else 1
        said = f"{statement.setting} {statement.text}"
        asked_codes, codes = CODE.findall(self.question), CODE.findall(said)
        if asked_codes and codes and not any(mentions(said, code) for code in asked_codes):
            fit -= 20
        asked, stated = periods(self.question), periods(statement.text)
        if asked and stated and asked.isdisjoint(stated):
            fit -= 1.5
        if asked and _PART_OF_A_YEAR.search(statement.text) and not _WHOLE_YEAR.search(statement.text):
            fit += 1 if _PART_OF_A_YEAR.search(self.question) else -3
        if statement.label and (label := frozenset(terms(statement.label)) - {"total"}) <= self._terms:
            fit += (
                4
                if self._wants_a_figure and self.coverage(label | set(terms(statement.evidence.columns))) > 0.7
                else 1.5
            )
        if self._wants_a_figure and _A_CHANGE.search(statement.core) and not _A_CHANGE.search(self.question):
            fit -= 1.5
        source = statement.evidence.source
        if self.subjects and not any(source in files or mentions(said, name) for name, files in self.subjects.items()):
            fit -= 20
        return fit


def _stems(phrase: str) -> list[str]:
    """The terms that any use of these words has. A Korean word's ending varies, so its start stands for it."""
    stems = []
    for word in words(phrase):
        found = terms(without_particle(word) if len(word) > 2 else word)
        latin = [term for term in found if not has_hangul(term)]
        stems += (latin[-1:] if CODE.fullmatch(word.upper()) else latin) or found[:1]
    return stems


def _other_forms(word: str) -> list[frozenset[str]]:
    """A one-syllable Korean noun with a particle, and a year written without its "FY"."""
    if len(word) == 2 and without_particle(word) != word:
        return [frozenset(word[0])]
    return [frozenset([year]) for year in periods(word)]
