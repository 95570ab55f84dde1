"""A plain question: each of its parts is looked up, or searched for and read."""

from __future__ import annotations

from dataclasses import replace

from research_agent.agent.policies.extractive.procedure import Ask, Results, ask
from research_agent.agent.request import Request
from research_agent.answers.draft import Draft
from research_agent.answers.statements import statements_of
from research_agent.language import questions
from research_agent.language.english import STOP_WORDS
from research_agent.language.korean import ASKING, without_particle
from research_agent.library.facts import FACT_FILES
from research_agent.library.search import Searcher
from research_agent.tools import Context

_MAX_PARTS = 6
_LONGEST_LABEL = 3  # words


class Answering:
    def __init__(self, request: Request, context: Context) -> None:
        self._question, self._words, self._searcher = request.text, context.words, context.library.searcher
        self._parts, self._beyond = request.questions[:_MAX_PARTS], request.questions[_MAX_PARTS:]
        self.plan = [*(self._words["search"].format(part.text) for part in self._parts), self._words["rank"]]

    def calls(self, found: Results) -> list[Ask]:
        return [call for part in self._parts for call in (*_lookup(part.text), _reading(part))]

    def draft(self, found: Results) -> Draft:
        whole = sum((_answer(part, found, self._searcher) for part in self._parts), Draft([]))
        gaps = [*whole.gaps, *(self._words["too_many"].format(part.text) for part in self._beyond)]
        if whole.answer and questions.CALCULATION.search(self._question):
            gaps.append(self._words["not_worked_out"])
        # Under several answers, nobody could tell which part a further statement belongs to.
        return replace(whole, sections=whole.sections if len(self._parts) == 1 else [], gaps=gaps)


def _answer(part: Request, found: Results, searcher: Searcher) -> Draft:
    read = found.draft(_reading(part))
    facts = [fact for call in _lookup(part.text) for fact in found.evidence(call)]
    # One label with one value is the answer. The same label in many documents is only a candidate.
    is_alone = len(facts) == 1 and not read.answer and searcher.can_judge(part.text)
    if is_alone or (facts and facts[0].source.lower() in FACT_FILES):
        return Draft([each.claim() for each in statements_of(facts[0])[:1]] or read.answer)
    return read if read.has_claims or read.gaps else Draft([], gaps=[part.text])


def _reading(part: Request) -> Ask:
    return ask(
        "find_answer",
        question=part.text,
        every=part.kind in ("every", "which") or None,
        latest_on=(" ".join(part.topics) or part.text) if part.kind == "state" else None,
        is_a_tally=part.kind in ("tally", "best") or None,
    )


def _lookup(question: str) -> list[Ask]:
    """A short question may be just a label."""
    key = [word for word in ASKING.sub(" ", question).strip(" ?.").split() if word.casefold() not in STOP_WORDS]
    return (
        [ask("lookup", topic=" ".join([*key[:-1], without_particle(key[-1])]))]
        if 0 < len(key) <= _LONGEST_LABEL
        else []
    )
