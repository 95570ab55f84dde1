"""Decides whether a question is for a table, and puts the answers to its parts together."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from research_agent.agent.policies.extractive.procedure import Ask, Procedure, Results
from research_agent.agent.policies.extractive.ranking import Ranker
from research_agent.agent.policies.extractive.tables import phrases
from research_agent.agent.policies.extractive.tables.candidates import candidate_files, prose_coverage
from research_agent.agent.policies.extractive.tables.counting import Counting
from research_agent.agent.policies.extractive.tables.describing import Describing
from research_agent.agent.policies.extractive.tables.request import Reading, Request, read_themes
from research_agent.agent.policies.extractive.tables.sentences import notes_section
from research_agent.agent.policies.extractive.tables.theming import Theming
from research_agent.answers.draft import Draft
from research_agent.language.text import language_of
from research_agent.tables.catalog import Catalog
from research_agent.tables.typed import TypedTable
from research_agent.tables.wording import table_labels

_CUES = (*phrases.OPERATIONS.values(), *phrases.PERIODS.values(), phrases.HOW_MUCH, phrases.CHART, phrases.BREAKDOWN)
_LONGEST_QUESTION = 400
_TABLES = 4
_QUOTABLE_ROWS = 6  # a table this short is a price list or the like, and quoting it hides nothing
_PROSE_STATES_IT, _PROSE_IS_CLOSE = 0.99, 0.6


@dataclass
class WholeTables:
    parts: Sequence[Procedure]
    language: str
    gaps: list[str]

    @property
    def plan(self) -> list[str]:
        return list(dict.fromkeys(step for part in self.parts for step in part.plan))

    def calls(self, found: Results) -> list[Ask]:
        return [call for part in self.parts for call in part.calls(found)]

    def draft(self, found: Results) -> Draft:
        drafts = [part.draft(found) for part in self.parts]
        return Draft(
            [claim for draft in drafts for claim in draft.answer],
            notes_section(found.evidence, table_labels(self.language)),
            [table for draft in drafts for table in draft.tables],
            gaps=list(dict.fromkeys([*(gap for draft in drafts for gap in draft.gaps), *self.gaps])),
        )


def recognise(question: str, ranker: Ranker) -> WholeTables | None:
    for_themes = phrases.THEMES.search(question) is not None
    if len(question) > _LONGEST_QUESTION or not (for_themes or any(cue.search(question) for cue in _CUES)):
        return None
    catalog = Catalog(ranker.library, ranker.files)
    if not catalog.sheets or phrases.ABOUT_RULES.search(question):
        return None
    if phrases.A_PRICE.search(question) and not any(cue.search(question) for cue in phrases.OPERATIONS.values()):
        return None
    files = candidate_files(question, ranker, catalog, for_themes=for_themes)
    if not files:
        return None
    language = language_of(ranker.context.question)
    labels = table_labels(language)
    tables = [table for file in files for table in catalog.tables_of(file) if table.rows]
    themes = [[request] for table in tables if for_themes and (request := read_themes(question, table, labels))]
    # "How many complaints are open?" has a word for themes and is a count.
    readings = [_read(question, table, language) for table in tables]
    readings = [*readings, *(each for each in themes if len(each[0].table.rows) > _QUOTABLE_ROWS)]
    understood = [each for each in readings if all(request.is_understood for request in each)]
    if understood:
        chosen = _best(understood)
        if all(_is_a_lookup(request, question, ranker) for request in chosen[0]):
            return None
        rest = ", ".join(each[0].table.name for each in chosen[_TABLES:])
        parts = [_procedure(request, language) for each in chosen[:_TABLES] for request in each]
        return WholeTables(parts, language, [labels["more_tables"].format(rest)] if rest else [])
    near = [
        each
        for each in readings
        if any(request.is_about_the_table for request in each) and len(each[0].table.rows) > _QUOTABLE_ROWS
    ]
    if not near or _names_other_files(question, ranker, near) or prose_coverage(question, ranker) >= _PROSE_IS_CLOSE:
        return None
    nearest = min(near, key=lambda each: sum(len(request.left_over) for request in each))
    return WholeTables([_procedure(request, language) for request in nearest], language, [])


def _read(question: str, table: TypedTable, language: str) -> list[Request]:
    """One request for each part of the question. "And for how much?" keeps the conditions of the part before."""
    requests: list[Request] = []
    for part in filter(str.strip, phrases.NEXT_QUESTION.split(question)):
        request = Reading(part, table, table_labels(language)).request
        if requests and (phrases.POINTS_BACK.search(part) or not (request.conditions or request.names_the_table)):
            earlier = requests[-1]
            own = [condition.column for condition in request.conditions]
            request.conditions += [condition for condition in earlier.conditions if condition.column not in own]
            request.left_over += earlier.left_over + ([part] if earlier.rank else [])
            request.records = request.records or earlier.records
        if not request.rank and any(each.splits and each.column is request.group for each in request.conditions):
            requests.append(replace(request, group=None, chart=""))  # "A and B" together, then each
        requests.append(request)
    return requests


def _procedure(request: Request, language: str) -> Procedure:
    kind = Describing if not request.is_understood else Theming if request.themes_of else Counting
    return kind(request, language)


def _best(readings: list[list[Request]]) -> list[list[Request]]:
    """Where several tables fit equally, each is answered: adding them up or picking one would be a guess."""

    def fit(reading: list[Request]) -> tuple[bool, bool]:
        return reading[0].names_the_table, reading[0].themes_of is None

    return [reading for reading in readings if fit(reading) == max(map(fit, readings))]


def _is_a_lookup(request: Request, question: str, ranker: Ranker) -> bool:
    """Whether one row or one sentence already states what is asked."""
    if request.themes_of or request.group:
        return False
    measure = request.measures[0]
    names_a_row = any(
        condition.column.kind == "text"
        and " = " in condition.sql
        and "IS NOT" not in condition.sql
        and len(set(condition.column.values)) == len(condition.column.values)
        for condition in request.conditions
    )
    if names_a_row or (measure.column is None and not request.is_about_the_table and not request.names_rows):
        return True
    is_an_amount = measure.column is not None and measure.operation != "distinct"
    return not request.conditions and is_an_amount and prose_coverage(question, ranker) >= _PROSE_STATES_IT


def _names_other_files(question: str, ranker: Ranker, readings: list[list[Request]]) -> bool:
    sources = {reading[0].table.file.source for reading in readings}
    return any(files.isdisjoint(sources) for files in ranker.topic(question).subjects.values())
