"""A finished run as its report's JSON."""

from __future__ import annotations

from dataclasses import asdict

from research_agent.agent.state import State, Turn
from research_agent.language.text import language_of
from research_agent.library.library import Library
from research_agent.report.model import Findings
from research_agent.report.render import FORMAT
from research_agent.report.view import Json
from research_agent.sandbox import OWN_FILE_MARK


def report_json(state: State, library: Library) -> Json:
    turn, started = state.turn, state.turn.started
    findings = asdict(turn.findings or Findings())
    del findings["quoted"]
    embedded, passages = library.vector_progress()
    files = library.files(started.sources)
    cited = {evidence.source for evidence in state.evidence.values()}
    return {
        "format": FORMAT,
        "generator": OWN_FILE_MARK,
        "run": started.run,
        "created": started.created,
        "question": started.question,
        "language": language_of(started.question),
        "engine": started.engine,
        "model": started.model,
        "corpus": {"name": started.corpus, "folder": started.folder},
        "report": "",
        "status": "partial"
        if turn.stop
        else "complete"
        if findings["claims"] or findings["conflicts"]
        else "no_evidence",
        "stop_reason": turn.stop.reason if turn.stop else "finished",
        "error": (turn.stop and turn.stop.error) or None,
        **findings,
        "exhibits": [asdict(result.exhibit) for result in turn.results if result.exhibit],
        "unread": [asdict(unread) for unread in library.unread(started.sources)],
        "usage": usage_json(turn),
        "method": {
            "plan": turn.notes.plan,
            "written_by": "extractive" if turn.handed_over and not _model_wrote(turn) else started.engine,
            "sources": started.sources,
            "documents": len(files),
            "passages": passages,
            "embedded": embedded,
        },
        "paths": {file.source: file.path for file in files if file.path != file.source and file.source in cited},
    }


def usage_json(turn: Turn) -> Json:
    cost = turn.usage.cost_usd
    return asdict(turn.usage) | {"seconds": round(turn.usage.seconds, 1), "cost_usd": cost and round(cost, 6)}


def _model_wrote(turn: Turn) -> bool:
    """Whether the findings are the model's draft, which went back to be mended and never returned."""
    return not any(result.findings and result.outcome == "done" for result in turn.results)
