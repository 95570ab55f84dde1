"""Which of a long table's rows are worth a vector. Ids and figures mean nothing to an embedder; keywords find them."""

from __future__ import annotations

import re
from collections import defaultdict

from research_agent.language.english import STOP_WORDS
from research_agent.types import Passage

_ALWAYS_TAKEN = 50  # passages of a document's tables
_LABELS = 200  # a column with more different values than this holds names, unless they are prose
_WORD = re.compile(r"(?<!\S)[^\w\s]*+([^\W\d_][^\d\s@_]*+)(?!\S)")
_UNSPACED = re.compile("[가-힣ぁ-ヿ一-鿿]")


class RowSampler:
    """Takes a document's passages in order, and passes over those whose rows say nothing new in words."""

    def __init__(self) -> None:
        self._seen: defaultdict[tuple[str, ...], dict[int, set[str]]] = defaultdict(dict)  # by table and column
        self._passages = 0

    def takes(self, passage: Passage) -> bool:
        if not passage.is_table or passage.page:
            return True
        self._passages += 1
        is_new = self._passages <= _ALWAYS_TAKEN
        columns = self._seen[passage.heading, passage.sheet, passage.caption, passage.columns]
        for row in passage.table_rows:
            for at, cell in enumerate(row.cells):
                seen, words = columns.setdefault(at, set()), _WORD.findall(cell)
                syllables = "" if cell.isascii() else "".join(_UNSPACED.findall(cell))
                wording = " ".join(words) + syllables
                if wording not in seen and (len(seen) < _LABELS or len(syllables) > 4 or _is_prose(words)):
                    seen.add(wording)
                    is_new = True
        return is_new


def _is_prose(words: list[str]) -> bool:
    """Rather than a name or an address, whose words all have capitals."""
    has_plain_word = any(word.islower() or (len(word) > 2 and word.lower() in STOP_WORDS) for word in words)
    return len(words) > 4 or (len(words) > 1 and has_plain_word)
