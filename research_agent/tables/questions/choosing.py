"""Decides whether a question is for a table, and for which."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from research_agent.language.figures.periods import find_periods
from research_agent.language.text import language_of
from research_agent.language.tokens import terms
from research_agent.settings import Settings
from research_agent.tables.catalog import Catalog
from research_agent.tables.questions import phrases
from research_agent.tables.questions.meaning import Meaning
from research_agent.tables.questions.reading import TableQuestion
from research_agent.tables.questions.request import Request
from research_agent.tables.questions.words import Words
from research_agent.tables.typed import TypedTable
from research_agent.tables.wording import table_labels

_LONGEST_QUESTION, _OPENED, _REMEMBERED = 300, 8, 6
_QUOTABLE_ROWS = 6  # a table this short is a price list or the like, and quoting it hides nothing
_ONLY_OF_TABLES = ("share", "avg", "median", "most", "least", "chart", "themes")


def requests_for(question: str, earlier: Sequence[str], catalog: Catalog, settings: Settings) -> list[list[Request]]:
    """What is asked of each table that fits equally well, one request for each part of the question.

    If none is understood, the nearest miss alone. If the question is not for a whole table, nothing.
    """
    if len(question) > _LONGEST_QUESTION or phrases.ABOUT_RULES.search(question):
        return []
    thread, meaning = [question], Meaning(settings)
    for previous in reversed(earlier[-_REMEMBERED:]):
        if not (phrases.GOES_ON.match(thread[0]) or phrases.POINTS_BACK.search(thread[0]) or _is_bare(thread[0])):
            break
        thread.insert(0, previous)
    # A question that only looked like a follow-up is read again on its own.
    found = [_choose(each, catalog, meaning) for each in ([thread, [question]] if len(thread) > 1 else [thread])]
    return max(found, key=lambda readings: (bool(readings) and _is_understood(readings[0]), bool(readings)))


def _is_understood(reading: list[Request]) -> bool:
    return all(request.is_understood for request in reading)


def _content(question: str) -> list[str]:
    words = Words(question)
    for pattern in (*phrases.OPERATIONS.values(), phrases.NOUNS["rows"], phrases.NOUNS["sheet"]):
        words.take_all(pattern)
    return [words[span] for span in words.left_over()]


def _is_bare(question: str) -> bool:
    return not _content(question)


def _choose(thread: list[str], catalog: Catalog, meaning: Meaning) -> list[list[Request]]:
    first = thread[0]
    asked = {kind for kind, pattern in phrases.OPERATIONS.items() if pattern.search(first)}
    is_implied = any(p.search(first) for p in (phrases.NOUNS["money"], phrases.GROUP_AFTER)) or any(find_periods(first))
    if not (asked or is_implied or any(phrases.GROUP_BEFORE.search(f"{word} ") for word in first.split())):
        return []
    may_be_meant = catalog.is_all_sheets or not asked.isdisjoint(_ONLY_OF_TABLES)
    content = {term for word in _content(first) for term in terms(word) if len(term) > 1}
    files = catalog.likeliest(first, content, or_any=may_be_meant or not content)[:_OPENED]
    tables = [table for file in files for table in catalog.tables_of(file) if table.numbers]
    readings = [reading for table in tables if (reading := _read(thread, table, meaning, may_be_meant))]
    if not any(each[0].matched or each[0].read_as for each in readings) and len(tables) > 1:
        return []
    readings = [each for each in readings if each[0].names_the_table] or readings
    readings = [each for each in readings if each[0].kind != "themes" or _is_long(each[0].table)] or readings
    if understood := list(filter(_is_understood, readings)):
        fit = [(each[0].matched, -len(each[0].read_as)) for each in understood]
        best = [each for each, own in zip(understood, fit, strict=True) if own == max(fit)]
        return [] if all(map(_is_a_lookup, best[0])) else best
    near = [each for each in readings if any(map(_is_a_near_miss, each))]
    return sorted(near, key=lambda each: sum(len(request.unmatched) - request.matched for request in each))[:1]


def _read(thread: list[str], table: TypedTable, meaning: Meaning, may_be_meant: bool) -> list[Request]:
    """The requests of the last question. Each part or follow-up starts from the request before it."""
    labels = table_labels(language_of(thread[-1]))
    earlier: Request | None = None
    requests: list[Request] = []
    for question in thread:
        if earlier and not _is_understood(requests):
            return []
        requests = []
        for part in filter(str.strip, phrases.NEXT_QUESTION.split(question)):
            request = TableQuestion(part, table, labels, meaning).read(earlier, may_be_meant=may_be_meant)
            if earlier:
                request.matched += earlier.matched
                request.names_the_table |= earlier.names_the_table
                request.read_as = earlier.read_as | request.read_as
                # "And how much did it spend?" is about the winner, which no condition here can name.
                is_of_the_winner = earlier.rank and request.measures != earlier.measures and not request.rank
                request.unmatched += earlier.unmatched + ([part] if is_of_the_winner else [])
            if request.kind == "groups" and not request.rank and any(each.splits for each in request.conditions):
                requests.append(replace(request, kind="figures", group=None, chart=""))  # together, then each
            requests.append(earlier := request)
    return requests


def _is_a_lookup(request: Request) -> bool:
    return any(condition.names_a_row for condition in request.conditions)


def _is_long(table: TypedTable) -> bool:
    return len(table.numbers) > _QUOTABLE_ROWS


def _is_a_near_miss(request: Request) -> bool:
    is_long = _is_long(request.table) or any(column.notes for column in request.table.columns)
    is_about_it = request.names_the_table or request.matched >= len(request.unmatched)
    return is_long and is_about_it and bool(request.unmatched) and request.is_asked and not _is_a_lookup(request)
