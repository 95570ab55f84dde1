"""Which passages may answer a question, by facts that code can check: whose they are, and of what date."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TypeVar

from research_agent.answers.statements import Statement
from research_agent.language.names import CODE, mentions, proper_names
from research_agent.language.synonyms import synonyms
from research_agent.language.tokens import query_terms, terms
from research_agent.library.library import Library
from research_agent.library.parsing import with_context
from research_agent.types import Passage

PASSAGES, PASSAGES_FOR_THE_JUDGE, PASSAGES_FOR_EVERY = 8, 24, 40
_AS_MANY_WORDS = 0.75
_NOT_THE_SUBJECT = r"(?:\b(?:our|my|in|as|into|plain|the) |^\W*)"  # "our CFO asks", "in English"

Found = TypeVar("Found", bound=Passage)


def search_for(
    question: str, library: Library, sources: Sequence[str] | None, *, for_the_judge: bool, every: bool = False
) -> list[Passage]:
    """Returns the passages to read. The judge gets more than a language model, and needs no reranker before it."""
    count = PASSAGES_FOR_EVERY if every else PASSAGES_FOR_THE_JUDGE if for_the_judge else PASSAGES
    return library.searcher.search(question, count, sources, rerank=not for_the_judge)


def of_the_parties_named(question: str, passages: Sequence[Found], library: Library) -> list[Found]:
    """Returns the passages that can speak for the parties that the question names, or all if it names none."""
    profiles = library.profiles
    if not (parties := profiles.parties_in(question)):
        return list(passages)
    own = {source for party in parties for source in profiles.parties[party]}
    # A title may open with the same word as a party's name.
    own |= {each.source for each in passages if " " in each.title and mentions(question, each.title)}
    return [
        each for each in passages if each.source in own or any(mentions(with_context(each), name) for name in parties)
    ]


def is_a_sample(passage: Passage, library: Library) -> bool:
    """Whether it is a few of a sheet's many rows, which say nothing of the whole."""
    if not passage.rows:
        return False
    first_rows = library.store.passages_of(passage.source, ends=4)
    return passage.rows[0] > 60 or sum(each.columns == passage.columns for each in first_rows) > 3


def newest(topic: str, passages: Sequence[Found], library: Library) -> list[Found]:
    """Of dated notes that are all on the topic, only the last."""
    asked = set(query_terms(topic))
    shared = {each: len(asked.intersection(terms(with_context(each)))) for each in passages}
    dates = {
        each: dated
        for each in passages
        if shared[each] >= _AS_MANY_WORDS * max(shared.values()) and (dated := library.profiles.of(each.source).dated)
    }
    return [each for each in passages if each not in dates or dates[each] == max(dates.values())]


def is_about_another(question: str, statement: Statement, library: Library) -> bool:
    """Whether the question names a product or a party, and the statement cannot be about that one."""
    said, codes = f"{statement.setting} {statement.text}", CODE.findall(question)
    if codes and CODE.search(said) and not any(mentions(said, code) for code in codes):
        return True
    if question.istitle() or question.isupper() or library.profiles.parties_in(question):
        return False
    names = [name for name in proper_names(question) if not synonyms(name)]
    asked_about = [
        name for name in names if not re.search(_NOT_THE_SUBJECT + re.escape(name) + r"\b(?!['’]s)", question, re.I)
    ]
    # In a long question a name is as likely part of the asker's own story.
    return bool(asked_about) and len(question.split()) < 20 and not any(map(library.searcher.holds, names))
