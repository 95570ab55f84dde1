"""Keywords: English stems, Korean bigrams, and codes such as `RX-200`, `C++` and `제5조`."""

from __future__ import annotations

import re
import threading
import unicodedata
from functools import lru_cache
from itertools import pairwise

import Stemmer

STOP_WORDS = frozenset(
    """a about also am an and any are as at be been being but by can could did do does doing for from had has have
    having he her hers him his how i if in into is it its me much many my of on or our ours please s she should so
    some such t tell than that the their theirs them then there these they this those to was we were what when where
    which while who whom whose why will with would you your yours""".split()  # noqa: SIM905
)
# Words that only make a sentence a question.
KOREAN_ASKING = re.compile(
    r"(?<![가-힣])(?:무엇|뭐|뭔|무슨|어떤|어떠|어떻|어느|어디|언제(?!나)|누구|누가|얼마|며칠|몇|왜(?![가-힣])|알려|설명[하해])[가-힣]*"
    r"|(?:인가요?|입니까|습니까|나요|은가요|[은는인]지|일까요?|[예에]요)(?=\s*[?.]?\s*$|\s*\?)"
)

_UNSPACED = "가-힣ぁ-ヿ一-鿿"
_PIECE = re.compile(rf"[{_UNSPACED}]|\d+(?:[.,]\d+)*|[^\W\d_{_UNSPACED}]+(?:\+\+|#)?")
_WORD = re.compile(r"[^\W_]+(?:(?:[-&]|(?<=\d)[.,](?=\d))[^\W_]+)*(?:\+\+|#)?")
_SYLLABLE = re.compile(f"[{_UNSPACED}]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_stemmer, _stemming = Stemmer.Stemmer("english", 0), threading.Lock()


def words(text: str) -> list[str]:
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    return _WORD.findall(text.casefold())


def terms(text: str) -> list[str]:
    return [term for word in words(text) for term in _word_terms(word)]


def query_terms(query: str) -> list[str]:
    return terms(KOREAN_ASKING.sub(" ", query)) or terms(query)


@lru_cache(maxsize=200_000)
def _word_terms(word: str) -> tuple[str, ...]:
    pieces = [piece.replace(",", "") for piece in _PIECE.findall(word)]
    others = [piece for piece in pieces if not _SYLLABLE.match(piece)]
    found = [_stem(piece) for piece in others if piece not in STOP_WORDS]
    if len(others) > 1 and ("&" in word or any(piece[0].isdigit() for piece in others)):
        found.append("".join(others))
    # Bigrams find a Korean noun whatever particle follows it; the first syllable finds one-syllable nouns.
    found += [first + second for first, second in pairwise(pieces) if _SYLLABLE.search(first + second)]
    if pieces and _SYLLABLE.match(pieces[0]):
        found.append(pieces[0])
    return tuple(found)


def _stem(word: str) -> str:
    with _stemming:
        return str(_stemmer.stemWord(word))
