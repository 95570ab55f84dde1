"""A plain question: each of its parts is looked up, or searched for and read."""

from __future__ import annotations

from dataclasses import replace

from research_agent.agent.policies.extractive import parts
from research_agent.agent.policies.extractive.follow_up import standalone, with_subject
from research_agent.agent.policies.extractive.procedure import Ask, Results, ask
from research_agent.answers.draft import Draft
from research_agent.answers.statements import statements_of
from research_agent.language import questions
from research_agent.language.english import STOP_WORDS
from research_agent.language.korean import ASKING, without_particle
from research_agent.library.facts import FACT_FILES
from research_agent.library.search import Searcher
from research_agent.tools import Context

_LONGEST_LABEL = 3  # words


class Answering:
    def __init__(self, question: str, context: Context) -> None:
        self._question, self._words, self._profiles = question, context.words, context.library.profiles
        self._searcher = context.library.searcher
        asked = parts.split(question)
        asked = [standalone(asked[: index + 1], self._profiles, one_question=True) for index in range(len(asked))]
        asked = [each for part in asked for each in self._for_each_subject(part)]
        self._parts, self._beyond = asked[: parts.MAX_PARTS], asked[parts.MAX_PARTS :]
        self.plan = [*map(self._words["search"].format, self._parts), self._words["rank"]]

    def calls(self, found: Results) -> list[Ask]:
        return [call for part in self._parts for call in (*_lookup(part), _reading(part))]

    def draft(self, found: Results) -> Draft:
        whole = sum((_answer(part, found, self._searcher) for part in self._parts), Draft([]))
        gaps = [*whole.gaps, *map(self._words["too_many"].format, self._beyond)]
        if whole.answer and questions.CALCULATION.search(self._question):
            gaps.append(self._words["not_worked_out"])
        # Under several answers, nobody could tell which part a related statement belongs to.
        return replace(whole, sections=whole.sections if len(self._parts) == 1 else [], gaps=gaps)

    def _for_each_subject(self, question: str) -> list[str]:
        """ "What do A and B charge?" is a question about each; so is one about "each vendor"."""
        named = self._profiles.parties_in(question)
        is_about_each = questions.EACH.search(question) and not questions.EVERY.search(question)
        subjects = named if len(named) > 1 else list(self._profiles.parties) if is_about_each and not named else []
        return [with_subject(question, named, subject) for subject in subjects] or [question]


def _answer(question: str, found: Results, searcher: Searcher) -> Draft:
    read = found.draft(_reading(question))
    facts = [fact for call in _lookup(question) for fact in found.evidence(call)]
    # One label with one value is the answer. The same label in many documents is only a candidate.
    is_alone = len(facts) == 1 and not read.answer and searcher.can_judge(question)
    if is_alone or (facts and facts[0].source.lower() in FACT_FILES):
        return Draft([each.claim() for each in statements_of(facts[0])[:1]] or read.answer)
    return read if read.has_claims or read.gaps else Draft([], gaps=[question])


def _reading(question: str) -> Ask:
    return ask("find_answer", question=question, every=bool(questions.EVERY.search(question)) or None)


def _lookup(question: str) -> list[Ask]:
    """A short question may be just a label."""
    key = [word for word in ASKING.sub(" ", question).strip(" ?.").split() if word.casefold() not in STOP_WORDS]
    return (
        [ask("lookup", topic=" ".join([*key[:-1], without_particle(key[-1])]))]
        if 0 < len(key) <= _LONGEST_LABEL
        else []
    )
