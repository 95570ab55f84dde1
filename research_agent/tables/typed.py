"""A table as records: named and typed columns, without its totals."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from research_agent.errors import ToolError
from research_agent.language.text import one_line, squeeze
from research_agent.library.document import Table
from research_agent.library.store import StoredFile
from research_agent.tables.columns import Column, typed_column
from research_agent.tables.totals import summary_rows
from research_agent.tables.wording import Note


@dataclass
class TypedTable:
    """The work is done when `rows` or `columns` is first asked for."""

    name: str
    file: StoredFile
    block: Table

    @cached_property
    def column_names(self) -> list[str]:
        names: dict[str, str] = {}
        for number, given in enumerate(self.block.columns or [""] * len(self.block.rows[0]), 1):
            name = base = one_line(given) or f"column_{number}"
            copy = 1
            while name.casefold() in names:
                name = f"{base}_{(copy := copy + 1)}"
            names[name.casefold()] = name
        return list(names.values())

    @property
    def rows(self) -> dict[int, list[str]]:
        """Each record's cells as typed, by its number in the sheet."""
        return self._records[0]

    @cached_property
    def columns(self) -> list[Column]:
        numbers, rows = list(self.rows), self.rows.values()
        return [
            typed_column(name, [row[at].strip() for row in rows], numbers, doubtful_marks=self.block.doubtful_marks)
            for at, name in enumerate(self.column_names)
        ]

    def column(self, name: str) -> Column:
        for column in self.columns:
            if squeeze(column.name) == squeeze(name.strip('"')):
                return column
        raise ToolError(f"{self.name} has no column {name!r}. It has: {', '.join(self.column_names)}.")

    def notes(self, columns: Iterable[Column], language: str) -> list[str]:
        """What a reader should know of a result that rests on these columns."""
        notes = [*self._records[1], *(note for column in columns for note in column.notes)]
        return [note.worded(self.name, language) for note in notes]

    def as_csv(self) -> str:
        """The records with plain numbers and ISO dates, for other programs."""
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        writer.writerow(self.column_names)
        writer.writerows(zip(*(column.values for column in self.columns), strict=True))
        return text.getvalue()

    @cached_property
    def _records(self) -> tuple[dict[int, list[str]], list[Note]]:
        rows = self.block.rows
        numbers: Sequence[int] = self.block.row_numbers or range(1, len(rows) + 1)
        totals, doubtful = summary_rows(rows)
        headers = [index for index, row in enumerate(rows) if row == self.block.columns]
        found = {"totals": totals, "headers": headers, "like_totals": doubtful}
        notes = [Note(kind, rows=[numbers[index] for index in indexes]) for kind, indexes in found.items() if indexes]
        left_out = {*totals, *headers}
        return {numbers[index]: row for index, row in enumerate(rows) if index not in left_out}, notes
