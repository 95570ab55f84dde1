"""Signs that a search is going nowhere."""

from __future__ import annotations

from research_agent.agent.state import Turn

_WINDOW = 8
_PATIENCE = 3


def going_nowhere(turn: Turn) -> str | None:
    if turn.steps and turn.steps[-1].decided.refusal:
        return "refused"
    keys = [result.key for result in turn.results if result.tool != "finish"]
    recent = keys[-_WINDOW:]
    if any(recent.count(key) >= 3 for key in recent):
        return "loop"
    if any(keys[-size:] == keys[-2 * size : -size] for size in range(2, len(keys) // 2 + 1)):
        return "loop"
    if len(turn.steps) >= _PATIENCE and not any(step.results for step in turn.steps[-_PATIENCE:]):
        return "no_finish"
    if sum(result.tool == "finish" for result in turn.results) >= _PATIENCE:
        return "no_finish"
    return "no_progress" if _fruitless_searches(turn) >= _PATIENCE else None


def _fruitless_searches(turn: Turn) -> int:
    """How many steps have searched since the last one that brought new evidence."""
    seen: set[str] = set()
    count = 0
    for step in turn.steps:
        shown = {label for result in step.results for label in result.shown}
        searched = any(
            result.tool in ("search_documents", "find_answer", "lookup", "web_search") for result in step.results
        )
        count = 0 if shown - seen else count + searched
        seen |= shown
    return count
