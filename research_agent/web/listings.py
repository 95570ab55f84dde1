"""The rows of the list of reports."""

from __future__ import annotations

from typing import Any

from research_agent.library.corpora import Corpus
from research_agent.web.tasks import Tasks
from research_agent.workspace import Workspace

Row = dict[str, Any]


def run_rows(ws: Workspace, tasks: Tasks, start: int, count: int, corpus: Corpus | None = None) -> list[Row]:
    """The newest first, led by the questions that are still waiting to start."""
    runs = ws.runs(start=start, limit=count, corpus=corpus.name if corpus else None)
    started = {run["run"] for run in runs}
    waiting = [
        {
            "run": run,
            "question": task.assignment.question,
            "corpus": task.corpus.name,
            "created": "",
            "status": "waiting",
        }
        for run, task in reversed(list(tasks.questions.items()))
        if not start and task.is_running and run not in started and corpus in (None, task.corpus)
    ]
    return [*waiting, *runs]
