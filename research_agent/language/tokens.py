"""Keywords: English stems, Korean bigrams, and codes such as `RX-200`, `C++` and `제5조`."""

from __future__ import annotations

import re
import threading
import unicodedata
from functools import lru_cache
from itertools import pairwise

import Stemmer

from research_agent.language.english import STOP_WORDS
from research_agent.language.korean import ASKING

_UNSPACED = "가-힣ぁ-ヿ一-鿿"
_PIECE = re.compile(rf"[{_UNSPACED}]|\d+(?:[.,]\d+)*|[^\W\d_{_UNSPACED}]+(?:\+\+|#)?")
_WORD = re.compile(r"[^\W_]+(?:(?:[-&]|(?<=\d)[.,](?=\d))[^\W_]+)*(?:\+\+|#)?")
_SYLLABLE = re.compile(f"[{_UNSPACED}]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_RAISED = re.compile(r"(?<=\d)[⁰¹²³⁴-⁹¼-¾①-⑳]")
_stemmer, _stemming = Stemmer.Stemmer("english", 0), threading.Lock()


def words(text: str) -> list[str]:
    if not text.isascii():
        text = _RAISED.sub(r" \g<0>", text)  # or 500¹ would become 5001
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    return _WORD.findall(text.casefold())


def terms(text: str) -> list[str]:
    return [term for word in words(text) for term in (_kept_terms if len(word) < 40 else _word_terms)(word)]


def query_terms(query: str) -> list[str]:
    return terms(ASKING.sub(" ", query)) or terms(query)


def _word_terms(word: str) -> tuple[str, ...]:
    pieces = [piece.replace(",", "") for piece in _PIECE.findall(word)]
    others = [piece for piece in pieces if not _SYLLABLE.match(piece)]
    found = [stem(piece) for piece in others if piece not in STOP_WORDS]
    if len(others) > 1 and ("&" in word or any(piece[0].isdigit() for piece in others)):
        found.append("".join(others))
    # Bigrams find a Korean noun whatever particle follows it; the first syllable finds one-syllable nouns.
    found += [first + second for first, second in pairwise(pieces) if _SYLLABLE.search(first + second)]
    if pieces and _SYLLABLE.match(pieces[0]):
        found.append(pieces[0])
    return tuple(found)


_kept_terms = lru_cache(maxsize=200_000)(_word_terms)  # not for text with no spaces, which would fill the memory


def stem(word: str) -> str:
    with _stemming:
        return str(_stemmer.stemWord(word))
