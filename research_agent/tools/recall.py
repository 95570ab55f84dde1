from functools import partial

from research_agent.errors import ToolError
from research_agent.tools.base import Context, Result, Tool


@partial(Tool, needs="unseen_evidence")
def recall(context: Context, evidence: list[str]) -> Result:
    """Show evidence in full, by id."""
    if unknown := [label for label in evidence if label not in context.evidence]:
        raise ToolError(f"There is no evidence {', '.join(unknown[:5])}.")
    return Result(evidence=[context.evidence[label] for label in evidence])
