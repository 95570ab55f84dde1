"""Numbers as people write them: digits, English words and Korean numerals."""

from __future__ import annotations

import re
from decimal import Decimal

from research_agent.language.figures.units import SCALE_WORDS, any_of

DIGITS = r"(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+)(?:\.[0-9]+)?|\.[0-9]+"
# "1.234,50" and "1 234,50 €" can be nothing else. "12,50" can, except beside a euro sign.
DECIMAL_COMMA = (
    r"[0-9]{1,3}(?:\.[0-9]{3})+,[0-9]{1,2}(?![0-9])"
    r"|(?:[0-9]{1,3}(?: [0-9]{3})+|[0-9]+),[0-9]{1,2}(?= ?(?:€|EUR\b|euros?\b))"
    r"|(?:(?<=€)|(?<=€ )|(?<=EUR ))[0-9]+,[0-9]{1,2}(?![0-9])"
)

_ENGLISH = dict(
    zip(
        re.findall(
            r"\w+",
            "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
            "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety",
        ),
        [*range(20), *range(20, 100, 10)],
        strict=True,
    )
)
_ONES = any_of(word for word, value in _ENGLISH.items() if 0 < value < 10)
_TENS = any_of(word for word, value in _ENGLISH.items() if value >= 20)
_UNDER_100 = rf"(?:(?:{_TENS})(?:[ -](?:{_ONES}))?|{any_of(_ENGLISH)})\b"
_SCALE = rf"(?:{any_of(SCALE_WORDS)})\b"
ENGLISH_WORDS = (
    rf"(?i:\b(?:{_UNDER_100}|(?:half )?a(?= {_SCALE}))(?:(?:[ -]{_SCALE})+(?:(?: and)? {_UNDER_100})?)*"
    r"(?: and a half)?)"
)

_KOREAN_DIGITS = {digit: value for value, digit in enumerate("일이삼사오육칠팔구", 1)}
_KOREAN_SMALL = {"십": 10, "백": 100, "천": 1000}
_KOREAN_LARGE = {"만": 10**4, "억": 10**8, "조": 10**12}


def _korean_mixed(trillion: str) -> str:
    scale = rf"(?:[십백천]?(?:만(?!큼|[료기족점])|억|{trillion})|[십백천])"
    return (
        rf"(?:{DIGITS})(?:여|여? (?=[천백]?[만억조]? ?(?:원|달러|명|개|건)))?{scale}"
        rf"(?: ?(?:{DIGITS}){scale})*(?:[0-9][0-9,]{{0,4}}(?<!,)| [0-9][0-9,]{{0,4}}(?= ?원))?"
    )


# In prose a bare "5조" is an article of a contract; the trillion has a currency or further digits after it.
KOREAN_MIXED = _korean_mixed(r"조(?= ?(?:원|달러|엔|위안|유로|[0-9][0-9,]*[천백억]))")
KOREAN_IN_FORMULA = _korean_mixed("조")
KOREAN_WORDS = (
    r"(?<![가-힣0-9])(?:[일이삼사오육칠팔구]?[십백천만억] ?){1,16}[일이삼사오육칠팔구]?"
    r"(?<![가-힣] [일이삼사오육칠팔구])"
    r"(?<! )(?= ?(?:원(?![가-힣])|원[정을이은의에으입]|달러|퍼센트|개월))"
)
NATIVE_KOREAN = {
    "한": 1, "두": 2, "세": 3, "석": 3, "네": 4, "넉": 4, "다섯": 5, "여섯": 6, "일곱": 7, "여덟": 8, "아홉": 9,
    "열": 10, "열한": 11, "열두": 12, "스무": 20, "서른": 30,
}  # fmt: skip
KOREAN_DAYS = {"이틀": 2, "사흘": 3, "나흘": 4, "닷새": 5, "일주일": 7, "열흘": 10, "보름": 15}

# Every number has one of these near its start, and they are far quicker to look for.
TELLTALE = re.compile(
    r"[0-9]|\b(?=[zotfsenhmbZOTFSENHMB])(?i:zero|one|tw[oe]|th[rio]|fo[ur]|fi[vf]|six|seven|eight|nine|ten|eleven|"
    r"hundred|[mb]illion|trillion)|[십백천만억][ 일이삼사오육칠팔구]{0,2}[십백천만억원달퍼개]|"
    r"[한두세석네넉섯곱덟홉열무른] [달시주명개곳배번가건차]|" + any_of(KOREAN_DAYS)
)


def read_digits(text: str) -> tuple[Decimal, Decimal]:
    """The value, and what its last digit is worth."""
    has_decimal_comma = re.search(r",[0-9]{1,2}$", text)
    digits = re.sub("[. ]", "", text).replace(",", ".") if has_decimal_comma else text.replace(",", "")
    return Decimal(digits), Decimal(1).scaleb(-len(digits.partition(".")[2]))


def read_english(text: str) -> Decimal:
    total = group = Decimal(0)
    for word in re.findall(r"and a half|half a|[a-z]+", text.lower()):
        if word in ("and a half", "half a"):
            group += Decimal("0.5")
        elif word == "hundred":
            group *= 100
        elif word in SCALE_WORDS:
            total, group = total + group * SCALE_WORDS[word], Decimal(0)
        elif word != "and":
            group += _ENGLISH.get(word, 1)
    return total + group


def read_korean(text: str) -> tuple[Decimal, Decimal]:
    """The value of "3억 5천만" or "오백만", and what its last digit is worth."""
    total = group = pending = Decimal(0)
    step = Decimal(1)
    for token in re.findall(rf"{DIGITS}|[일이삼사오육칠팔구십백천만억조]", text):
        if token in _KOREAN_SMALL:
            group, pending = group + (pending or 1) * _KOREAN_SMALL[token], Decimal(0)
            step *= _KOREAN_SMALL[token]
        elif token in _KOREAN_LARGE:
            total += (group + pending or 1) * _KOREAN_LARGE[token]
            group = pending = Decimal(0)
            step *= _KOREAN_LARGE[token]
        else:
            pending, step = read_digits(str(_KOREAN_DIGITS.get(token, token)))
    return total + group + pending, step
