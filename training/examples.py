"""Turns labelled folders into examples: for each question, the windows that are most like it, and which answer."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from difflib import SequenceMatcher
from functools import lru_cache
from pathlib import Path
from typing import Any

from benchmarks import datasets
from benchmarks.outcomes import letters
from research_agent import Workspace
from research_agent.answers.statements import Span
from research_agent.answers.windows import WINDOW_BYTES, Window
from research_agent.language.text import is_cjk
from research_agent.types import Passage
from training.pool import Pool

_ENOUGH_LETTERS = 0.6  # of a phrase that runs over two statements
_KEPT = 24  # of the windows that do not answer

_letters_of = lru_cache(maxsize=2_000)(letters)


@dataclass(frozen=True)
class Candidate:
    text: str
    answers: list[Span]  # where the text answers
    is_beside_an_answer: bool  # in the same passage, so it may well answer too
    values: list[Span] = field(default_factory=list)  # the answers' names, dates, amounts and periods


@dataclass(frozen=True)
class Example:
    folder: str
    question: str
    is_answerable: bool
    candidates: list[Candidate]  # the likeliest first
    has_value_labels: bool = False

    @property
    def is_english(self) -> bool:
        return not is_cjk(self.question) and not any(is_cjk(each.text) for each in self.candidates[:3])


def read_examples(path: Path) -> list[Example]:
    rows = map(json.loads, path.read_bytes().splitlines())
    return [Example(**row | {"candidates": [Candidate(**each) for each in row["candidates"]]}) for row in rows]


def places_of(phrase: str, text: str, within: Span) -> Span | None:
    """Returns where most of a phrase's letters stand together in this part of a text, if they do."""
    places = [at for at in range(*within) for _ in letters(text[at])]
    own = "".join(map(letters, text[slice(*within)]))
    match = SequenceMatcher(None, own, phrase, autojunk=False).find_longest_match()
    if not match.size or match.size < _ENOUGH_LETTERS * len(phrase):
        return None
    return places[match.a], places[match.a + match.size - 1] + 1


def answers_in(window: Window, phrases: list[str]) -> Iterator[Span]:
    """Yields the place of each labelled phrase, or of its statement where a row's cells have been given names."""
    body = _letters_of(window.evidence.body)
    for phrase in (each for each in phrases if each in body):
        if window.evidence.is_table:
            rows = zip(window.statements, window.spans, strict=True)
            yield from (span for row, span in rows if phrase in letters(row.quote))
        elif place := places_of(phrase, window.text, (window.spans[0][0], len(window.text))):
            yield place


def candidate_of(window: Window, phrases: list[str], values: list[str]) -> Candidate:
    answers = list(answers_in(window, phrases))
    found = [places_of(value, window.text, answer) for answer in answers for value in values]
    return Candidate(window.text, answers, _holds(window.evidence, phrases), list(filter(None, found)))


def _holds(passage: Passage, phrases: list[str]) -> bool:
    return any(phrase in _letters_of(passage.body) for phrase in phrases)


def example_of(row: dict[str, Any], folder: Path, pool: Pool) -> Example | None:
    """Returns a question with its labelled windows, or None if no statement holds its answer, as with a heading."""
    phrases, values = ([letters(each) for each in row.get(key, [])] for key in ("answers", "values"))
    given, relevant = (datasets.given({"given": row.get(key, [])}, folder / "docs") for key in ("given", "relevant"))
    candidates = []
    for place, window in enumerate(pool.likeliest(row["question"], given)):
        if not _holds(window.evidence, phrases):
            candidates += [Candidate(window.text, [], False)] if place < _KEPT else []
        elif window.evidence.source in (relevant or []):  # the same words in another file may or may not answer
            candidates.append(candidate_of(window, phrases, values))
    is_usable = bool(candidates) and bool(phrases) == any(each.answers for each in candidates)
    return Example(folder.name, row["question"], bool(phrases), candidates, "values" in row) if is_usable else None


def examples_of(folder: Path, work: Path, size: int) -> Iterator[Example]:
    with Workspace(work / "home") as ws:
        library = ws.library(folder.name, folder / "docs")
        library.refresh(embed=False)
        rows = datasets.questions(folder.parent, folder.name)
        pool = Pool(library, [row["question"] for row in rows], size)
        yield from filter(None, (example_of(row, folder, pool) for row in rows))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="each with docs/ and questions.jsonl")
    parser.add_argument("--out", type=Path, required=True, help="a folder, which gets a file for each")
    parser.add_argument("--window-bytes", type=int, default=WINDOW_BYTES)
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    for folder in given.folders:
        examples = list(examples_of(folder, given.out, given.window_bytes))
        lines = [json.dumps(asdict(each), ensure_ascii=False) + "\n" for each in examples]
        (given.out / f"{folder.name}.jsonl").write_text("".join(lines), "utf-8")
        print(folder.name, len(examples), flush=True)
