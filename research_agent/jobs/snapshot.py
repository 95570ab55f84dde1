"""A job's documents at one moment."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from research_agent.compare.editions import Clause, clauses
from research_agent.errors import ResearchError
from research_agent.library.chunking import text_digest
from research_agent.library.library import Library


@dataclass(frozen=True)
class Version:
    hash: str
    digest: str
    standing: str  # a move to archive/, or an effective date that has come, changes which source leads

    def says_the_same(self, other: Version) -> bool:
        # The same bytes may give other text after an upgrade of the readers.
        return self.digest == other.digest or self.hash == other.hash


@dataclass(frozen=True)
class Snapshot:
    files: dict[str, Version]
    unread: dict[str, str]  # the reason, for a whole file, a part of one or a folder

    @classmethod
    def take(cls, library: Library, sources: Sequence[str] | None) -> Self:
        profiles = library.profiles
        files = {f.source: Version(f.hash, f.digest, profiles.of(f.source).status) for f in library.files(sources)}
        return cls(files, {item.source: item.reason for item in library.unread(sources)})

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return cls({source: Version(**version) for source, version in stored["files"].items()}, stored["unread"])

    @property
    def digests(self) -> dict[str, str]:
        """A source for each text."""
        return {version.digest: source for source, version in self.files.items()}

    def hides(self, source: str) -> bool:
        """Whether this file may still be there although it was not read."""
        folders = (source[: end + 1] for end, letter in enumerate(source) if letter == "/")
        return any(name in self.unread for name in (source, *folders))

    def remembering(self, earlier: Snapshot) -> Snapshot:
        """A file that cannot be read keeps its last version, to be compared with once it can."""
        hidden = {source: version for source, version in earlier.files.items() if self.hides(source)}
        return Snapshot(hidden | self.files, self.unread)


def read_clauses(library: Library, source: str, digest: str) -> list[Clause]:
    document = library.store.document(source)
    if document is None or text_digest(document) != digest:
        raise ResearchError(f"{source} changed while it was being read. Run the job again.")
    return list(clauses(document))
