from dataclasses import replace
from functools import partial

from research_agent.answers.draft import Conflict, Draft, Mend, Section, Table
from research_agent.compare.conflicts import Inquiry, add_comparison
from research_agent.errors import ToolError
from research_agent.tools.base import Context, Result, Tool
from research_agent.types import Claim, Quote, YesNo
from research_agent.verify.draft import DraftChecker
from research_agent.verify.review import Review
from research_agent.verify.staleness import Staleness

_EXAMPLE = '{"answer": [{"text": "Rent is $900.", "citations": [{"evidence": "E1", "quote": "The rent is $900."}]}]}'


@partial(Tool, example=_EXAMPLE)
def finish(
    context: Context,
    answer: list[Claim],
    sections: list[Section] | None = None,
    tables: list[Table] | None = None,
    conflicts: list[Conflict] | None = None,
    gaps: list[str] | None = None,
    nearest: list[Quote] | None = None,
    yes_no: YesNo | None = None,
    mend: list[Mend] | None = None,
) -> Result:
    """Hand in the report. `answer`: a few claims, or []. Detail goes in `sections`, comparisons and budgets in `tables`
    (a cell for each column; empty text if not found), disagreeing sources in `conflicts`. With no answer, `nearest`
    quotes close passages."""
    draft = Draft(answer, sections or [], tables or [], conflicts or [], gaps or [], nearest or [], yes_no)
    if context.sent_back and (mend or (mend is not None and not draft.has_claims)):
        draft = _mended(context.sent_back[0], mend, draft)
    elif mend:
        raise ToolError("No report has come back to be mended. Send the whole report, without `mend`.")
    library, settings = context.library, context.settings
    seconds, known = max(context.seconds_left, settings.tool_seconds), context.sent_back and context.sent_back[1].judged
    review = None if context.extractive else Review(settings, library.profiles, context.ask_model, seconds, known or {})
    counts = {len(context.files()), len(library.profiles.parties), *(len(table.rows) for table in draft.tables)}
    checked = DraftChecker(library, settings, context.question, context.evidence, review, counts).check(draft)
    current = list(filter(Staleness(library).is_unchanged, context.evidence.values()))
    findings = add_comparison(checked, library, settings, Inquiry(context.question, context.sources, current))
    return Result(findings=findings, draft=draft)


def _mended(earlier: Draft, mends: list[Mend], sent: Draft) -> Draft:
    if unknown := [mend.number for mend in mends if not 0 < mend.number <= len(earlier.claims)]:
        raise ToolError(f"There is no claim {unknown[0]}. Use the numbers that came back.")
    return replace(earlier.mended(mends), **{part: value for part, value in vars(sent).items() if value})
