"""SQLite files that carry a format version and are shared between threads and processes."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock

from research_agent.errors import ResearchError

_WAIT_SECONDS = 120


class Database:
    """`migrations[n]` takes the file from format n to n + 1. Add to the list; never edit a released entry."""

    def __init__(self, path: Path, migrations: Sequence[str], *, if_damaged: str) -> None:
        self.path, self._if_damaged = path, if_damaged
        path.parent.mkdir(parents=True, exist_ok=True)
        with self._explained():
            # Held open, or SQLite would fold its log back into the file after every transaction.
            self._anchor = self._connect()
            try:
                if self._version() != len(migrations):
                    self._migrate(migrations)
            except BaseException:
                self._anchor.close()
                raise

    def close(self) -> None:
        self._anchor.close()

    def check(self) -> None:
        """Reads every page, and raises `ResearchError` if one is damaged."""
        with self.read() as db:
            if db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise ResearchError(f"Cannot use {self.path}: it is damaged. {self._if_damaged}")

    @contextmanager
    def read(self) -> Iterator[sqlite3.Connection]:
        """One consistent view, whatever others write meanwhile."""
        with self._explained(), closing(self._connect()) as connection:
            connection.execute("BEGIN")
            yield connection

    @contextmanager
    def write(self) -> Iterator[sqlite3.Connection]:
        with self._explained(), closing(self._connect()) as connection:
            connection.execute("BEGIN IMMEDIATE")
            yield connection
            connection.execute("COMMIT")

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, _WAIT_SECONDS, isolation_level=None, check_same_thread=False)
        connection.execute("PRAGMA synchronous = NORMAL")
        return connection

    def _version(self) -> int:
        return int(self._anchor.execute("PRAGMA user_version").fetchone()[0])

    def _migrate(self, migrations: Sequence[str]) -> None:
        with FileLock(f"{self.path}.lock"):
            if (found := self._version()) > len(migrations):
                raise ResearchError(
                    f"{self.path} has format {found}, from a newer research-agent; this one reads up to format "
                    f"{len(migrations)}. Upgrade research-agent."
                )
            self._anchor.execute("PRAGMA journal_mode = WAL")
            for version, script in enumerate(migrations[found:], found + 1):
                self._anchor.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {version}; COMMIT")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            match getattr(error, "sqlite_errorcode", 0) & 0xFF:
                case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                    cause = "the disk is full or failing. Free some space and retry; what was stored before is intact."
                case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                    cause = f"it is damaged. {self._if_damaged}"
                case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY:
                    cause = "it cannot be opened for writing. Check its permissions, or set RESEARCH_HOME."
                case sqlite3.SQLITE_BUSY:
                    cause = "another program is holding it. Close that program and retry."
                case _:
                    raise
            raise ResearchError(f"Cannot use {self.path}: {cause}") from error
