"""Makes a follow-up question stand alone, from the questions before it."""

from __future__ import annotations

import re
from collections.abc import Sequence

from research_agent.language.english import STOP_WORDS
from research_agent.language.korean import ASKING
from research_agent.language.names import mentions, proper_names
from research_agent.language.questions import ADDS_A_CONDITION, EACH, GOES_ON, POINTS_BACK, WHICH_APPLIES
from research_agent.language.text import has_hangul, one_line
from research_agent.language.tokens import words
from research_agent.library.profiles import Profiles

_REMEMBERED = 6


def standalone(questions: Sequence[str], profiles: Profiles, *, one_question: bool = False) -> str:
    """The last question, with what it leaves unsaid. The parts of `one_question` share its subject even unasked."""
    earlier, *later = questions[-_REMEMBERED:]
    for question in later:
        earlier = _resolved(earlier, question, profiles, one_question)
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


def _resolved(earlier: str, question: str, profiles: Profiles, implied: bool) -> str:
    rest = GOES_ON.sub("", question) or question
    if WHICH_APPLIES.fullmatch(rest):
        return earlier  # its report puts what applies first, and says why
    if rest == question and not implied and not POINTS_BACK.search(question):
        return question
    before, now = _subjects(earlier, profiles), _subjects(rest, profiles)
    if now:
        asks_more = any(not mentions(f"{earlier} {' '.join(now)}", word.rstrip("은는")) for word in _topic(rest))
        return rest if asks_more else with_subject(earlier, before, " ".join(now))
    if rest != question and ADDS_A_CONDITION.search(rest):
        return f"{rest.rstrip('?')} {earlier}" if has_hangul(rest) else f"{earlier.rstrip('?')} {rest}"
    if before and (not implied or POINTS_BACK.search(question) or all(name in profiles.parties for name in before)):
        return f"{' '.join(before)}: {rest}"
    if not POINTS_BACK.search(question):
        return rest
    topic = " ".join(_topic(earlier)[:6])
    return f"{topic} {rest}" if has_hangul(rest) else f"{topic}: {rest}"


def _subjects(question: str, profiles: Profiles) -> list[str]:
    owners = profiles.parties_in(question)
    alone = len(question.split()) == 1 or ": " in question
    return owners or proper_names(question.partition(": ")[0] if alone else question, first_words=alone)


def _topic(question: str) -> list[str]:
    return [word for word in words(ASKING.sub(" ", question)) if word not in STOP_WORDS]
