"""A citation's source as it stands today, with the quote found in it again."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from research_agent.library.library import Library
from research_agent.library.store import StoredFile
from research_agent.report.view import Json
from research_agent.tools.base import as_evidence
from research_agent.types import Passage
from research_agent.verify.quotes import cite, locate
from research_agent.web.excerpt import Block, Found, blocks

if TYPE_CHECKING:
    from research_agent.web.pdf_page import PdfPage

_PASSAGES_AROUND = 8


@dataclass
class Source:
    reference: Json
    notice: str = ""  # no_corpus, gone, stale, changed, quote_gone or result_stale
    name: str = ""  # of the document, which may have been renamed
    locator: str = ""
    start: int = 0  # the first passage shown
    blocks: list[Block] = field(default_factory=list)
    page: PdfPage | None = None


def open_source(library: Library | None, reference: Json) -> Source:
    if reference["kind"] != "document":
        hashes = {file.hash for file in library.files()} if library and reference["hash"] else {reference["hash"]}
        return Source(reference, "" if reference["hash"] in hashes else "result_stale")
    if library is None:
        return Source(reference, "no_corpus")
    files = library.files()
    file = next((file for file in files if file.source == reference["source"]), None)
    file = file or next((renamed for renamed in files if renamed.hash == reference["hash"]), None)
    if file is None:
        return Source(reference, "gone")
    data = _unchanged_bytes(library, file)
    notice = "stale" if data is None else "" if file.hash == reference["hash"] else "changed"
    passages = library.store.passages_of(file.source)
    best = _find(passages, reference)
    if best is None:
        return Source(reference, "quote_gone", file.source)
    index, found, locator = best
    start = max(0, index - _PASSAGES_AROUND)
    source = Source(reference, notice, file.source, locator, start)
    if data and found.passage.page and Path(file.source).suffix.lower() == ".pdf":
        from research_agent.web.pdf_page import render_page

        before = "".join(passage.body for passage in passages[start:index]) + found.passage.text[: found.start]
        source.page = render_page(data, found.passage.page, reference["quote"], before)
    if source.page is None:
        source.blocks = blocks(passages[start : index + _PASSAGES_AROUND + 1], found)
    elif not source.page.boxes:
        source.blocks = blocks([found.passage], found)
    return source


def _find(passages: Sequence[Passage], reference: Json) -> tuple[int, Found, str] | None:
    """The same words may stand in several places, so the one that was cited comes first."""
    elsewhere = []
    for index, passage in sorted(enumerate(passages), key=lambda pair: not _may_be(pair[1], reference["locator"])):
        evidence = as_evidence(passage)
        if (span := locate(evidence, reference["quote"])) and (citation := cite(evidence, reference["quote"])):
            place = (index, Found(passage, *span), citation.locator or "")
            if (citation.locator, citation.context) == (reference["locator"], reference["context"]):
                return place
            elsewhere.append((citation.context != reference["context"], place))
    return min(elsewhere, key=lambda pair: pair[0])[1] if elsewhere else None


def _may_be(passage: Passage, locator: str | None) -> bool:
    """Looking at these first spares a search through a whole book or sheet."""
    row = (locator or "").rpartition(" ")[2].partition("-")[0]
    return passage.locator == locator or (row.isdecimal() and int(row) in passage.rows)


def _unchanged_bytes(library: Library, file: StoredFile) -> bytes | None:
    """The file, if it still lies in the corpus's folder and is what the index read."""
    try:
        path = (library.corpus.folder / file.path).resolve()
        if not path.is_relative_to(library.corpus.folder) or not path.is_file():
            return None
        data = path.read_bytes()
    except OSError:
        return None
    return data if hashlib.sha256(data).hexdigest() == file.hash else None
