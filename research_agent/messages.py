"""Locators, reasons and errors are made and stored in English, and put into the reader's language when shown."""

from __future__ import annotations

import re
from functools import cache, lru_cache

from research_agent.templating import labels

SLOT = re.compile(r"\{(|n|file|message|cause)\}")
_SHAPES = {"n": r"-?\d+(?:(?:[-.:]|, ?)\d+)*", "file": r".+\.\w+"}
_MOST_CLAUSES = 4  # in one message


def in_language(message: str, language: str) -> str:
    """Of several messages joined by semicolons, as a file's problems are, each that is unknown stays as it is."""
    if language == "en" or not message:
        return message
    if message.startswith("§") or message.endswith("."):  # a heading or an error, whose semicolons are its own
        return _known(message, language) or message
    clauses, shown = message.split("; "), ""
    while clauses:
        runs = ((n, _known("; ".join(clauses[:n]), language)) for n in range(1, _MOST_CLAUSES + 1))
        count, known = next((run for run in runs if run[1]), (1, None))
        text, clauses = known or clauses[0], clauses[count:]
        shown += text + ("" if not clauses else " " if known and known.endswith(".") else "; ")
    return shown


@lru_cache(maxsize=4096)
def _known(message: str, language: str) -> str | None:
    for parts, wording in _catalogue(language):
        if all(words in message for words in parts[::2]) and (slots := _slots(parts, message, language)) is not None:
            return wording.format(*slots)
    return None


@cache
def _catalogue(language: str) -> list[tuple[list[str], str]]:
    """Each pattern is fixed words and kinds of slot, in turn."""
    return [(SLOT.split(pattern), wording) for pattern, wording in labels(language, "messages.yaml").items()]


def _slots(parts: list[str], text: str, language: str) -> list[str] | None:
    """Tries every split, since a name may hold the very comma or colon that follows it."""
    if len(parts) == 1 or not text.startswith(parts[0]):
        return [] if parts == [text] else None
    text, kind, rest = text.removeprefix(parts[0]), parts[1], parts[2:]
    for end in range(len(text) + 1):
        fits = text.startswith(rest[0], end) if rest[1:] else text[end:] == rest[0]
        slot = _slot(kind, text[:end], language) if fits else None
        if slot is not None and (others := _slots(rest, text[end:], language)) is not None:
            return [slot, *others]
    return None


def _slot(kind: str, text: str, language: str) -> str | None:
    if kind == "message":
        return _known(text, language)
    if kind == "cause":
        return in_language(text, language)
    return text if kind not in _SHAPES or re.fullmatch(_SHAPES[kind], text) else None
