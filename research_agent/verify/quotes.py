"""Finds a quote in its evidence, and says where it stands."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from research_agent.language.text import nfc, squeeze
from research_agent.library.chunking import rows_locator
from research_agent.types import Citation, Evidence

_ELLIPSIS = re.compile(r"\s*(?:\[\s*(?:\.\.\.|…)\s*\]|\.\.\.|…)\s*")
_WRAPPING = "\"'“”‘’「」| \t\n"
_MIN_LETTERS = 4
_NUMBER_BEFORE = re.compile(r"(?:\d[.,]?|(?<![\w.])\.|(?<![\w%)])[-−][$€£₩]?|[A-Za-z]-?)\Z")
_NUMBER_AFTER = re.compile(r"[.,]?\d|[십백천만억]")


def cite(evidence: Evidence, quote: str) -> Citation | None:
    """The citation for this quote, in the source's own wording, or None when the evidence does not hold it."""
    span = locate(evidence, quote)
    return span and cite_span(evidence, *span)


def cite_span(evidence: Evidence, start: int, end: int) -> Citation:
    return Citation(
        kind=evidence.kind,
        source=evidence.source or None,
        hash=evidence.hash or None,
        page=evidence.page,
        locator=_locator(evidence, start, end) or None,
        quote=evidence.text[start:end],
        context=evidence.context or None,
        columns=_columns(evidence, start, end) or None,
        joined=evidence.query.joined if evidence.query else (),
    )


def locate(evidence: Evidence, quote: str) -> tuple[int, int] | None:
    """Where the quote starts and ends in the evidence's text. Words left out with "…" are put back."""
    text = evidence.text
    if evidence.kind == "calculation":
        quote = quote.replace("**", "^").replace("*", "×").replace("/", "÷")
    bare = quote.strip(_WRAPPING)
    # A model often closes a quote with a full stop that the sentence does not have there.
    for attempt in dict.fromkeys((quote, bare, bare.rstrip(".,;"))):
        for span in _occurrences(text, attempt):
            if _is_telling(evidence, *span):
                return span
    parts = [part for part in _ELLIPSIS.split(bare) if part]
    if parts == [bare]:
        return None
    spans: list[tuple[int, int]] = []
    for part in parts:
        after = spans[-1][1] if spans else 0
        found = next((span for span in _occurrences(text, part) if span[0] >= after), None)
        if found is None:
            return None
        spans.append(found)
    return (spans[0][0], spans[-1][1]) if any(_is_telling(evidence, *span) for span in spans) else None


@lru_cache(maxsize=64)
def _squeezed(text: str) -> tuple[str, list[tuple[int, int]]]:
    """The text as it is compared, and where each of its characters came from."""
    pieces, origins, start = [], [], 0
    for end in range(1, len(text) + 1):
        # A combining mark or a trailing Hangul jamo belongs to the letter before it.
        if end < len(text) and (unicodedata.combining(text[end]) or "\u1160" <= text[end] <= "\u11ff"):
            continue
        piece = _squeezed_letter(text[start:end])
        pieces.append(piece)
        origins += [(start, end)] * len(piece)
        start = end
    return "".join(pieces), origins


_squeezed_letter = lru_cache(maxsize=16_384)(squeeze)


def _occurrences(text: str, quote: str) -> Iterator[tuple[int, int]]:
    needle = squeeze(quote)
    if not needle or needle not in squeeze(text):
        return  # far quicker than mapping each character, when a whole book is searched
    haystack, origins = _squeezed(text)
    at = haystack.find(needle)
    while at >= 0:
        start, end = origins[at][0], origins[at + len(needle) - 1][1]
        if not _cuts(text, start, end):
            yield start, end
        at = haystack.find(needle, at + 1)


def _cuts(text: str, start: int, end: int) -> bool:
    """Whether the span splits a number or an English word: "30 days" of "130 days", "able" of "unable"."""
    first, last, before = text[start], text[end - 1], text[max(0, start - 4) : start]
    if (first.isdigit() or first in "$€£₩") and (cut := _NUMBER_BEFORE.search(before)):
        return first.isdigit() or cut.group() in "-−"
    if last.isdigit() and _NUMBER_AFTER.match(text, end):
        return True
    if last in ".," and text[end - 2 : end - 1].isdigit() and text[end : end + 1].isdigit():
        return True
    return any(re.fullmatch(r"[A-Za-z]{2}", text[max(0, edge - 1) : edge + 1]) for edge in (start, end))


def _is_telling(evidence: Evidence, start: int, end: int) -> bool:
    """Whether the quote is more than a stray word: a figure, a few letters, or a whole cell or line."""
    text = evidence.text
    letters = [letter for letter in nfc(text[start:end]) if letter.isalnum()]
    if sum(1 if letter.isascii() and not letter.isdigit() else 2 for letter in letters) >= _MIN_LETTERS:
        return True
    before, after = text[:start].rstrip(" ")[-1:], text[end:].lstrip(" ")[:1]
    is_whole = before in ("", "\n", "|", "=", ":") and after in ("", "\n", "|")
    return bool(letters) and (is_whole or (letters[0].isdigit() and end - start > 1))


def _locator(evidence: Evidence, start: int, end: int) -> str:
    rows = [row.number for row in evidence.rows_between(start, end) if row.number]
    return rows_locator(evidence.sheet, rows) if rows else evidence.reference


def _columns(evidence: Evidence, start: int, end: int) -> str:
    """The column names and unit without which quoted rows cannot be read, unless the quote has them."""
    rows = evidence.rows_between(start, end)
    if not evidence.columns or evidence.columns in evidence.text[start:end] or not rows:
        return ""
    if len(rows) == 1 and len(rows[0].cells_between(max(start - rows[0].start, 0), end - rows[0].start)) < 2:
        return ""
    return "; ".join([evidence.columns.strip("| "), *evidence.units[-1:]])
