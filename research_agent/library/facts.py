"""Labelled values: "key: value" lines, which is how facts.yaml is read too, and rows of two-column tables."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from research_agent.language.english import STOP_WORDS
from research_agent.language.korean import ASKING, without_particle
from research_agent.language.tokens import words
from research_agent.library.chunking import rows_locator
from research_agent.library.library import Library
from research_agent.types import Passage

FACT_FILES = ("facts.yaml", "facts.yml")
_LABELLED = re.compile(r"\W*(?P<key>[^:：]{1,80}?)\s*(?::(?!//|(?<=\d:)\d)|：)\s*\S")
_CANDIDATES = 200
_SHOWN = 6


def find_facts(library: Library, topic: str, sources: Sequence[str] | None) -> tuple[list[Passage], list[str]]:
    """The facts whose key is this topic, those of facts.yaml first; or else the nearest keys."""
    fact_files = [file.source for file in library.files(sources) if file.source.lower() in FACT_FILES]
    passages = [passage for source in fact_files for passage in library.store.passages_of(source)]
    passages += [
        p for p in library.searcher.by_keywords(_with_splits(topic), _CANDIDATES, sources) if p.source not in fact_files
    ]
    facts = [fact for passage in passages if not passage.aside for fact in _facts(passage)]
    wanted = _spellings(topic)
    found = [passage for key, passage in facts if _spellings(key) & wanted]
    if found:
        return found[:_SHOWN], []
    keys = {min(_spellings(key), key=len, default=""): key for key, _ in facts}
    plain = min(wanted, key=len, default="")
    near = [key for key in keys if plain and len(key) > 1 and (plain in key or key in plain)]
    near += difflib.get_close_matches(plain, keys, _SHOWN, 0.65)
    return [], [keys[key] for key in dict.fromkeys(near)][:_SHOWN]


def _with_splits(topic: str) -> str:
    """Also the topic run together and cut in two, since keywords alone miss a key that is spaced differently."""
    joined = "".join(words(topic))
    cuts = range(3, len(joined) - 2) if joined.isascii() and len(joined) <= 30 else ()
    return " ".join([topic, joined, *(f"{joined[:cut]} {joined[cut:]}" for cut in cuts)])


def _spellings(key: str) -> set[str]:
    """Particles look like the last syllable of many nouns, so a key counts both with and without them."""
    parts = [re.sub(r"[-&]", "", word) for word in words(ASKING.sub(" ", key))]
    bare = [without_particle(word) for word in parts if word not in STOP_WORDS]
    return {"".join(form) for form in (parts, bare, parts[:-1] + bare[-1:], bare[:-1] + parts[-1:])} - {""}


def _facts(passage: Passage) -> Iterator[tuple[str, Passage]]:
    for row in passage.table_rows:
        if len(cells := row.cells) == 2 and all(cells):
            rows = (row.number,) if row.number else ()
            locator = rows_locator(passage.sheet, rows) if rows else passage.locator
            yield cells[0], replace(passage, text=row.line, lead=0, rows=rows, locator=locator)
    for line in () if passage.is_table else passage.body.split("\n"):
        if match := _LABELLED.match(line):
            yield match["key"], replace(passage, text=line, lead=0)
