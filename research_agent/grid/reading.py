"""Reads one cell: one question, within one row's documents."""

from __future__ import annotations

import hashlib
import json
from dataclasses import asdict, dataclass, field, replace

from pydantic import TypeAdapter

from research_agent.answers import scope
from research_agent.answers.llm_reader import AskModel, prompt_source
from research_agent.answers.local_reader import THRESHOLDS
from research_agent.answers.readers import reader_for
from research_agent.answers.reading import Reading
from research_agent.answers.statements import Statement, continued
from research_agent.compare import amendments, values
from research_agent.compare.candidates import nearby
from research_agent.compare.selection import Selection
from research_agent.encoders import model_identity
from research_agent.grid.columns import Column
from research_agent.library.library import Library
from research_agent.library.store import StoredFile
from research_agent.report.model import CellState
from research_agent.settings import Settings
from research_agent.types import Citation, Evidence, Passage, Quote, YesNo
from research_agent.verify.quotes import cite

_METHOD = 1  # raised when a change to reading should make stored cells be read again

Files = tuple[StoredFile, ...]  # a document, then its amendments


@dataclass(frozen=True)
class Found:
    """What is stored for a cell. Its value is typed afterwards, so a new heading or type reads nothing again."""

    state: CellState
    citations: list[Citation] = field(default_factory=list)
    said: str = ""  # the first statement, in words
    value: str | None = None
    yes_no: YesNo | None = None

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)

    @staticmethod
    def from_json(text: str, files: Files) -> Found:
        """A file may have been renamed since, or be a copy of the one that was read."""
        found, sources = _FOUND.validate_json(text), {file.hash: file.source for file in files}
        return replace(found, citations=[replace(each, source=sources[each.hash or ""]) for each in found.citations])


_FOUND = TypeAdapter(Found)


class CellReader:
    """`model` names the language model that `ask` reaches. With none, the local models read.

    Keys need no `ask`, so whoever only watches can find the cells that a run has stored.
    """

    def __init__(self, library: Library, settings: Settings, ask: AskModel | None, model: str) -> None:
        self._library, self._settings = library, settings
        self._reader = reader_for(library, settings, ask, for_cells=True)
        self._uses_llm, (done, total) = bool(model) and settings.reader_in_use == "llm", library.vector_progress()
        self._identity = [
            _METHOD,
            [model, prompt_source(settings)]
            if self._uses_llm
            else [model, repr(THRESHOLDS), *map(model_identity, THRESHOLDS)],
            settings.rerank_model,
            done == total,
        ]

    def key(self, files: Files, column: Column) -> str:
        parts = [[(file.hash, file.digest) for file in files], column.asked, column.hint, self._identity]
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()

    def read(self, files: Files, column: Column) -> Found:
        """Raises `ToolError` if the language model cannot be asked."""
        sources, passages = [file.source for file in files], _Passages()
        query = f"{column.asked} {column.hint}".strip()
        searched = scope.search_for(query, self._library, sources, for_the_judge=not self._uses_llm)
        found = [passages.add(each) for each in searched]
        reading = self._reader.read(query if self._uses_llm else column.asked, found)
        if reading.state != "answered":
            return Found(reading.state, passages.cite([Quote(each.evidence.id, each.quote) for each in reading.chosen]))
        chosen = [self._whole(each, passages) for each in reading.chosen]
        if len(files) > 1:
            reading, chosen = self._as_amended(reading, chosen, sources, passages)
        citations = passages.cite([quote for each in chosen for quote in each.claim().citations])
        return (
            Found("answered", citations, chosen[0].text, reading.value, reading.yes_no)
            if citations
            else Found("not_found")
        )

    def _whole(self, statement: Statement, passages: _Passages) -> Statement:
        is_last = statement.span[1] >= len(statement.evidence.body)
        following = self._library.store.passages_after(statement.evidence) if is_last else []
        return continued(statement, passages.add(following[0])) if following else statement

    def _as_amended(
        self, reading: Reading, chosen: list[Statement], sources: list[str], passages: _Passages
    ) -> tuple[Reading, list[Statement]]:
        """What supersedes the clause comes first, and the reader's value, which was of the old clause, goes."""
        near = [passages.add(each) for each in nearby(chosen[0], self._library, sources).passages]
        evidence = list(dict.fromkeys([*(each.evidence for each in chosen), *near]))
        leading = Selection(self._library, self._settings, evidence).take(chosen[0])
        if not leading or leading[0] == chosen[0]:
            return reading, chosen
        change = amendments.change(chosen[0], leading[0], self._library.profiles)
        restated = (
            new.text for old, new in values.differing(chosen[0], leading[0]) if old.text in (reading.value or "")
        )
        return Reading("answered", value=change[1] if change else next(restated, None)), list(
            dict.fromkeys([*leading, *chosen])
        )


class _Passages:
    """Statements cite their passages by id."""

    def __init__(self) -> None:
        self._by_text: dict[tuple[str, str, str], Evidence] = {}

    def add(self, passage: Passage) -> Evidence:
        numbered = replace(Evidence.of(passage), id=str(len(self._by_text)))
        return self._by_text.setdefault((passage.source, passage.locator, passage.text), numbered)

    def cite(self, quotes: list[Quote]) -> list[Citation]:
        passages = list(self._by_text.values())
        cited = (cite(passages[int(each.evidence)], each.quote) for each in quotes)
        return list(dict.fromkeys(filter(None, cited)))
