"""Runs a job that the ledger knows, now."""

from __future__ import annotations

import threading
import time
from pathlib import Path
from typing import TYPE_CHECKING

from research_agent.errors import ResearchError
from research_agent.jobs.batch import run_batch
from research_agent.jobs.jobfile import load
from research_agent.jobs.ledger import Entry, Ledger

if TYPE_CHECKING:
    from research_agent.workspace import Workspace

_LOOK_SECONDS = 0.3


def run_now(ws: Workspace, entry: Entry, stop: threading.Event) -> None:
    """A live worker is given the run: it has the job's key and webhook, and with other settings the job would count
    as edited. Then this returns once the run has begun. Any run that has begun since `entry` was read will do."""
    with Ledger(ws.home) as ledger:
        asked = False
        while (entry.name, entry.last_run) in ((each.name, each.last_run) for each in ledger.entries(entry.file)):
            if not ledger.has_worker(entry.file):
                return _run_here(ws, entry, ledger.origin(entry.file), stop)
            if not asked:
                ledger.update(entry.key, extra_run=time.time())
                asked = True
            if stop.wait(_LOOK_SECONDS):
                break
    return None


def _run_here(ws: Workspace, entry: Entry, origin: dict[str, str], stop: threading.Event) -> None:
    paths = {name: Path(path) for name, path in origin.items()}
    path = paths.pop("path")
    file = load(path, ws, **paths) if path.is_absolute() and path.is_file() else None
    if file is None or file.id != entry.file:
        raise ResearchError(f"The job file {path} was not found. Run `research batch` on it once, wherever it is now.")
    list(run_batch(ws, file, [entry.name], stop))
