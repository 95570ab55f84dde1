"""Bytes to text."""

from __future__ import annotations

import re

import charset_normalizer
from charset_normalizer import CharsetMatch
from charset_normalizer.utils import any_specified_encoding, iana_name

from research_agent.errors import UnreadableError
from research_agent.language.text import nfc
from research_agent.settings import Settings

_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_RIVALS = "cp949 cp1252 cp932 gb18030 euc_jp big5 cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp1257 cp874".split()
_CHAOS_MARGIN = 0.2
_HANJA = "[\u4e00-\u9fff\uf900-\ufaff]"
# What other languages turn into in the two default encodings, where the library sees nothing wrong.
_NOT_KOREAN = re.compile(f"[가-힣A-Za-z]{_HANJA}|{_HANJA}[a-z]|[\u3165-\u318c]|[Α-ωⅰ-ⅹ]{{3}}")
_NOT_WESTERN = re.compile(
    r"""[À-ÖØ-öø-ÿ]{4}  # another script
    | [ÂÃ][¡-¿] | â€  # UTF-8 with a stray byte
    | [a-z][³¹¿¾][a-zà-ÿ] | [a-z]{3}³[ ][a-z] | œ[cæ] | [aeioyœ]æ\b  # Polish
    | ì[a-z] | [øè]í | \b[Pp]øe[dsk] | [a-z]è[kn][aáyý]  # Czech
    | [a-z]õ\b | õ(?!e)\w*[áé] | [áé]\w*õ(?!e)  # Hungarian
    | [a-z]{2}ý[nlþ] | ý\w*ý | [aeüý]þ[timlý] | ëj  # Turkish and Lithuanian""",
    re.VERBOSE,
)


def decode(data: bytes, settings: Settings) -> str:
    """As UTF-8 if it can be, or else in the first of the allowed encodings that makes sense of it."""
    allowed = [iana_name(name, strict=False) for name in settings.encodings]
    is_insisted = sum(not name.startswith("utf") for name in allowed) == 1
    declared = any_specified_encoding(data) if data[:99].lstrip().startswith(b"<") else None
    if declared and declared != "latin_1":  # which pages say when they mean cp1252
        allowed.insert(0, declared)
    # The library's own threshold refuses valid UTF-8 with many signs, so each reading is held against its rivals.
    matches = charset_normalizer.from_bytes(
        data, cp_isolation=allowed + _RIVALS, threshold=100, preemptive_behaviour=False
    )
    readings = {name: match for match in matches for name in match.could_be_from_charset}
    for name in sorted(allowed, key=lambda name: name != "utf_8"):
        match = readings.get(name)
        if match and str(match).count("\0") <= len(data) / 100 and _makes_sense(name, match, matches[0], is_insisted):
            return _TERMINAL_COLOUR.sub("", nfc(str(match))).replace("\r\n", "\n").replace("\r", "\n")
    raise UnreadableError(
        f"not text in {', '.join(settings.encodings)}; save it as UTF-8 or name its encoding, as in "
        "RESEARCH_ENCODINGS=utf_8,cp932 (Japanese), gb18030 (Chinese), cp1251 (Cyrillic) or cp1250 (Central European)"
    )


def _makes_sense(name: str, match: CharsetMatch, best: CharsetMatch, is_insisted: bool) -> bool:
    if name.startswith("utf") or (is_insisted and name in ("cp949", "cp1252")):
        return True
    text = str(match)[:200_000]
    letters = "".join(re.findall(r"[^\W\x00-\x7f]", text))
    if name == "cp949":
        # Japanese and Chinese also land on the rare syllables that CP949 added, which EUC-KR has to spell out.
        rare = sum(len(letter.encode("euc_kr", "ignore")) > 2 for letter in letters)
        is_hangul = len(re.findall(_HANJA, letters)) < len(letters) / 8
        return len(_NOT_KOREAN.findall(text)) + rare <= len(letters) / 20 and (is_hangul or not best < match)
    is_foreign = name == "cp1252" and len(_NOT_WESTERN.findall(text)) > len(letters) / 100
    return not is_foreign and match.chaos <= best.chaos + _CHAOS_MARGIN
