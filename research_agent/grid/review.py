"""A grid with a person's marks laid over it, and set against the files as they were last read."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from research_agent.grid.columns import Column
from research_agent.grid.marks import Kind, Mark
from research_agent.library.store import StoredFile
from research_agent.report import grids
from research_agent.report.model import Grid, GridCell, GridRow


@dataclass(frozen=True)
class Reviewed:
    key: str  # the same while rows arrive, and however they are sorted
    column: Column
    read: GridCell
    source: str  # under its present name
    version: str
    mark: Mark | None

    @property
    def reading(self) -> str:
        return grids.shown(self.read)

    @property
    def text(self) -> str:
        """What the cell says. A correction stands in place of the reading, and so does what was confirmed."""
        return self.mark.text if self.mark else self.reading

    @property
    def is_own(self) -> bool:
        """Whether the text is the person's, with no checked quote behind it."""
        return self.mark is not None and (self.mark.kind == "corrected" or self.text != self.reading)

    @property
    def doubt(self) -> str:
        """Why the mark needs another look."""
        if self.mark is None:
            return ""
        if self.mark.version != self.version:
            return "source_changed"
        is_reread = self.mark.kind == "confirmed" and self.is_own and self.read.state != "not_reached"
        return "read_otherwise" if is_reread else ""

    def marked(self, kind: Kind, correction: str) -> Mark | None:
        """The new mark; None if it would repeat the last, as on a double click."""
        text = correction if kind == "corrected" else self.reading
        if self.mark and (self.mark.kind, self.mark.text, self.mark.version) == (kind, text, self.version):
            return None
        now = datetime.now().astimezone().isoformat(timespec="seconds")
        return Mark(self.source, self.column.question, kind, text, self.version, now)


@dataclass(frozen=True)
class ReviewedRow:
    key: str
    read: GridRow
    cells: list[Reviewed]
    is_listed: bool  # its document can be opened
    is_outdated: bool  # a file that it quotes has changed or gone


def reviewed(
    grid: Grid, columns: Sequence[Column], marks: Sequence[Mark], files: Sequence[StoredFile]
) -> list[ReviewedRow]:
    hashes = {file.source: file.hash for file in files}
    names = {file.hash: file.source for file in files}

    def present(source: str, content: str | None) -> str:
        """A renamed file is followed by its content."""
        return source if source in hashes else names.get(content or "", source)

    latest = {(present(mark.source, mark.version.partition(" ")[0]), mark.question): mark for mark in marks}

    def of_row(row: GridRow) -> ReviewedRow:
        quoted = {each.source or "": each.hash for cell in row.cells for each in cell.citations}
        sources = [present(source, quoted.get(source)) for source in (row.source, *row.amendments)]
        version = " ".join(hashes.get(source, "") for source in sources)
        key = hashlib.sha256(row.source.encode(errors="replace")).hexdigest()[:12]
        cells = [
            Reviewed(f"{key}-{at}", column, cell, sources[0], version, latest.get((sources[0], column.question)))
            for at, (column, cell) in enumerate(zip(columns, row.cells, strict=True))
        ]
        is_outdated = any(hashes.get(present(source, content)) != content for source, content in quoted.items())
        return ReviewedRow(key, row, cells, sources[0] in hashes, is_outdated)

    return list(map(of_row, grid.rows))
