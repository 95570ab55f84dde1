from research_agent.answers.draft import Conflict, Draft, Section, Table
from research_agent.compare.conflicts import add_comparison
from research_agent.tools.base import Context, Result, Tool
from research_agent.types import Claim, Quote, YesNo
from research_agent.verify.draft import DraftChecker
from research_agent.verify.staleness import Staleness


@Tool
def finish(
    context: Context,
    answer: list[Claim],
    sections: list[Section] | None = None,
    tables: list[Table] | None = None,
    conflicts: list[Conflict] | None = None,
    gaps: list[str] | None = None,
    nearest: list[Quote] | None = None,
    yes_no: YesNo | None = None,
) -> Result:
    """Hand in the report. `answer` is the direct answer in a few claims, or [] if you found none. Detail
    goes in `sections`, comparisons and budgets in `tables`, and sources that disagree in `conflicts`. `gaps` names
    what was asked but not found. With no answer, `nearest` quotes up to three close passages. `yes_no` is for a
    question of that kind which the answer decides."""
    draft = Draft(answer, sections or [], tables or [], conflicts or [], gaps or [], nearest or [], yes_no)
    checker = DraftChecker(context.library, context.settings, context.question, context.evidence, context.extractive)
    current = filter(Staleness(context.library).is_unchanged, context.evidence.values())
    return Result(findings=add_comparison(checker.check(draft), context.library, current))
