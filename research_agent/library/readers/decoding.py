"""Bytes to text."""

from __future__ import annotations

import re

import charset_normalizer

from research_agent.errors import UnreadableError
from research_agent.language.text import nfc
from research_agent.settings import Settings

_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")


def decode(data: bytes, settings: Settings) -> str:
    # Left to its scores, the library reads valid UTF-8 with a few signs such as ° or β as CP949.
    matches = charset_normalizer.from_bytes(data, cp_isolation=list(settings.encodings), threshold=100)
    match = next((match for match in matches if match.encoding == "utf_8"), matches.best())
    if match is None or str(match).count("\0") > len(data) / 100:
        raise UnreadableError(
            f"not text in {', '.join(settings.encodings)}; save it as UTF-8 or add its encoding to RESEARCH_ENCODINGS"
        )
    return _TERMINAL_COLOUR.sub("", nfc(str(match))).replace("\r\n", "\n").replace("\r", "\n")
