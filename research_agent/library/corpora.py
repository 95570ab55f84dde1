"""The list of a home's corpora, and which was used last."""

from __future__ import annotations

import itertools
import shutil
import sqlite3
import time
import uuid
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from research_agent.database import Database
from research_agent.errors import ResearchError, UsageError
from research_agent.language.text import nfc

MIGRATIONS = [
    """CREATE TABLE corpora (
        name TEXT PRIMARY KEY COLLATE NOCASE, folder TEXT NOT NULL UNIQUE, directory TEXT NOT NULL, used REAL)"""
]


@dataclass(frozen=True)
class Corpus:
    name: str
    folder: Path
    directory: Path  # of its index


def free_space_of(home: Path, name: str) -> None:
    """Deletes an index on a disk too full to open the list as usual. Held exclusively, it needs no second file."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(home / "corpora.db")) as db:
        db.execute("PRAGMA locking_mode = EXCLUSIVE")
        for known, directory in db.execute("SELECT name, directory FROM corpora").fetchall():
            if known.casefold() == nfc(name).casefold():
                shutil.rmtree(home / "corpora" / directory, ignore_errors=True)


class Corpora(Database):
    def __init__(self, home: Path) -> None:
        super().__init__(home / "corpora.db", MIGRATIONS, if_damaged="Delete it and ingest your folders again.")
        self._indexes = home / "corpora"

    def all(self) -> list[Corpus]:
        """The last used comes first."""
        with self.read() as db:
            rows = db.execute("SELECT name, folder, directory FROM corpora ORDER BY used DESC, name")
            return [Corpus(name, Path(folder), self._indexes / directory) for name, folder, directory in rows]

    def get(self, name: str | None) -> Corpus:
        known = self.all()
        for corpus in known:
            if name is None or corpus.name.casefold() == nfc(name).casefold():
                return corpus
        if not known:
            cause = "There is no corpus yet" if name is None else f"There is no corpus named {name!r}"
            raise ResearchError(f"{cause}. Run `research ingest FOLDER`, or add --docs FOLDER.")
        names = ", ".join(corpus.name for corpus in known)
        raise ResearchError(
            f"There is no corpus named {name!r}. Choose from: {names}; or run `research ingest FOLDER`."
        )

    def register(self, folder: Path, name: str | None) -> Corpus:
        """The corpus of this resolved folder, made if it is new and renamed if `name` differs."""
        if name is not None and not (name := nfc(name).strip()):
            raise UsageError("The corpus name is empty. Give a name, or leave it out to use the folder's.")
        with self.write() as db:
            rows = db.execute("SELECT name, folder FROM corpora").fetchall()
            current = next((known for known, path in rows if Path(path) == folder), None)
            taken = {known.casefold(): path for known, path in rows if known != current}
            if name and name.casefold() in taken:
                raise ResearchError(
                    f"The corpus {name!r} belongs to {taken[name.casefold()]}. "
                    f"Choose another name, or run `research remove {name}` first."
                )
            base = nfc(folder.name) or "root"
            choices = itertools.chain([base], (f"{base}-{number}" for number in itertools.count(2)))
            name = name or current or next(choice for choice in choices if choice.casefold() not in taken)
            if current is None:
                db.execute("INSERT INTO corpora VALUES (?, ?, ?, NULL)", [name, str(folder), uuid.uuid4().hex[:12]])
            elif name != current:
                db.execute("UPDATE corpora SET name = ? WHERE name = ?", [name, current])
        return self.get(name)

    def mark_used(self, corpus: Corpus) -> None:
        with self.write() as db:
            db.execute("UPDATE corpora SET used = ? WHERE name = ?", [time.time(), corpus.name])

    def forget(self, corpus: Corpus) -> None:
        with self.write() as db:
            db.execute("DELETE FROM corpora WHERE name = ?", [corpus.name])
