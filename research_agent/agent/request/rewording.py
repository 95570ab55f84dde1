"""Rewords a follow-up, or one part of a message, so that it can be searched for alone."""

from __future__ import annotations

import re
from collections.abc import Sequence

from research_agent.agent.request.features import Token, tokens_of
from research_agent.agent.request.parser import Parsed
from research_agent.language.english import STOP_WORDS
from research_agent.language.korean import ASKING, with_fitting_particle
from research_agent.language.names import proper_names
from research_agent.language.text import has_hangul, one_line
from research_agent.language.tokens import words
from research_agent.library.profiles import Profiles

_TOPIC_WORDS = 6
_BETWEEN_NAMES = r"(?:['’]s)?(?:[\s,]|and|or|와|과|및|이?랑|하고)+"


def standalone(follow_up: Parsed, earlier: str, profiles: Profiles) -> str:
    if follow_up.kind == "other":
        subjects = follow_up.said("S") or profiles.parties_in(follow_up.text)
        if subjects:
            return _with_another_subject(earlier, ", ".join(subjects), profiles)
    if follow_up.kind == "condition" and (condition := " ".join(follow_up.said("T"))):
        return f"{condition} {earlier}" if has_hangul(condition) else f"{earlier.rstrip('?.')} {condition}?"
    return about_the_same(follow_up.text, earlier, profiles)


def about_the_same(question: str, earlier: str, profiles: Profiles) -> str:
    """Returns the question after the earlier one's names or else its topic, unless it names a party itself."""
    if profiles.parties_in(question):
        return question
    if parties := profiles.parties_in(earlier):
        return f"{' '.join(parties)}: {question}"
    topic = [word for word in words(ASKING.sub(" ", earlier.partition(": ")[0])) if word not in STOP_WORDS]
    about = " ".join(proper_names(earlier) or topic[:_TOPIC_WORDS])
    return f"{about}: {question}" if about else question


def separate_questions(message: Parsed) -> list[str]:
    """Returns each marked part, between the words that all the parts share."""
    if len(message.spans) < 2:
        return [message.text]
    before, after = message.text[: message.spans[0].start], message.text[message.spans[-1].end :]
    questions = (before + with_fitting_particle(part, after.replace(" 각각", "")) for part in message.said("T"))
    return [question[:1].upper() + question[1:] for question in questions]


def for_each_party(question: str, profiles: Profiles) -> list[str]:
    """Returns a question for each party in a list of them, as in "What do Albion and Brisk charge?"."""
    named = profiles.parties_in(question)
    listed = _list_of(named).search(question) if len(named) > 1 else None
    parties = profiles.parties_in(listed[0]) if listed else []
    if not listed or len(parties) < 2:
        return [question]
    return [question[: listed.start()] + party + question[listed.end() :] for party in parties]


def _list_of(names: Sequence[str]) -> re.Pattern[str]:
    """Matches one or more of the names in a row, each in full or by its first word."""
    name = "(?:{})".format("|".join(map(re.escape, [*names, *(each.split()[0] for each in names)])))
    return re.compile(rf"{name}(?:{_BETWEEN_NAMES}{name})*", re.IGNORECASE)


def _with_another_subject(earlier: str, subject: str, profiles: Profiles) -> str:
    """Puts the subject where its like stood: a party for a party, and "night shift" for "day shift"."""
    parties = profiles.parties_in(earlier)
    if parties and profiles.parties_in(f"and {subject}"):
        return one_line(_list_of(parties).sub(lambda _: subject, earlier))
    if place := _place_of_its_like(tokens_of(subject), tokens_of(earlier)):
        return earlier[: place[0]] + with_fitting_particle(subject, earlier[place[1] :])
    names = [name for name in proper_names(earlier) if name not in " ".join(parties)]
    if names and proper_names(subject, first_words=True):
        return _list_of(names).sub(lambda _: subject, earlier, count=1)
    # Asking the old question again with the subject in front would get the old answer.
    return f"{' '.join(parties)}: {subject}?" if parties else f"{subject}?"


def _place_of_its_like(subject: Sequence[Token], earlier: Sequence[Token]) -> tuple[int, int] | None:
    """Returns the place of the words that end, or else begin, as the subject does."""
    count, first, last = len(subject), subject[0], subject[-1]
    for at, token in enumerate(earlier):
        if token.word == last.word:
            own = [each for each in earlier[max(0, at + 1 - count) : at + 1] if each.word not in STOP_WORDS]
            return (own[0] if own else token).start, token.end
    for at, token in enumerate(earlier):
        if count > 1 and token.word == first.word:
            return token.start, [each for each in earlier[at : at + count] if each.word != "?"][-1].end
    return None
