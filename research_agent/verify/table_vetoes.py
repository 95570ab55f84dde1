"""Ways in which a claim misreads a quoted row: the wrong column, the wrong row, a yes for a no."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from research_agent.language.figures import find_figures
from research_agent.language.figures.notes import read_notes
from research_agent.language.figures.stating import Mention, states
from research_agent.language.figures.units import CURRENCIES
from research_agent.language.negation import NEGATION, yes_or_no
from research_agent.language.overlap import content_terms, content_words, coverage
from research_agent.language.sentences import clauses
from research_agent.language.text import language_of
from research_agent.verify.figures import claimed_in, mentions_in, notes_of
from research_agent.verify.located import LocatedQuote

Axis = Literal["column", "row"]

_COMPARISON = re.compile(r"(?i:\b(?:from|than|versus|vs|compared)\b)|에서|보다|대비")
_UNSCALED = re.compile(r"(?i:\b(?:per|price|eps|basic|diluted|average|rate)\b)|주당|단가|인당")
_LACKS = re.compile(
    rf"{NEGATION.pattern}|(?i:\b(?:lack|exclud|omit|miss|unavailable|unsupported))|미포함|미지원|제외|빠"
)


@dataclass(frozen=True)
class _Cell:
    names: dict[Axis, str]
    mention: Mention


def table_objection(claim: str, located: Sequence[LocatedQuote]) -> str:
    tables = [cited for cited in located if cited.rows]
    if not tables:
        return ""
    # A figure that a calculation gives too may be the result, and not the cell.
    calculated = any(cited.evidence.kind == "calculation" for cited in located)
    misread = "" if calculated else _wrong_cell(claim, tables) or _dropped_scale(claim, tables)
    return misread or _unquoted_row(claim, tables) or _wrong_answer(claim, tables)


def _dropped_scale(claim: str, tables: Sequence[LocatedQuote]) -> str:
    """$2,018 for 2,018 in a table of millions."""
    if read_notes(claim).scales:
        return ""
    for table in tables:
        item = table.evidence
        for row in table.rows:
            for column, cell in row:
                scales = read_notes(f"{item.heading}\n{item.caption}\n{column}").scales
                if not scales or _UNSCALED.search(f"{row[0][1]} {column}"):
                    continue
                bare = {abs(f.value) for f in find_figures(cell) if f.scale == 1 and f.unit in ("", *CURRENCIES)}
                for figure in find_figures(claim):
                    if figure.unit in CURRENCIES and figure.value and abs(figure.value) in bare:
                        return f"The table is in units of {max(scales):,}, and {figure.text} is not. Give its scale."
    return ""


def _wrong_cell(claim: str, tables: Sequence[LocatedQuote]) -> str:
    cells = [
        _Cell({"row": row[0][1], "column": column}, mention)
        for table in tables
        for notes in [notes_of(table)]
        for row in table.rows
        for column, cell in row[1:]
        for mention in mentions_in(f"| {cell} |", notes)
    ]
    placed = [
        (mention.figure.text, holders)
        for mention in claimed_in(claim)
        if mention.figure.unit != "calendar_year"
        and (holders := [cell for cell in cells if states(cell.mention, mention)])
    ]
    axes: tuple[Axis, ...] = ("column", "row")
    for axis in axes:
        used = {cell.names[axis] for _, holders in placed for cell in holders}
        for figure, holders in placed:
            own, unit = [cell.names[axis] for cell in holders], holders[0].mention.figure.unit
            for rival in (cell.names[axis] for cell in cells if cell.mention.figure.unit == unit):
                if rival not in used and all(_names_instead(claim, rival, name) for name in own):
                    return f'{figure} is in the {axis} "{own[0]}", not "{rival}". Use the right {axis}.'
        if len(placed) == 2 and all(len(holders) == 1 for _, holders in placed):
            (first, [first_cell]), (second, [second_cell]) = placed
            alike = first_cell.mention.figure.unit == second_cell.mention.figure.unit
            if alike and _are_crossed(claim, first_cell.names[axis], second_cell.names[axis]):
                return f"{first} and {second} are in each other's {axis}. Swap them."
    return ""


def _named_at(claim: str, name: str, other: str) -> int | None:
    """Where the claim has the words that tell this column or row from the other."""
    telling = set(content_terms(name)) - set(content_terms(other))
    written = content_terms(claim)
    found = telling.intersection(written)
    if not found or 2 * len(found) < len(telling):
        return None
    return min(map(written.index, found))


def _names_instead(claim: str, rival: str, own: str) -> bool:
    telling = set(content_terms(own)) - set(content_terms(rival))
    if not telling:
        return bool(own) and own != rival and coverage(rival, claim) == 1  # "Pro Plus" for "Pro"
    return telling.isdisjoint(content_terms(claim)) and _named_at(claim, rival, own) is not None


def _are_crossed(claim: str, first: str, second: str) -> bool:
    at_first, at_second = _named_at(claim, first, second), _named_at(claim, second, first)
    # "In 2019 sales rose from 5 in 2018 to 7" names them in the other order, and is right.
    return at_first is not None and at_second is not None and at_first > at_second and not _COMPARISON.search(claim)


def _unquoted_row(claim: str, tables: Sequence[LocatedQuote]) -> str:
    """The claim names another row of the table, and none of the quoted ones."""
    quoted = [row[0][1] for table in tables for row in table.rows]
    for table in tables:
        for row in table.evidence.table_rows:
            label, *cells = row.cells
            # A row without values is a heading of the rows below it.
            is_named = any(cells) and content_words(label) and coverage(label, claim) == 1
            if is_named and all(_names_instead(claim, label, own) for own in quoted):
                return f'The claim is about "{label}", and the quoted row about "{quoted[0]}". Quote the right row.'
    return ""


def _wrong_answer(claim: str, tables: Sequence[LocatedQuote]) -> str:
    rows = [row for table in tables for row in table.rows]
    for column, cell in rows[0] if len(rows) == 1 else ():
        if yes_or_no(cell) is not False or not content_words(column) or language_of(column) != language_of(claim):
            continue
        naming = [clause for clause in clauses(claim) if coverage(column, clause) == 1]
        if naming and not any(_LACKS.search(clause) for clause in naming):
            return f'The row says "{cell}" under "{column}". Say it as the row does.'
    return ""
