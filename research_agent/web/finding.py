"""Finding a file or a report by a few of its words."""

from __future__ import annotations

from collections.abc import Callable

from research_agent.language.tokens import words
from research_agent.library.library import Library

_CHOICES = 100


def matcher(find: str) -> Callable[[str], bool]:
    """Each word may stand anywhere, whatever its case and the signs between."""
    wanted = words(find.replace("_", " ").replace("-", " "))
    return lambda text: all(word in " ".join(words(text)) for word in wanted) if wanted else find.strip() in text


def file_choices(library: Library, find: str) -> tuple[list[str], int]:
    """The folders and files to offer, and how many more there are."""
    matches, files = matcher(find), library.files()
    folders = {file.source[: at + 1] for file in files for at, letter in enumerate(file.source) if letter == "/"}
    names = sorted([*filter(matches, folders), *(f.source for f in files if matches(f"{f.source} {f.title}"))])
    if len(names) > _CHOICES:  # one large folder must not hide the others
        names.sort(key=lambda name: (name.rstrip("/").count("/"), not name.endswith("/")))
    return sorted(names[:_CHOICES]), max(len(names) - _CHOICES, 0)
