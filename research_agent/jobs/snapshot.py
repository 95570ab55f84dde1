"""A job's documents at one moment."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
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
        """Whether this file may still be there although it, its folder or its archive was not read."""
        above = (source[:end] for end, letter in enumerate(source) if letter == "/")
        return source in self.unread or any(name in self.unread or f"{name}/" in self.unread for name in above)

    def as_read_in(self, later: Snapshot) -> Snapshot:
        """An upgraded reader may find other text in the same bytes, and that is no edit."""
        by_hash = {version.hash: version for version in later.files.values()}

        def reread(source: str, version: Version) -> Version:
            now = later.files.get(source) or by_hash.get(version.hash, version)
            return replace(version, digest=now.digest) if now.hash == version.hash else version

        return Snapshot({source: reread(source, version) for source, version in self.files.items()}, self.unread)

    def remembering(self, earlier: Snapshot) -> Snapshot:
        """A file that cannot be read keeps its last version, to be compared with once it can."""
        hidden = {source: version for source, version in earlier.files.items() if self.hides(source)}
        return Snapshot(hidden | self.files, self.unread)


def read_clauses(library: Library, source: str, digest: str) -> list[Clause]:
    document = library.store.document(source)
    if document is None or text_digest(document) != digest:
        raise ResearchError(f"{source} changed while it was being read. Run the job again.")
    return list(clauses(document))
