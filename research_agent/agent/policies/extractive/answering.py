"""A plain question: search for each part, follow the names that turn up, and quote what answers it."""

from __future__ import annotations

import re
from dataclasses import dataclass

from research_agent.agent.policies.extractive import parts
from research_agent.agent.policies.extractive.best import SURE, worth_reporting
from research_agent.agent.policies.extractive.follow_up import EACH, standalone, with_subject
from research_agent.agent.policies.extractive.procedure import Ask, Results, ask
from research_agent.agent.policies.extractive.ranking import Ranked, Ranker, Topic, Word
from research_agent.agent.policies.extractive.rivals import rival_answers
from research_agent.agent.policies.extractive.selection import Selection
from research_agent.answers.draft import Draft, Section
from research_agent.answers.statements import Statement
from research_agent.language.english import STOP_WORDS
from research_agent.language.korean import ASKING, without_particle
from research_agent.language.names import mentions
from research_agent.language.text import language_of
from research_agent.library.facts import FACT_FILES
from research_agent.templating import labels
from research_agent.types import Evidence

_PASSAGES = 8
_FINDINGS = 4
_UNANSWERED = 0.2  # of the question's words, for a name to be worth following
_FULL_NAME = re.compile(r"[A-Z][\w'’.&-]*[\w.](?: (?:(?:of|de|van|von|the) )?[A-Z][\w'’.&-]*\w)+|[A-Z]{1,5}-\d+")
_NEEDS_WORKING_OUT = re.compile(r"\b(?:calculate|compute|(?:how much|what) would)\b|계산해", re.IGNORECASE)


@dataclass(frozen=True)
class _Hop:
    name: str
    through: Ranked
    topic: Topic
    open_words: list[Word]

    def is_answered_by(self, statement: Statement) -> bool:
        held = self.topic.held_by(statement)
        return any(word.is_in(held) for word in self.open_words) or self.through.confidence > SURE

    @property
    def search(self) -> Ask:
        return ask("search_documents", query=self.topic.question, top_k=3)


