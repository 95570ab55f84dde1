"""A request's tokens, and the features by which its kind is chosen and its tokens are tagged."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from research_agent.language.korean import PARTICLE
from research_agent.language.text import has_hangul

_FILE = r"[\w./()-]*\w\.[A-Za-z][A-Za-z0-9]{1,3}(?![A-Za-z0-9])"
_TOKEN = re.compile(
    rf"(?P<file>(?<![\w./()-]){_FILE})|['’]s\b|[가-힣]+|[^\W가-힣]+(?:(?:[-&]|[.,](?=\d))[^\W가-힣]+)*|\S"
)
_SUFFIX = re.compile(rf"(?<=.)(?:{PARTICLE}|별로?|마다|하고|랑|[은는]요)$")
_LONGEST_COUNTED = 20


class Token(NamedTuple):
    start: int
    end: int
    word: str  # in lower case, with any number or file name alike
    shape: str
    is_joined: bool  # to the token before it, with no space


def tokens_of(text: str) -> list[Token]:
    """Splits a text into words, marks and what may be Korean particles."""
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        suffix = None if match["file"] else _SUFFIX.search(match[0])
        cuts = [match.start(), match.start() + suffix.start(), match.end()] if suffix else match.span()
        for start, end in pairwise(cuts):
            word = "<file>" if match["file"] else re.sub(r"\d[\d,.]*", "0", text[start:end].lower().replace("’", "'"))
            shape = "file" if match["file"] else _shape(text[start:end], is_first=not tokens)
            tokens.append(Token(start, end, word, shape, bool(tokens) and tokens[-1].end == start))
    return tokens


def _shape(word: str, *, is_first: bool) -> str:
    if has_hangul(word):
        return "hangul"
    if any(map(str.isdigit, word)):
        return "number"
    if word[0].isupper():
        return "opening" if is_first else "name"
    return "word" if word[0].isalpha() else word


def of_a_request(tokens: Sequence[Token]) -> set[str]:
    """Returns its words and their runs, at the start and the end too, and its length."""
    words = [token.word for token in tokens if token.word not in "?.!"]
    framed = ["^", *words, "$"]
    shapes = ["^", *(token.shape if token.shape == "name" else token.word for token in tokens), "$"]
    features = {*words, *_runs(framed, 2), *_runs(framed, 3), *_runs(shapes, 2), *_runs(shapes, 3)}
    features |= {f"{word[:5]}~" for word in words if word.isascii()}
    features |= {f"{words[0]} … {word}" for word in words[1:]}
    features |= {f"{word} … {words[-1][-3:]}" for word in words[:-1] if has_hangul(words[-1])}
    syllables = "".join(("" if token.is_joined else " ") + token.word for token in tokens if token.shape == "hangul")
    features |= {f"~{run}" for length in (1, 2, 3) for run in _runs(f"{syllables} ", length, "")}
    counts = {mark: sum(token.word == mark for token in tokens) for mark in (",", "?", "<file>")}
    features |= {f"{mark} × {min(count, 3)}" for mark, count in counts.items()}
    return features | {f"under {length}" for length in range(2, _LONGEST_COUNTED, 2) if len(words) < length}


def of_a_token(tokens: Sequence[Token], at: int, kind: str) -> list[str]:
    """Returns a token's own features and its neighbours', each alone and with the request's kind."""

    def word(offset: int) -> str:
        return tokens[at + offset].word if 0 <= at + offset < len(tokens) else "|"

    def shape(offset: int) -> str:
        return tokens[at + offset].shape if 0 <= at + offset < len(tokens) else "|"

    own, is_joined_on = tokens[at], at + 1 < len(tokens) and tokens[at + 1].is_joined
    near = [
        *(f"{offset} {word(offset)}" for offset in (-2, -1, 0, 1, 2)),
        *(f"{offset}+ {word(offset)} {word(offset + 1)}" for offset in (-2, -1, 0, 1)),
        f"shape {own.shape} {own.is_joined} {is_joined_on}",
        f"shapes {shape(-1)} {own.shape} {shape(1)}",
        f"after {word(-1)} {own.shape}",
        f"before {own.shape} {word(1)}",
        f"starts {own.word[:2]}",
        f"ends {own.word[-2:]}",
        f"next starts {word(1)[:2]}",
        f"place {min(at, 4)} {min(len(tokens) - at, 5)}",
    ]
    earlier = {token.word for token in tokens[:at] if len(token.word) <= 4 or token.word == "<file>"}
    later = {token.word for token in tokens[at + 1 :] if len(token.word) <= 2 or token.word == "<file>"}
    far = [*(f"earlier {each}" for each in sorted(earlier)), *(f"later {each}" for each in sorted(later))]
    return [*near, *(f"{kind}: {feature}" for feature in [*near, *far, ""])]


def _runs(pieces: Sequence[str], length: int, between: str = " ") -> Iterator[str]:
    return (between.join(pieces[at : at + length]) for at in range(len(pieces) - length + 1))
