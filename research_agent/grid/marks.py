"""What a person has confirmed or corrected. It is their own work, so it is kept apart from any index or run."""

from __future__ import annotations

from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Literal

from research_agent.database import Database

MIGRATIONS = [
    """
    CREATE TABLE marks (
        number INTEGER PRIMARY KEY AUTOINCREMENT, folder TEXT NOT NULL, source TEXT NOT NULL, question TEXT NOT NULL,
        kind TEXT NOT NULL, text TEXT NOT NULL, version TEXT NOT NULL, created TEXT NOT NULL);
    CREATE INDEX marks_folder ON marks (folder)
    """
]

Kind = Literal["confirmed", "corrected"]


@dataclass(frozen=True)
class Mark:
    source: str
    question: str
    kind: Kind
    text: str  # the correction, or what the cell said when it was confirmed
    version: str  # the hashes of the row's files at the time, the document's first
    created: str
    number: int | None = None


class Marks(Database):
    """A cell's latest mark stands. The earlier ones stay, so that undoing it brings back the one before."""

    def __init__(self, home: Path) -> None:
        super().__init__(home / "marks.db", MIGRATIONS, if_damaged="Restore it from a backup, or move it away.")

    def of(self, folder: str) -> list[Mark]:
        """The oldest comes first."""
        query = "SELECT source, question, kind, text, version, created, number FROM marks WHERE folder = ? ORDER BY 7"
        with self.read() as db:
            return [Mark(*row) for row in db.execute(query, [folder])]

    def by_folder(self) -> dict[str, list[Mark]]:
        with self.read() as db:
            folders = db.execute("SELECT DISTINCT folder FROM marks").fetchall()
        return {folder: self.of(folder) for (folder,) in folders}

    def add(self, folder: str, mark: Mark) -> None:
        with self.write() as db:
            db.execute(
                "INSERT INTO marks (folder, source, question, kind, text, version, created, number) "
                "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                [folder, *astuple(mark)],
            )

    def remove(self, mark: Mark) -> None:
        with self.write() as db:
            db.execute("DELETE FROM marks WHERE number = ?", [mark.number])
