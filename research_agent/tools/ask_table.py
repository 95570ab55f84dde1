from dataclasses import replace

from research_agent.answers.draft import Draft
from research_agent.language.text import language_of
from research_agent.tables.catalog import Catalog
from research_agent.tables.questions.choosing import requests_for
from research_agent.tables.questions.request import Request
from research_agent.tables.questions.sentences import Wording
from research_agent.tools.base import Context, Result, helper_of
from research_agent.tools.chart import MAX_BARS, chart
from research_agent.tools.find_themes import count_themes
from research_agent.tools.query_table import notes_evidence, run_query
from research_agent.tools.table_claims import query_for, result_draft, themes_draft
from research_agent.types import Claim, Evidence, Quote

_TABLES = 4


@helper_of("query_table")
def ask_table(context: Context, question: str) -> Result:
    """Answer a question from every row of a table."""
    catalog, language = Catalog(context.library, context.files()), language_of(context.question)
    readings = requests_for(question, context.earlier_questions, catalog, context.settings)
    requests = [request for reading in readings[:_TABLES] for request in reading]
    if not requests:
        return Result(draft=Draft([]))
    if missed := [request for request in requests if not request.is_understood]:
        return Result(draft=Draft([], gaps=Wording(missed[0], language).refusal()))
    evidence: list[Evidence] = []
    remarks: dict[str, Claim] = {}
    draft, exhibit = Draft([]), None
    for request in requests:
        wording = Wording(request, language)
        found = _evidence(context, catalog, request, wording)
        found = [replace(item, id=f"T{number}") for number, item in enumerate(found, len(evidence) + 1)]
        evidence += found
        part = (themes_draft if request.kind == "themes" else result_draft)(request, wording, found)
        draft += part
        notes = [item for item in found if item.locator == wording.labels["as_read"]]
        remarks |= {line: Claim(line, [Quote(item.id, line)]) for item in notes for line in item.text.split("\n")}
        result = found[0]
        wanted = request.chart or ("bar" if request.kind == "themes" and len(result.table_rows) > 1 else "")
        if wanted and part.has_claims and not exhibit:
            kind = "line" if len(result.table_rows) > MAX_BARS else wanted
            seen = replace(context, evidence={result.id: result})
            exhibit = chart.function(seen, wording.heading, kind, result.id, result.column_names[1:2]).exhibit
    # Where several tables fit equally, each is answered: adding them up or picking one would be a guess.
    rest = ", ".join(reading[0].table.name for reading in readings[_TABLES:])
    gaps = draft.gaps + ([wording.labels["more_tables"].format(rest)] if rest else [])
    answer = [*draft.answer, *remarks.values()] if draft.has_claims else []
    is_tentative = all(request.is_tentative for request in requests)
    return Result(
        "", evidence, exhibit=exhibit, draft=replace(draft, answer=answer, gaps=gaps, is_tentative=is_tentative)
    )


def _evidence(context: Context, catalog: Catalog, request: Request, wording: Wording) -> list[Evidence]:
    """The result first, and how the question and the table were read."""
    table = request.table
    if request.kind == "themes" and request.group:
        result, *others = count_themes(context, catalog, table.name, request.group.column.name, request.where).evidence
    else:
        result, *others = run_query(context, catalog, query_for(request, wording)).evidence
    # A claim repeats its conditions, whose dates and figures the result's rows do not have.
    result = replace(result, caption="; ".join(filter(None, [result.caption, wording.conditions])))
    return [result, *notes_evidence(table.file, wording.read_as(), wording.language), *others]
