"""Tidying and comparing text, and telling English from Korean."""

from __future__ import annotations

import re
import unicodedata
from typing import Literal

Language = Literal["en", "ko"]

_KOREAN_WORD = re.compile(r"[가-힣]+")
_HAN_OR_KANA = re.compile(r"[ぁ-ヿ一-鿿]")
_LATIN_WORD = re.compile(r"[A-Za-z]+")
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


def overlap(one: str, other: str) -> bool:
    """Whether either text holds the other, as two quotes of one sentence do."""
    one, other = squeeze(one), squeeze(other)
    return one in other or other in one


def language_of(text: str) -> Language:
    # Korean writing borrows English names freely, and English writing seldom holds much Hangul.
    korean = len(_KOREAN_WORD.findall(text))
    return "ko" if korean and 2 * korean >= len(_LATIN_WORD.findall(text)) else "en"


def is_cjk(text: str) -> bool:
    """Whether it is Korean, Chinese or Japanese, which the English models cannot read."""
    return language_of(text) == "ko" or len(_HAN_OR_KANA.findall(text)) > len(_LATIN_WORD.findall(text))


def needs_multilingual_model(query: str, text: str = "") -> bool:
    """Whether an English model cannot read them. One Korean word is enough in a query, but not in a longer text."""
    return has_hangul(query) or is_cjk(query) or is_cjk(text)


def has_hangul(text: str) -> bool:
    return _KOREAN_WORD.search(text) is not None
