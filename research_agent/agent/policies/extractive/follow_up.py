"""Makes a follow-up question stand alone, from the questions before it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from research_agent.agent.policies.extractive.ranking import Ranker
from research_agent.language.names import mentions, proper_names
from research_agent.language.text import has_hangul, one_line

EACH = re.compile(
    r"\b(?:each|every|all|which(?=.*\b(?:\w+est|most|least)\b))(?: (?:of|the|our|all|two|three|four|five|\d+))* (\w+)"
    r"|(?:각|모든|[두세네]|어느(?=.*(?:가장|제일))) ([가-힣]{2})|([가-힣]{2})별",
    re.IGNORECASE,
)
_GOES_ON = re.compile(
    r"^(?:(?:and|also|then)\b,?\s*)?(?:(?:what|how) about\s+)?(?:(?:그럼|그러면|그리고|그렇다면|또),?\s+)?",
    re.IGNORECASE,
)
_POINTS_BACK = re.compile(
    r"\b(?:it|its|they|their|them|he|his|she|her|that one|there\W*$|that\W*$)\b"
    r"|(?:^|\s)(?:그|그것|그건|그곳|거기|해당)[은는의을를]?\s",
    re.IGNORECASE,
)
_REMEMBERED = 6


def standalone(questions: Sequence[str], ranker: Ranker, *, one_question: bool = False) -> str:
    """The last question, with what it leaves unsaid. The parts of `one_question` share its subject even unasked."""
    earlier, *later = questions[-_REMEMBERED:]
    for question in later:
        earlier = _resolved(earlier, question, ranker, one_question)
    return earlier


def with_subject(question: str, named: Sequence[str], subject: str) -> str:
    """The question about this subject, in place of those that it names."""
    if not named:
        replaced, count = EACH.subn(lambda _: subject, question, 1)
        return replaced if count else f"{subject}: {question}"
    name = "(?:{})".format("|".join(map(re.escape, named)))
    listed = re.compile(rf"{name}(?:(?:['’]s)?(?:[\s,]|and|or|와|과|및)+{name})*", re.IGNORECASE)
    replaced, count = listed.subn(lambda _: subject, question)
    return one_line(replaced) if count else f"{subject}: {question}"


def _resolved(earlier: str, question: str, ranker: Ranker, implied: bool) -> str:
    rest = _GOES_ON.sub("", question) or question
    if rest == question and not implied and not _POINTS_BACK.search(question):
        return question
    before, now = _subjects(earlier, ranker), _subjects(rest, ranker)
    if now:
        asks_more = any(
            not mentions(f"{earlier} {' '.join(now)}", word.text.rstrip("은는")) for word in ranker.topic(rest).words
        )
        return rest if asks_more else with_subject(earlier, before, " ".join(now))
    if before and (
        not implied or _POINTS_BACK.search(question) or all(name in ranker.profiles.parties for name in before)
    ):
        return f"{' '.join(before)}: {rest}"
    if not _POINTS_BACK.search(question):
        return rest
    topic = " ".join(word.text for word in ranker.topic(earlier).words[:6])
    return f"{topic} {rest}" if has_hangul(rest) else f"{topic}: {rest}"


def _subjects(question: str, ranker: Ranker) -> list[str]:
    owners = ranker.profiles.parties_in(question)
    alone = len(question.split()) == 1 or ": " in question
    return owners or proper_names(question.partition(": ")[0] if alone else question, first_words=alone)
