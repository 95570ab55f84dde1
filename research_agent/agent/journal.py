"""Every run's events, in order. Prompts, progress, step logs and resuming are all views of these."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from research_agent.agent.events import Event, Observed, Saved, Started
from research_agent.agent.state import State
from research_agent.database import Database
from research_agent.errors import ResearchError

MIGRATIONS = [
    """
    CREATE TABLE runs (
        number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, session TEXT NOT NULL, folder TEXT NOT NULL,
        attended INTEGER NOT NULL, saved INTEGER NOT NULL DEFAULT 0);
    CREATE INDEX runs_session ON runs (session);
    CREATE TABLE events (number INTEGER PRIMARY KEY, run TEXT NOT NULL, seconds REAL NOT NULL, event TEXT NOT NULL);
    CREATE INDEX events_run ON events (run)
    """
]


@dataclass(frozen=True)
class Run:
    id: str
    session: str
    folder: str
    attended: bool  # asked by a person, not by a job
    saved: bool
    question: str
    follows: str | None


@cache
def _event_json() -> TypeAdapter[Event]:
    return TypeAdapter(Event)


def _upgraded(event: Event) -> Event:
    """The first release kept a calculation only as its text, with its label as the locator."""
    if isinstance(event, Observed):
        for index, item in enumerate(event.new):
            if item.kind == "calculation" and not item.result:
                formula, _, result = item.text.rpartition(" = ")
                event.new[index] = replace(item, formula=formula, result=result, label=item.locator, locator="")
    return event


class Journal(Database):
    def __init__(self, home: Path) -> None:
        super().__init__(home / "journal.db", MIGRATIONS, if_damaged="Move it away; saved reports do not need it.")
        self._locks = home / "locks"

    def append(self, run: str, event: Event, seconds: float, *, attended: bool = True) -> None:
        with self.write() as db:
            if isinstance(event, Started):
                db.execute(
                    "INSERT INTO runs (id, session, folder, attended) VALUES (?, ?, ?, ?)",
                    [run, event.session, event.folder, attended],
                )
            elif isinstance(event, Saved):
                db.execute("UPDATE runs SET saved = 1 WHERE id = ?", [run])
            db.execute(
                "INSERT INTO events VALUES (NULL, ?, ?, ?)", [run, seconds, _event_json().dump_json(event).decode()]
            )

    def runs(self, *, session: str | None = None) -> list[Run]:
        """The newest comes first."""
        return self._runs("?1 IS NULL OR session = ?1", session)

    def get(self, run: str) -> Run:
        if not (found := self._runs("id = ?", run)):
            raise ResearchError(f"There is no run {run!r}. See `research runs`.")
        return found[0]

    def _runs(self, condition: str, value: str | None) -> list[Run]:
        query = f"""SELECT id, session, folder, attended, saved, json_extract(event, '$.question'),
            coalesce(json_extract(event, '$.follows'), (
                SELECT id FROM runs before WHERE session = r.session AND number < r.number ORDER BY number DESC))
            FROM runs r JOIN events e ON e.number = (SELECT min(number) FROM events WHERE run = r.id)
            WHERE {condition} ORDER BY r.number DESC"""
        with self.read() as db:
            rows = db.execute(query, [value]).fetchall()
        return [Run(row[0], row[1], row[2], bool(row[3]), bool(row[4]), row[5], row[6]) for row in rows]

    def events(self, run: str) -> list[tuple[Event, float]]:
        with self.read() as db:
            rows = db.execute("SELECT event, seconds FROM events WHERE run = ? ORDER BY number", [run])
            return [(_upgraded(_event_json().validate_json(event)), seconds) for event, seconds in rows]

    def state(self, session: str, *, through: str | None = None) -> State:
        """The session as it stood at the end of one run, or of its last. Other branches of it are left out."""
        runs = self.runs(session=session)
        thread = [run for run in runs if run.id == through] or runs[:1]
        for run in runs:
            thread += [run] if run.id == thread[-1].follows else []
        state = State()
        for run in reversed(thread):
            for event, seconds in self.events(run.id):
                state.apply(event, seconds)
        return state

    @contextmanager
    def holding(self, session: str) -> Iterator[None]:
        """One question at a time in a session, which also keeps a live run from being resumed."""
        lock = self._lock(session)
        try:
            lock.acquire(timeout=1)
        except Timeout:
            raise ResearchError(f"The session {session!r} is busy with a question. Wait for it to end.") from None
        try:
            yield
        finally:
            lock.release()

    def is_live(self, session: str) -> bool:
        try:
            with self._lock(session).acquire(timeout=0):
                return False
        except Timeout:
            return True

    def _lock(self, session: str) -> FileLock:
        return FileLock(self._locks / f"{hashlib.sha256(session.encode()).hexdigest()[:24]}.lock")
