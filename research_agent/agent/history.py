"""Past runs, as plain data."""

from __future__ import annotations

from typing import Any

from research_agent.agent.journal import DamagedRunError, Journal, Run
from research_agent.agent.state import State
from research_agent.agent.updates import describe
from research_agent.report.model import Usage


def summary(journal: Journal, run: Run) -> dict[str, Any]:
    """A run's question, status, usage and step log."""
    state = State()
    try:
        log = [vars(describe(event, state.turn.usage)) for event in journal.replay(run.id, state)]
    except DamagedRunError as error:
        known = {"run": run.id, "question": run.question, "session": run.session, "status": "damaged"}
        lost = {"created": "", "corpus": "", "engine": "", "report": None, "usage": vars(Usage())}
        return {**known, **lost, "log": [], "error": str(error)}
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
