"""A cell's short value. It is always the clause's own words, and is left out where the clause has several."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from datetime import date

from research_agent.grid.reading import Found
from research_agent.language import english
from research_agent.language.figures import Figure, find_figures
from research_agent.language.figures.units import DURATIONS
from research_agent.language.numbering import likely_number
from research_agent.language.text import one_line
from research_agent.report.model import GridCell, ValueType
from research_agent.types import Citation

_LONGEST = 60  # characters
_WORDS_IN_A_NAME = 6
_WORDS_IN_AN_OPENING = 4
_BEFORE_A_WINDOW = re.compile(english.BEFORE_A_WINDOW, re.IGNORECASE)


def cell_of(found: Found, kind: ValueType) -> GridCell:
    cell, chosen = GridCell(found.state, citations=found.citations), _bare(found.value or "")
    if found.state != "answered" or kind == "yes_no":
        return replace(cell, value=found.yes_no)
    if not chosen or _is_one_of_several_cases(found.citations):
        return cell
    if kind == "name" and len(chosen.split()) > _WORDS_IN_A_NAME and chosen == _bare(found.citations[0].quote):
        return replace(cell, state="unsure")  # the reader found no name in the sentence, and gave all of it
    among, start = find_figures(found.said), found.said.find(chosen)
    if chosen == likely_number(found.said, among).rstrip().removesuffix("."):
        return cell
    among = [each for each in among if start >= 0 and each.start < start + len(chosen) and start < each.end]
    if kind == "name" and any(each.text == chosen for each in among):
        return cell
    fitting = [each for each in among if _fits(each, kind, chosen)]
    if fitting and all(each.same_as(fitting[0]) for each in fitting):
        if kind != "period" and _is_a_window(fitting[0], found.said):
            return cell
        return _typed(replace(cell, value=fitting[0].text), fitting[0])
    return replace(cell, value=chosen) if kind in ("text", "name") and len(chosen) <= _LONGEST else cell


def typed_by_hand(text: str, kind: ValueType) -> GridCell:
    """A person's own words, with the figure that they sort by."""
    return cell_of(Found("answered", said=text, value=text), "text" if kind == "name" else kind)


def _fits(figure: Figure, kind: ValueType, chosen: str) -> bool:
    match kind:
        case "date":
            # With no year it is part of a rule: "the Friday closest to 30 November".
            return figure.unit == "date" and all(year for year, _, _ in figure.dates)
        case "period":
            return figure.unit in DURATIONS
        case "amount":
            return figure.unit not in ("date", "time", "calendar_year")
    return kind == "text" and bool(figure.unit) and 2 * len(figure.text) > len(chosen)


def _is_one_of_several_cases(citations: list[Citation]) -> bool:
    """Sentences of one clause that open alike: "If the buyer is in Europe, ...", "If the buyer is elsewhere, ..."."""
    openings = [
        (each.source, each.locator, each.quote.split()[:_WORDS_IN_AN_OPENING]) for each in citations if not each.columns
    ]
    return bool(openings) and openings[0] in openings[1:]


def _is_a_window(figure: Figure, said: str) -> bool:
    return figure.unit in DURATIONS and bool(_BEFORE_A_WINDOW.search(said[: figure.start]))


def _typed(cell: GridCell, figure: Figure) -> GridCell:
    if not figure.dates:
        # In a table a number's scale or sign may be given elsewhere, so it stays text.
        in_a_table = any(cited.columns for cited in cell.citations[:1])
        is_plain = figure.unit not in ("time", "calendar_year") and not (figure.bracketed or in_a_table)
        return replace(cell, number=float(figure.value), unit=figure.unit) if is_plain else cell
    if len(figure.dates) == 1:  # 03/04/2025 has two readings
        with suppress(ValueError):  # no day
            return replace(cell, date=date(*figure.dates[0]).isoformat())
    return cell


def _bare(text: str) -> str:
    return one_line(text).strip(" ,;:.")
