"""Long-term memory: only what the user asked to keep."""

from __future__ import annotations

from pathlib import Path

from research_agent.database import Database
from research_agent.errors import ResearchError, UsageError
from research_agent.language.text import nfc, one_line

MIGRATIONS = ["CREATE TABLE memories (number INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT NOT NULL UNIQUE)"]

# All of it goes into every prompt.
_MAX_CHARS = 2_000


class Memory(Database):
    def __init__(self, home: Path) -> None:
        super().__init__(home / "memory.db", MIGRATIONS, if_damaged="Delete it and add your preferences again.")

    def all(self) -> dict[int, str]:
        with self.read() as db:
            return dict(db.execute("SELECT number, text FROM memories ORDER BY number"))

    def add(self, text: str) -> int:
        if not (text := one_line(nfc(text))):
            raise UsageError("There is nothing to remember. Give the preference as text.")
        with self.write() as db:
            db.execute("INSERT OR IGNORE INTO memories (text) VALUES (?)", [text])
            if db.execute("SELECT sum(length(text)) FROM memories").fetchone()[0] > _MAX_CHARS:
                raise ResearchError(f"Memory holds {_MAX_CHARS:,} characters at most. Shorten this, or forget another.")
            return int(db.execute("SELECT number FROM memories WHERE text = ?", [text]).fetchone()[0])

    def forget(self, number: int) -> None:
        if number not in self.all():
            raise ResearchError(f"There is no memory {number}. See `research memory list`.")
        with self.write() as db:
            db.execute("DELETE FROM memories WHERE number = ?", [number])
