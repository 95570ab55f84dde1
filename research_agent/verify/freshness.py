"""Evidence from an earlier turn or an interrupted run holds only while its file still says the same."""

from __future__ import annotations

from collections.abc import Mapping

from research_agent.library.library import Library
from research_agent.types import Evidence
from research_agent.verify.quotes import cite


class Freshness:
    def __init__(self, library: Library, evidence: Mapping[str, Evidence]) -> None:
        self._library, self._evidence = library, evidence
        self._files = {file.source: file for file in library.files()}

    def unchanged(self) -> list[Evidence]:
        files = self._files
        return [
            e for e in self._evidence.values() if not e.hash or (e.source in files and files[e.source].hash == e.hash)
        ]

    def current(self, label: str, quote: str) -> Evidence | str | None:
        """The evidence as it stands today; or why it no longer does; or None for an unknown id."""
        evidence = self._evidence.get(label)
        if evidence is None:
            return None
        for operand in evidence.operands:
            if isinstance(reason := self.current(operand.evidence, operand.quote), str):
                return f"{label} was calculated from {operand.evidence}: {reason}"
        file = self._files.get(evidence.source)
        if not evidence.hash or (file and file.hash == evidence.hash):
            return evidence
        file = file or next((renamed for renamed in self._files.values() if renamed.hash == evidence.hash), None)
        if file and evidence.kind == "document" and (found := find_quote(self._library, file.source, quote, evidence)):
            return found
        return f"{evidence.source} has changed or gone since {label} was found; look it up again"


def find_quote(library: Library, source: str, quote: str, earlier: Evidence) -> Evidence | None:
    """The passage that holds a quote now. It must be under the same headings and columns, or it may mean otherwise."""
    for passage in library.store.passages_of(source):
        candidate = Evidence(**vars(passage), id=earlier.id)
        if candidate.context == earlier.context and cite(candidate, quote):
            return candidate
    return None
