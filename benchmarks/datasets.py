"""Question sets: `questions.jsonl` beside either `corpus.jsonl.gz` or a `docs` folder."""

import glob
import gzip
import json
import os
import time
from pathlib import Path
from typing import Any


def questions(data: Path, name: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in (data / name / "questions.jsonl").read_bytes().splitlines()]


def documents(data: Path, name: str) -> list[dict[str, str]]:
    with gzip.open(data / name / "corpus.jsonl.gz") as lines:
        return [json.loads(line) for line in lines]


def folder(data: Path, name: str, work: Path) -> Path:
    """The set's documents as files, each named by its id."""
    if (data / name / "docs").is_dir():
        return data / name / "docs"
    target = work / "folders" / name
    if not target.is_dir():
        target.mkdir(parents=True)
        for document in documents(data, name):
            title = f"# {document['title']}\n\n" if document["title"] else ""
            write_settled(target / f"{document['id']}.md", title + document["text"])
    return target


def write_settled(path: Path, text: str) -> None:
    """A file dated a minute ago, as one that was not saved this very second would be."""
    path.write_text(text, "utf-8")
    os.utime(path, (time.time() - 60,) * 2)


def split(questions: list[dict[str, Any]]) -> dict[str, list[dict[str, Any]]]:
    """Every third question is held out: nothing is fitted or tuned on it."""
    return {"development": [q for at, q in enumerate(questions) if at % 3 != 2], "held out": questions[2::3]}


def given(question: dict[str, Any], folder: Path) -> list[str] | None:
    """The files that a question was labelled against, if it makes sense only with them."""
    paths = (path for name in question.get("given", []) for path in folder.rglob(f"{glob.escape(name)}.*"))
    return [path.relative_to(folder).as_posix() for path in paths] or None
