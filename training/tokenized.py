"""Examples as token ids, and the groups that training draws from them."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

_LIKELIEST, _STEEPNESS = 16, 1.3
_UNRELATED = 0.06  # the share of groups that get a text from another folder


@dataclass(frozen=True)
class Text:
    tokens: list[int]
    answer: Sequence[int] = ()  # the places of the tokens that answer
    value: Sequence[int] = ()  # and of those that are the answer's short value
    is_beside_an_answer: bool = False


@dataclass(frozen=True)
class Question:
    folder: str
    tokens: list[int]
    texts: list[Text]  # the likeliest first
    has_value_labels: bool = False


def group_of(question: Question, other: Question, size: int, chance: random.Random) -> Question:
    """Draws a text that answers, if there is one, and then texts that only seem to, mostly from among the likeliest.

    The rest of an answer's own passage is never drawn, since it may answer with no label.
    """
    right = [each for each in question.texts if each.answer]
    wrong = [each for each in question.texts[:_LIKELIEST] if not each.answer and not each.is_beside_an_answer]
    # Weighted sampling without replacement (Efraimidis and Spirakis 2006).
    order = sorted(range(len(wrong)), key=lambda place: -(chance.random() ** ((place + 1) ** _STEEPNESS)))
    drawn = right[:1]
    if other.folder != question.folder and chance.random() < _UNRELATED:
        drawn.append(Text(chance.choice(other.texts).tokens))
    drawn += [wrong[place] for place in order[: size - len(drawn)]]
    return Question(question.folder, question.tokens, drawn, question.has_value_labels)


def groups(questions: list[Question], size: int, seed: int) -> Iterator[Question]:
    """Yields a group for each question in a random order, again and again."""
    chance = random.Random(seed)
    while True:
        for question in chance.sample(questions, len(questions)):
            yield group_of(question, chance.choice(questions), size, chance)
