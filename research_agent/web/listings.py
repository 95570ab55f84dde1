"""The rows of the lists of reports and files."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from research_agent.library.corpora import Corpus
from research_agent.types import Unread
from research_agent.web.finding import matcher
from research_agent.web.tasks import Tasks
from research_agent.workspace import Workspace

Row = dict[str, Any]


def run_rows(ws: Workspace, tasks: Tasks, start: int, count: int, corpus: Corpus | None, find: str = "") -> list[Row]:
    """The newest first, led by the questions that are still waiting to start."""
    runs, matches = {run.id: run for run in ws.all_runs()}, matcher(find)
    waiting = [
        {
            "run": run,
            "question": task.assignment.question,
            "corpus": task.corpus and task.corpus.name,
            "status": "waiting",
        }
        | {"created": "", "by_job": False, "follows": ""}
        for run, task in reversed(list(tasks.questions.items()))
        if not (start or find) and task.is_running and run not in runs and corpus in (None, task.corpus)
    ]
    found = [
        run for run in runs.values() if (not corpus or corpus.folder == Path(run.folder)) and matches(run.question)
    ]
    return waiting + [
        ws.runs(run.id)[0]
        | {"by_job": not run.attended, "follows": runs[run.follows].question if run.follows in runs else ""}
        for run in found[start : start + count]
    ]


def by_reason(unread: Iterable[Unread]) -> list[tuple[str, list[str]]]:
    """The rarest reason first, so that a folder of photographs does not bury the one contract."""
    sources = defaultdict(list)
    for file in unread:
        sources[file.reason].append(file.source)
    return sorted(sources.items(), key=lambda group: len(group[1]))
