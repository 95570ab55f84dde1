"""Past runs, as plain data."""

from __future__ import annotations

from typing import Any

from research_agent.agent.journal import Journal, Run
from research_agent.agent.state import State
from research_agent.agent.updates import describe


def summary(journal: Journal, run: Run) -> dict[str, Any]:
    """A run's question, status, usage and step log."""
    state, log = State(), []
    for event, seconds in journal.events(run.id):
        state.apply(event, seconds)
        log.append(vars(describe(event, state.turn.usage)))
    turn, started = state.turn, state.turn.started
    unsaved = "running" if not turn.report and journal.is_live(run.session) else "interrupted"
    return {
        "run": run.id,
        "created": started.created,
        "question": started.question,
        "corpus": started.corpus,
        "session": run.session,
        "engine": started.engine,
        "status": turn.report.status if turn.report else unsaved,
        "report": turn.report.report if turn.report else None,
        "usage": vars(turn.usage.rounded()),
        "log": [{key: entry[key] for key in ("kind", "text", "usage")} for entry in log],
    }
