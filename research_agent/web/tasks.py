"""Questions and syncs, which run on the server so that no reload or closed tab can end them."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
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
_CLOSING_SECONDS = 10


@dataclass
class Task:
    """What the journal does not know: the wait and the reading before a run starts, and a failure."""

    corpus: Corpus
    question: str = ""
    sources: list[str] = field(default_factory=list)
    waiting: bool = False
    progress: Update | None = None
    ingested: Ingested | None = None
    error: str = ""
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
        self._slots = threading.Semaphore(_AT_ONCE)
        self._starting = threading.Lock()

    def ask(self, corpus: Corpus, question: str, sources: list[str] | None, session: str | None) -> str:
        """The run's id, which is known before the run starts so that its page has one address throughout."""
        assignment = Assignment(checked_input(question, "question"), sources, self._out, session=session)
        library = self._ws.library(corpus.name, mark_used=True)
        task = self.questions[assignment.run] = Task(corpus, assignment.question, sources or [], waiting=True)

        def research() -> None:
            has_slot = False
            while not has_slot and not task.cancel.is_set():
                has_slot = self._slots.acquire(timeout=0.2)
            task.waiting = False
            try:
                self._ws.carry_out(assignment, library, self._ws.settings, task.note, cancel=task.cancel)
            finally:
                if has_slot:
                    self._slots.release()

        _start(task, research)
        return assignment.run

    def sync(self, corpus: Corpus) -> None:
        with self._starting:
            if corpus.folder in self.syncs and self.syncs[corpus.folder].is_running:
                return
            task = self.syncs[corpus.folder] = Task(corpus)

        def on_update(update: Update) -> None:
            if task.cancel.is_set():
                raise _ClosingError
            task.note(update)

        def ingest() -> None:
            task.ingested = self._ws.ingest(corpus.folder, on_update=on_update)

        _start(task, ingest)

    def close(self) -> None:
        """Gives questions a moment to save partial reports. Those that miss it can be resumed."""
        tasks, deadline = [*self.questions.values(), *self.syncs.values()], time.monotonic() + _CLOSING_SECONDS
        for task in tasks:
            task.cancel.set()
        for task in tasks:
            task.ended.wait(max(0, deadline - time.monotonic()))


def _start(task: Task, work: Callable[[], None]) -> None:
    def run() -> None:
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
            task.ended.set()

    threading.Thread(target=run, daemon=True).start()
