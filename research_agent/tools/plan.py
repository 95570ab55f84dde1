from typing import Annotated

from pydantic import Field

from research_agent.language.text import one_line, shorten
from research_agent.tools.base import Notes, Result, Tool

_KEPT = 12


@Tool
def plan(
    steps: Annotated[list[str], Field(min_length=1)],
    findings: list[str] | None = None,
    open_questions: list[str] | None = None,
) -> Result:
    """Record 3-6 short steps. Findings noted here are never summarised away."""
    steps, findings, open_questions = (
        [shorten(one_line(line), 200) for line in (lines or [])[:_KEPT]] for lines in (steps, findings, open_questions)
    )
    return Result("Noted.", notes=Notes(steps, findings, open_questions))
