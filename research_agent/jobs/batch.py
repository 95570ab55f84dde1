"""Runs a file's jobs now, in this process."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from typing import TYPE_CHECKING

from research_agent.jobs.execution import Executor, Result
from research_agent.jobs.jobfile import JobFile
from research_agent.jobs.ledger import Ledger

if TYPE_CHECKING:
    from research_agent.workspace import Workspace


def run_batch(
    ws: Workspace, file: JobFile, names: Sequence[str] | None = None, stop: threading.Event | None = None
) -> Iterator[Result]:
    """Results in the file's order, each as soon as it is known."""
    jobs, began = file.chosen(names), time.time()
    with (
        Ledger(ws.home) as ledger,
        closing(Executor(ws, ledger, file, lambda: ledger.spent_since(file.id, began), stop)) as executor,
        ThreadPoolExecutor(file.concurrency, "job") as threads,
    ):
        ledger.register(file.id, file.schedules, file.origin)
        yield from threads.map(executor.run, jobs)
