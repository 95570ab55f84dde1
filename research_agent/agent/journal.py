"""Every run's events, in order. Prompts, progress, step logs and resuming are all views of these."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from research_agent.agent.events import Event, Observed, Saved, Started
from research_agent.agent.state import State
from research_agent.database import DamagedError, Database
from research_agent.errors import ResearchError
from research_agent.library.corpora import Corpus
from research_agent.locks import discard, is_held
from research_agent.report.model import Report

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


class DamagedRunError(DamagedError):
    """The journal's other runs can still be used."""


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
        # A damaged run is still listed.
        query = f"""SELECT id, session, folder, attended, saved,
            coalesce(iif(json_valid(event), json_extract(event, '$.question'), NULL), ''),
            coalesce(iif(json_valid(event), json_extract(event, '$.follows'), NULL), (
                SELECT id FROM runs before WHERE session = r.session AND number < r.number ORDER BY number DESC))
            FROM runs r JOIN events e ON e.number = (SELECT min(number) FROM events WHERE run = r.id)
            WHERE {condition} ORDER BY r.number DESC"""
        with self.read() as db:
            db.text_factory = lambda stored: stored.decode(errors="replace")
            rows = db.execute(query, [value]).fetchall()
        return [Run(row[0], row[1], row[2], bool(row[3]), bool(row[4]), row[5], row[6]) for row in rows]

    def replay(self, run: str, state: State) -> Iterator[Event]:
        """Applies each of the run's events, then yields it."""
        with self.read() as db:
            query = "SELECT CAST(event AS BLOB), seconds FROM events WHERE run = ? ORDER BY number"
            rows = db.execute(query, [run]).fetchall()
        for stored, seconds in rows:
            try:
                event = _upgraded(_event_json().validate_json(stored))
                state.apply(event, seconds)
            except (ValueError, LookupError) as error:
                raise DamagedRunError(
                    f"The record of the run {run} is damaged. Run `research prune`, and ask again."
                ) from error
            yield event

    def state(self, session: str, *, through: str | None = None) -> State:
        """The session as it stood at the end of one run, or of its last. Other branches of it are left out."""
        runs = self.runs(session=session)
        thread = [run for run in runs if run.id == through] or runs[:1]
        for run in runs:
            thread += [run] if run.id == thread[-1].follows else []
        state = State()
        for run in reversed(thread):
            list(self.replay(run.id, state))
        return state

    def erase(self, runs: Iterable[str]) -> None:
        with self.write() as db:
            for run in runs:
                db.execute("DELETE FROM events WHERE run = ?", [run])
                db.execute("DELETE FROM runs WHERE id = ?", [run])

    def restate(self, report: Report) -> None:
        """A run's saved report is now this one, in another place."""
        with self.write() as db:
            db.execute(
                "UPDATE events SET event = ? WHERE number = (SELECT max(number) FROM events WHERE run = ?)",
                [_event_json().dump_json(Saved(report.to_json())).decode(), report.run],
            )

    def move(self, session: str, corpus: Corpus) -> None:
        """Its folder is now that of this corpus."""
        with self.holding(session), self.write() as db:
            db.execute("UPDATE runs SET folder = ? WHERE session = ?", [str(corpus.folder), session])
            db.execute(
                """UPDATE events SET event = json_set(event, '$.folder', ?, '$.corpus', ?) WHERE number IN (
                SELECT min(e.number) FROM events e JOIN runs ON id = run WHERE session = ? GROUP BY run)""",
                [str(corpus.folder), corpus.name, session],
            )

    @contextmanager
    def holding(self, session: str) -> Iterator[None]:
        """One question at a time in a session, which also keeps a live run from being resumed."""
        lock = FileLock(self._lock_file(session))
        try:
            lock.acquire(timeout=1)
        except Timeout:
            raise ResearchError(f"The session {session!r} is busy with a question. Wait for it to end.") from None
        try:
            yield
        finally:
            discard(lock)

    def is_live(self, session: str) -> bool:
        return is_held(self._lock_file(session))

    def _lock_file(self, session: str) -> Path:
        return self._locks / f"{hashlib.sha256(session.encode()).hexdigest()[:24]}.lock"
