"""What a reader makes of a file: headings, paragraphs and tables in reading order, as plain NFC text."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal


@dataclass
class Heading:
    text: str
    level: int = 1
    page: int | None = None
    kind: Literal["heading"] = "heading"


@dataclass
class Paragraph:
    """Wrapped lines are joined: a line break that remains is meant, as between list items or "key: value" lines."""

    text: str
    page: int | None = None
    kind: Literal["paragraph"] = "paragraph"


@dataclass
class Table:
    """Every row is as wide as `columns`, which is empty only where the table has no header."""

    columns: list[str]
    rows: list[list[str]]
    page: int | None = None
    caption: str = ""  # title rows and the unit line
    sheet: str = ""
    row_numbers: list[int] = field(default_factory=list)  # as a spreadsheet shows them; only for sheets and CSV
    doubtful_marks: bool = False  # whether its 1.250 is a thousand could not be told
    kind: Literal["table"] = "table"


Block = Heading | Paragraph | Table


@dataclass
class Document:
    blocks: list[Block]
    title: str = ""  # from the content, never from the file's name
    page_name: Literal["p.", "slide"] = "p."
    problems: list[str] = field(default_factory=list)  # parts that were not read, each with its reason
