"""Which reader reads."""

from __future__ import annotations

from research_agent.answers.llm_reader import PROMPT_CHARS, PROMPT_CHARS_FOR_A_CELL, AskModel, LlmReader
from research_agent.answers.local_reader import LocalReader
from research_agent.answers.paired_reader import PairedReader
from research_agent.answers.reading import Reader
from research_agent.library.library import Library
from research_agent.settings import Settings


def reader_for(library: Library, settings: Settings, ask: AskModel | None, *, for_cells: bool = False) -> Reader:
    local = LocalReader(library, settings, for_cells=for_cells)
    if not ask:
        return local
    model = LlmReader(ask, library.profiles, settings, PROMPT_CHARS_FOR_A_CELL if for_cells else PROMPT_CHARS)
    return model if settings.reader_in_use == "llm" else PairedReader(local, model)
