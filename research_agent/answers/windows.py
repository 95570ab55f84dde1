"""Cuts a passage into the runs of statements that the judge reads in one pass."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from research_agent.answers.statements import Span, Statement, statements_of
from research_agent.library.profiles import Profiles
from research_agent.types import Evidence

# In bytes, since a token is about four of them in Korean as in English.
WINDOW_BYTES = 520
_SETTING_CHARS = 140


@dataclass(frozen=True)
class Window:
    text: str  # opens with its party, title and headings
    statements: tuple[Statement, ...]
    spans: tuple[Span, ...]  # each statement's place in the text

    @property
    def evidence(self) -> Evidence:
        return self.statements[0].evidence


def windows_of(passage: Evidence, profiles: Profiles, size: int = WINDOW_BYTES) -> list[Window]:
    """Returns windows of about equal length that hold each of the passage's statements once."""
    pieces = list(_pieces(passage))
    total = sum(len(text.encode()) for _, text in pieces)
    count, before = math.ceil(total / size), 0
    runs: dict[int, list[tuple[Statement, str]]] = {}
    for statement, text in pieces:
        length = len(text.encode())
        runs.setdefault(int((before + length / 2) * count / total), []).append((statement, text))
        before += length
    return [_window(run, profiles) for run in runs.values()]


def row_windows(window: Window, profiles: Profiles) -> list[Window]:
    """Returns a window for each row of a table's window, and any other window as it is."""
    if not window.evidence.is_table:
        return [window]
    return [_window([(row, f"\n{row.core}")], profiles) for row in window.statements]


def setting_of(statement: Statement, profiles: Profiles) -> str:
    """Returns the party, title and headings that a statement stands under."""
    passage, profile = statement.evidence, profiles.of(statement.evidence.source)
    names = [passage.title, *passage.headings[-2:], passage.sheet, passage.caption]
    setting = " > ".join(dict.fromkeys(filter(None, names)))[-_SETTING_CHARS:]
    return f"{profile.subject} > {setting}" if profile.is_party and profile.subject not in setting else setting


def _pieces(passage: Evidence) -> Iterator[tuple[Statement, str]]:
    """Yields each statement after what stands between it and the last, such as a caption or the question it answers."""
    body, end = passage.body, 0
    for statement in statements_of(passage):
        start = -1 if passage.is_table else body.find(statement.core, end)
        if start < 0:
            yield statement, f"\n{statement.core}"
        else:
            yield statement, body[end : (end := start + len(statement.core))]


def _window(run: list[tuple[Statement, str]], profiles: Profiles) -> Window:
    first = run[0][0]
    text, spans = f"{setting_of(first, profiles)}: {first.lead_in}", []
    for statement, piece in run:
        text += piece
        spans.append((len(text) - len(statement.core), len(text)))
    return Window(text, tuple(statement for statement, _ in run), tuple(spans))
