"""Fills a grid: from the store what was read before, and the rest a few cells at a time."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache

from research_agent.errors import OverBudgetError, ToolError
from research_agent.grid.columns import Column
from research_agent.grid.reading import CellReader, Files, Found
from research_agent.grid.values import cell_of
from research_agent.library.library import Library
from research_agent.library.store import StoredFile
from research_agent.report.model import Grid, GridCell, GridRow, ValueType

_FAILURES_IN_A_ROW = 6  # then the model's server is taken to be down


def rows_of(files: Sequence[StoredFile], library: Library, *, with_amendments: bool) -> list[Files]:
    sources, profiles = {file.source for file in files}, library.profiles

    def head(source: str, seen: tuple[str, ...] = ()) -> str:
        amended = profiles.of(source).amends if with_amendments else None
        return head(amended, (*seen, source)) if amended in sources and amended not in seen else source

    rows: dict[str, list[StoredFile]] = {}
    for file in files:
        rows.setdefault(head(file.source), []).append(file)
    return [tuple(sorted(row, key=lambda file: file.source != first)) for first, row in rows.items()]


def rows_of_parties(files: Sequence[StoredFile], library: Library) -> list[Files]:
    """Returns each party's documents, led by one that is in force and amends no other."""
    profiles, rows = library.profiles, dict[str, list[StoredFile]]()
    for file in files:
        if (profile := profiles.of(file.source)).is_party and not profile.is_retired:
            rows.setdefault(profile.subject, []).append(file)
    return [tuple(sorted(row, key=lambda file: profiles.of(file.source).status != "current")) for row in rows.values()]


@lru_cache(maxsize=20_000)  # the web page draws a grid again and again while it is filled
def _cell(stored: str, files: Files, kind: ValueType) -> GridCell:
    return cell_of(Found.from_json(stored, files), kind)


@dataclass
class Stop:
    reason: str = ""
    error: str = ""


class Filling:
    def __init__(self, library: Library, reader: CellReader, rows: list[Files], columns: Sequence[Column]) -> None:
        self._library, self._reader, self._rows, self._columns = library, reader, rows, columns
        cells = {reader.key(files, column): (files, column) for files in rows for column in columns}
        self._stored = library.store.cells(list(cells))
        self.missing = {key: cell for key, cell in cells.items() if key not in self._stored}
        self.stop, self._failures = Stop(), 0

    def read(self, threads: int, is_over: Callable[[], str], progress: Callable[[int, int], None]) -> None:
        """Each cell is stored as soon as it is read, so a run that is killed loses only those under way."""
        pool = ThreadPoolExecutor(threads, "cell")
        try:
            for done, _ in enumerate(pool.map(lambda key: self._read(key, is_over), self.missing), 1):
                progress(done, len(self.missing))
        finally:
            pool.shutdown(cancel_futures=True)
        if self.stop.error and not self.stop.reason:
            self.stop.reason = "provider_error"

    def _read(self, key: str, is_over: Callable[[], str]) -> None:
        if reason := self.stop.reason or is_over():
            self.stop.reason = reason
            return
        files, column = self.missing[key]
        try:
            self._stored[key] = self._reader.read(files, column).to_json()
        except OverBudgetError as error:
            self.stop.reason = error.bound
        except ToolError as error:
            self._failures += 1
            self.stop.error = str(error)
            if self._failures >= _FAILURES_IN_A_ROW:
                self.stop.reason = "provider_error"
        else:
            self._failures = 0
            self._library.store.keep_cell(key, files[0].digest, self._stored[key])

    def grid(self, unread: Sequence[str]) -> Grid:
        """`unread` names the files that could not be read, or not wholly."""
        profiles = self._library.profiles
        rows = [self._row(files, profiles.of(files[0].source).subject, unread) for files in self._rows]
        listed = {file.source for files in self._rows for file in files}
        rows += [
            GridRow(each, "", [GridCell("unreadable")] * len(self._columns)) for each in unread if each not in listed
        ]
        return Grid(
            [column.question for column in self._columns],
            sorted(rows, key=lambda row: row.source.casefold()),
            [column.heading or column.question for column in self._columns],
        )

    def _row(self, files: Files, subject: str, unread: Sequence[str]) -> GridRow:
        def cell(column: Column) -> GridCell:
            stored = self._stored.get(self._reader.key(files, column))
            with self._library.store.decoding():
                found = _cell(stored, files, column.value_type) if stored else GridCell("not_reached")
            # The answer may stand on a page that could not be read.
            is_hidden = found.state == "not_found" and any(file.source in unread for file in files)
            return GridCell("unreadable") if is_hidden else found

        first, *amendments = (file.source for file in files)
        return GridRow(first, subject, list(map(cell, self._columns)), amendments)
