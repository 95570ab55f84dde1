"""What is said about tables, in the reader's language."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from research_agent.language.text import shorten
from research_agent.templating import labels

_LISTED = 5


def table_labels(language: str) -> dict[str, Any]:
    return labels(language, "table_labels.yaml")


@dataclass(frozen=True)
class Note:
    """Something that was left out or left untyped. One without a column holds for the whole table."""

    kind: str
    column: str = ""
    rows: Sequence[int] = ()
    examples: Sequence[str] = ()

    def worded(self, table: str, language: str) -> str:
        words = table_labels(language)
        rows = ", ".join(map(str, self.rows[:_LISTED]))
        if len(self.rows) > _LISTED:
            rows = words["and_more"].format(rows, len(self.rows) - _LISTED)
        return str(words["notes"][self.kind]).format(
            table=table,
            column=self.column,
            rows=words["rows" if len(self.rows) > 1 else "row"].format(rows),
            examples=", ".join(f"“{shorten(each, 30)}”" for each in list(dict.fromkeys(self.examples))[:3]),
        )
