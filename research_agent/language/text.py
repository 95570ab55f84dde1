"""English and Korean text: language, sentences, table rows and loose comparison."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from typing import Literal

Language = Literal["en", "ko"]

_KOREAN_WORD = re.compile(r"[가-힣]+")
_LATIN_WORD = re.compile(r"[A-Za-z]+")
_PARTICLE = re.compile(
    r"(?<=\w)(?:에서는|에서의|으로는|에게는|이라는|까지는|에서|으로|에게|부터|까지|보다|처럼|이란|에는|이랑|[은는이가을를의에와과도로란])$"
)
_SENTENCE_END = re.compile(r"[.!?。][\"'”’)\]]*\s+|(?<=[가-힣][다요]\.)(?=[가-힣])|\n+")
_NOT_AN_END = re.compile(
    r"(?:\b(?:[A-Z]|Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|No|Nos|Fig|Art|Sec|Gen|Col|Lt|Rev|Sen|Rep|Gov|Bros|vs?|al|approx|ca?|"
    r"e\.g|i\.e|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec)|^\W*\d+(?:\.\d+)*|^\W*[가-하a-z])\.$"
)
_COMPANY_SUFFIX = re.compile(r"\b(?:Inc|Ltd|Co|Corp)\.$")
_DOTTED_DATE = re.compile(r"\b\d{4}\.(?: ?\d{1,2}\.){0,2}$")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_TYPOGRAPHY = str.maketrans("‘’‚“”„‐‑‒–—−", "'''\"\"\"------", "\u00ad\u200b\u200c\u200d\ufeff")


def nfc(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def one_line(text: str) -> str:
    return " ".join(text.split())


def printable(text: str) -> str:
    """One line, without the characters that steer a terminal or reverse the text."""
    return one_line(_CONTROL.sub("", text))


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def squeeze(text: str) -> str:
    """Text without white space, case, typographic variants or differences of Unicode form."""
    return "".join(unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).casefold().split())


def language_of(text: str) -> Language:
    # Korean writing borrows English names freely, and English writing seldom holds much Hangul.
    korean = len(_KOREAN_WORD.findall(text))
    return "ko" if korean and 2 * korean >= len(_LATIN_WORD.findall(text)) else "en"


def has_hangul(text: str) -> bool:
    return _KOREAN_WORD.search(text) is not None


def without_particle(word: str) -> str:
    return _PARTICLE.sub("", word)


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Where each sentence starts and ends. A line break always ends one."""
    spans, start = [], 0
    for end in _SENTENCE_END.finditer(text):
        if "\n" not in end.group() and _runs_on(text[start : end.start() + 1], text[end.end() : end.end() + 4]):
            continue
        spans.append((start, end.end()))
        start = end.end()
    spans.append((start, len(text)))
    return [
        (end - len(text[start:end].lstrip()), start + len(text[start:end].rstrip()))
        for start, end in spans
        if text[start:end].strip()
    ]


def _runs_on(before: str, after: str) -> bool:
    tail = before[-24:]
    if _COMPANY_SUFFIX.search(tail):
        return not after.startswith(("The ", "It ", "This", "We "))
    if _DOTTED_DATE.search(tail) and (after[:1].isdigit() or has_hangul(after)):
        return True
    return (after[:1].isascii() and after[:1].islower()) or bool(_NOT_AN_END.search(tail))


def sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text)]


def join_cells(cells: Iterable[str]) -> str:
    """A table row as one line."""
    return " | ".join(one_line(cell).replace("|", "\\|") for cell in cells).strip()


def split_cells(line: str) -> list[str]:
    return [cell.strip().replace("\\|", "|") for cell in _CELL_BORDER.split(line)]
