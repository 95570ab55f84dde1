"""Results go to stdout and progress to stderr."""

from __future__ import annotations

import json
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from research_agent.language.text import printable

if TYPE_CHECKING:
    from research_agent.agent.updates import OnUpdate, Update
    from research_agent.workspace import Workspace

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value and nothing else.")]
CorpusName = Annotated[str | None, typer.Option("--corpus", metavar="NAME", help="Default: the last used.")]
MovedTo = Annotated[str | None, typer.Option("--docs", metavar="FOLDER", help="Where its folder is now, if it moved.")]
Sources = Annotated[
    list[str] | None, typer.Option("--source", metavar="GLOB", help="Use only these files or folders. Repeatable.")
]

_LOGGED_STEPS = 4


def workspace() -> Workspace:
    from research_agent.workspace import Workspace

    return Workspace()


def say(text: str = "", indent: int = 0) -> None:
    print(" " * indent + printable(text))


def say_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False, indent=1))


def note(text: str, indent: int = 0) -> None:
    print(" " * indent + printable(text), file=sys.stderr, flush=True)


def show_log_lines() -> None:
    class Notes(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            note(record.getMessage())

    logger = logging.getLogger("research_agent")
    logger.handlers, logger.propagate = [Notes()], False
    logger.setLevel(logging.INFO)


@contextmanager
def live_updates() -> Iterator[OnUpdate]:
    """A bar on a terminal, and a few plain lines in a log."""
    bars: Any = None
    stages: dict[str, Any] = {}

    def stop_bars() -> None:
        nonlocal bars
        if bars:
            bars.stop()
            bars = None
            stages.clear()

    def show(update: Update) -> None:
        nonlocal bars
        if update.kind != "progress":
            stop_bars()
            if update.kind != "saved":
                note(update.text, 0 if update.kind == "started" else 4 if update.kind == "observed" else 2)
        elif sys.stderr.isatty():
            bars = bars or _bars()
            if update.text not in stages:
                stages[update.text] = bars.add_task(update.text)
            bars.update(stages[update.text], completed=update.done, total=update.total)
        elif (step := _LOGGED_STEPS * update.done // update.total) > stages.get(update.text, 0):
            stages[update.text] = step
            if update.total > 100 or update.done == update.total:
                note(f"{update.text}: {update.done:,}/{update.total:,}")

    try:
        yield show
    finally:
        stop_bars()


def _bars() -> Any:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = ("{task.description:10}", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    bars = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    bars.start()
    return bars
