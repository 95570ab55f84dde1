"""Which files a run has seen, and which runs must go or stay together."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field, is_dataclass
from datetime import datetime
from typing import Self

from research_agent.agent.events import Observed
from research_agent.agent.journal import DamagedRunError, Journal, Run
from research_agent.agent.state import State
from research_agent.report.model import GridRow
from research_agent.types import Citation, Evidence, FileVersion, Passage


@dataclass
class Seen:
    run: Run
    began: float | None = None  # None if its record is damaged
    versions: set[FileVersion] = field(default_factory=set)
    # Lists of files, tables' columns and a grid's rows show a little of a file beside its name, and cite nothing.
    uncited: str = ""
    ran_code: bool = False  # which is given every table

    @classmethod
    def by(cls, run: Run, journal: Journal) -> Self:
        seen, state, uncited = cls(run), State(), []
        try:
            events = list(journal.replay(run.id, state))
            seen.began = datetime.fromisoformat(state.turn.started.created).timestamp()
        except (DamagedRunError, ValueError, IndexError):
            return seen
        for part in _parts([events, state.turn.report]):
            match part:
                case Passage() | Citation() | FileVersion() if part.hash:
                    seen.versions.add(FileVersion(part.source or "", part.hash))
                case Evidence(kind="query"):
                    uncited.append(part.text)
                case GridRow():
                    uncited += [part.source, *part.amendments]
                case Observed():
                    uncited += [] if part.shown else [part.text]
                    seen.ran_code |= part.tool == "run_python"
        seen.uncited = "\n".join(uncited)
        return seen

    def holds_text_of(self, gone: Set[FileVersion]) -> bool:
        named = (rf"(?<![\w/.-]){re.escape(each.source)}(?!\.?\w)" for each in gone if each.source in self.uncited)
        return bool(self.versions & gone or (self.ran_code and gone)) or any(re.search(n, self.uncited) for n in named)


def _parts(value: object) -> Iterator[object]:
    """Every record within it, so that a field added later is searched too."""
    if is_dataclass(value):
        yield value
        value = vars(value)
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list | tuple) else ():
        yield from _parts(item)


def with_follow_ups(runs: Sequence[Run], chosen: Set[str]) -> set[str]:
    """A follow-up has seen all that the runs before it did. `runs` has the newest first."""
    found = set(chosen)
    for run in reversed(runs):
        if run.follows in found:
            found.add(run.id)
    return found


def not_followed_up(runs: Sequence[Run], chosen: Set[str]) -> set[str]:
    """Without those that a run which stays could not be opened without."""
    found = set(chosen)
    for run in runs:
        if run.id not in found and run.follows:
            found.discard(run.follows)
    return found
