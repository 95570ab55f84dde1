"""Questions and syncs, which run on the server so that no reload or closed tab can end them."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from research_agent.agent.assignment import Assignment, checked_input
from research_agent.agent.updates import Update
from research_agent.errors import ResearchError
from research_agent.library.corpora import Corpus
from research_agent.library.sync import Ingested
from research_agent.sandbox import Sandbox
from research_agent.workspace import Workspace

log = logging.getLogger(__name__)

# More questions at once would only spend each other's time limits.
_AT_ONCE = 4
_CLOSING_SECONDS, _NEWS_SECONDS = 10, 120


@dataclass
class Task:
    """What the journal does not know: the wait and the reading before a run starts, and a failure."""

    corpus: Corpus | None = None  # a job's is not known until it runs
    assignment: Assignment = field(default_factory=lambda: Assignment(""))
    waiting: bool = False
    progress: Update | None = None
    ingested: Ingested | None = None
    error: str = ""
    ended_at: float = 0
    cancel: threading.Event = field(default_factory=threading.Event)
    ended: threading.Event = field(default_factory=threading.Event)

    @property
    def is_running(self) -> bool:
        return not self.ended.is_set()

    def note(self, update: Update) -> None:
        self.progress = update if update.kind == "progress" else None


class _ClosingError(Exception):
    """Ends a sync when the server stops. What it has read so far is kept."""


class Tasks:
    def __init__(self, ws: Workspace, out: Path) -> None:
        self._ws, self._out = ws, Sandbox(out).folder
        self.questions: dict[str, Task] = {}  # by run
        self.syncs: dict[Path, Task] = {}  # the latest, by folder
        self._started: list[Task] = []
        self._slots = threading.Semaphore(_AT_ONCE)
        self._starting = threading.Lock()

    def ask(self, corpus: Corpus, assignment: Assignment) -> str:
        """The run's id, which is known before the run starts so that its page has one address throughout."""
        assignment = replace(assignment, question=checked_input(assignment.question, "question"), out=self._out)
        library = self._ws.library(corpus.name, mark_used=True)
        with self._starting:
            busy = {run: each for run, each in self.questions.items() if each.is_running and not each.cancel.is_set()}
            for run, each in busy.items():
                if (each.corpus, each.assignment) == (corpus, replace(assignment, run=run)):
                    return run  # a double click
            ahead = [
                each
                for each in self.questions.values()
                if assignment.session and each.assignment.session == assignment.session
            ]
            task = self.questions[assignment.run] = Task(corpus, assignment, waiting=True)

        def research() -> None:
            # A session takes one question at a time.
            while any(each.is_running for each in ahead) and not task.cancel.wait(0.2):
                pass
            has_slot = False
            while not has_slot and not task.cancel.is_set():
                has_slot = self._slots.acquire(timeout=0.2)
            task.waiting = False
            try:
                self._ws.carry_out(assignment, library, self._ws.settings, task.note, cancel=task.cancel)
            finally:
                if has_slot:
                    self._slots.release()

        self.start(task, research)
        return assignment.run

    def sync(self, corpus: Corpus) -> None:
        with self._starting:
            if (latest := self.syncs.get(corpus.folder)) and latest.is_running:
                return
            task = self.syncs[corpus.folder] = Task(corpus)

        def on_update(update: Update) -> None:
            if task.cancel.is_set():
                raise _ClosingError
            task.note(update)

        def ingest() -> None:
            task.ingested = self._ws.ingest(corpus.folder, on_update=on_update)

        self.start(task, ingest)

    def sync_to_show(self, corpus: Corpus) -> Task | None:
        """One that has ended is shown once, and only while it is news."""
        task = self.syncs.get(corpus.folder)
        if task and not task.is_running:
            self.syncs.pop(corpus.folder, None)
            return task if time.monotonic() - task.ended_at < _NEWS_SECONDS else None
        return task

    def start(self, task: Task, work: Callable[[], None]) -> None:
        self._started.append(task)
        threading.Thread(target=_carry_out, args=(task, work), daemon=True).start()

    def close(self) -> None:
        """Gives questions a moment to save partial reports. Those that miss it can be resumed."""
        tasks, deadline = list(self._started), time.monotonic() + _CLOSING_SECONDS
        for task in tasks:
            task.cancel.set()
        for task in tasks:
            task.ended.wait(max(0, deadline - time.monotonic()))


def _carry_out(task: Task, work: Callable[[], None]) -> None:
    try:
        work()
    except _ClosingError:
        pass
    except (ResearchError, OSError) as error:
        task.error = str(error)
    except Exception as error:
        log.exception("A task of the web page failed: %r", error)
        task.error = f"Unexpected error: {error!r}. Run the same from the command line to see where."
    finally:
        task.ended_at = time.monotonic()
        task.ended.set()