class Answering:
    def __init__(self, question: str, ranker: Ranker) -> None:
        self._question, self._ranker = question, ranker
        asked = parts.split(question)
        asked = [standalone(asked[: index + 1], ranker, one_question=True) for index in range(len(asked))]
        self._topics = [ranker.topic(each) for part in asked for each in self._for_each_subject(part)]
        self._topics, self._beyond = self._topics[: parts.MAX_PARTS], self._topics[parts.MAX_PARTS :]
        self._words = labels(language_of(ranker.context.question))["steps"]
        self.plan = [
            *(self._words["search"].format(t.question) for t in self._topics),
            self._words["follow"],
            self._words["rank"],
        ]

    def calls(self, found: Results) -> list[Ask]:
        first = [call for topic in self._topics for call in (_search(topic), *_lookup(topic))]
        if not any(map(found.made, first)):
            return first
        hops = [hop.search for topic in self._topics for hop in self._hops(topic, found)]
        return first + hops + [call for topic in self._topics for call in self._second_opinion(topic, found)]

    def draft(self, found: Results) -> Draft:
        selection = Selection(self._ranker, found.evidence)
        answer: list[Statement] = []
        further: list[list[Statement]] = []
        gaps = [self._words["too_many"].format(topic.question) for topic in self._beyond]
        for topic in self._topics:
            direct, related = self._choose(topic, found, selection)
            answer += [each for statement in direct for each in selection.take(statement)]
            further.append(related[: max(1, _FINDINGS // len(self._topics))])
            if not direct:
                gaps.append(topic.question)
        findings = [each for related in further for statement in related for each in selection.take(statement)]
        if answer and _NEEDS_WORKING_OUT.search(self._question):
            gaps.append(self._words["not_worked_out"])
        room = self._ranker.context.settings.max_claims
        answer, findings = answer[:room], findings[: max(0, room - len(answer))]
        cases = selection.cases
        rivals = [each for topic in self._topics for each in rival_answers(topic, self._ranked(topic, found), cases)]
        return Draft(
            [s.claim() for s in answer], [Section("", [s.claim() for s in findings])], conflicts=rivals, gaps=gaps
        )

    def _for_each_subject(self, question: str) -> list[str]:
        """ "What do A and B charge?" is a question about each; so is one about "each vendor"."""
        named = self._ranker.profiles.parties_in(question)
        everyone = list(self._ranker.profiles.parties) if EACH.search(question) else []
        subjects = named if len(named) > 1 else [] if named else everyone
        return [with_subject(question, named, subject) for subject in subjects] or [question]

    def _ranked(self, topic: Topic, found: Results) -> list[Ranked]:
        return self._ranker.rank(topic, found.documents(_search(topic)))

    def _choose(self, topic: Topic, found: Results, selection: Selection) -> tuple[list[Statement], list[Statement]]:
        """The statements that answer, and those that add to the answer."""
        facts = [fact for call in _lookup(topic) for fact in self._ranker.rank(topic, found.of(call))]
        statements = worth_reporting(topic, self._ranked(topic, found))
        # One label with one value is the answer. The same label in many documents is only a candidate.
        if len(facts) == 1 or (facts and facts[0].statement.evidence.source.lower() in FACT_FILES):
            statements.insert(0, facts[0].statement)
        statements = list(filter(selection.in_force, statements)) or statements
        chain = self._chain(topic, found)
        if not statements:
            return chain, []
        return statements[:1] + chain[1:], [statement for statement in statements[1:] if statement not in chain[1:]]

    def _chain(self, topic: Topic, found: Results) -> list[Statement]:
        """A statement that names something, and the one about that thing which completes the answer."""
        for hop in self._hops(topic, found):
            passages = [passage for passage in found.of(hop.search) if _is_about(passage, hop, topic)]
            for each in self._ranker.rank(hop.topic, passages, 8)[:1]:
                if each.confidence > 0 and hop.is_answered_by(each.statement):
                    return [hop.through.statement, each.statement]
        return []

    def _second_opinion(self, topic: Topic, found: Results) -> list[Ask]:
        """Searches with the answer's own words, for documents that confirm or contradict its figure."""
        best = [each.statement for each in self._ranked(topic, found)[:1] if each.confidence > 0]
        return [ask("search_documents", query=statement.core, top_k=5) for statement in best if statement.figures]

    def _hops(self, topic: Topic, found: Results) -> list[_Hop]:
        """Names in the best statements that may lead to the part of the question that they leave open."""
        hops: dict[str, _Hop] = {}
        for through in self._ranked(topic, found)[:2]:
            held = topic.held_by(through.statement)
            left = [word for word in topic.words if not word.is_in(held)]
            if through.confidence < -3 or not left or 1 - through.coverage < _UNANSWERED:
                continue
            text = through.statement.text
            for name in self._ranker.library.searcher.titles_in(text) or _FULL_NAME.findall(text):
                is_new = not mentions(f"{topic.question} {through.statement.setting}", name)
                if is_new and not re.match(r"(?:As|In|On|At|For|By|From|Since) ", name):
                    rest = self._ranker.topic(" ".join([name, *(word.text for word in left)]))
                    hops.setdefault(name, _Hop(name, through, rest, left))
        return list(hops.values())[:2]


def _is_about(evidence: Evidence, hop: _Hop, asked: Topic) -> bool:
    if not asked.concerns(evidence) and not hop.topic.subjects:
        return False
    return evidence != hop.through.statement.evidence and mentions(f"{evidence.context} {evidence.text}", hop.name)


def _search(topic: Topic) -> Ask:
    return ask("search_documents", query=topic.question, top_k=_PASSAGES)


def _lookup(topic: Topic) -> list[Ask]:
    """A short question may be just a label."""
    key = [word for word in ASKING.sub(" ", topic.question).strip(" ?.").split() if word.casefold() not in STOP_WORDS]
    return [ask("lookup", topic=" ".join([*key[:-1], without_particle(key[-1])]))] if 0 < len(key) <= 3 else []
