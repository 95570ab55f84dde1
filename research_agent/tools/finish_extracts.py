from research_agent.answers.draft import Conflict, Draft, Section, Table
from research_agent.compare.conflicts import Inquiry, add_comparison
from research_agent.tools.base import Context, Result, Tool
from research_agent.types import Claim, Quote, YesNo
from research_agent.verify.draft import DraftChecker


@Tool
def finish_extracts(
    context: Context,
    answer: list[Claim],
    sections: list[Section],
    tables: list[Table],
    conflicts: list[Conflict],
    gaps: list[str],
    nearest: list[Quote] | None = None,
    yes_no: YesNo | None = None,
    title: str = "",
) -> Result:
    """Check the extracts that code chose. This is what `finish` does when no language model writes."""
    draft = Draft(answer, sections, tables, conflicts, gaps, nearest or [], yes_no, title)
    library, settings = context.library, context.settings
    counts = {len(context.files()), len(library.profiles.parties), *(len(table.rows) for table in draft.tables)}
    checked = DraftChecker(library, settings, context.question, context.evidence, counts).check(draft)
    inquiry = Inquiry(context.question, context.sources, context.unchanged_evidence())
    return Result(findings=add_comparison(checked, library, settings, inquiry))
