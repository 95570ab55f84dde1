"""Differences as templates see them, with the changed words marked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict
from difflib import SequenceMatcher
from typing import Any

from research_agent.report.model import Difference

Json = dict[str, Any]


def counts(differences: Sequence[Difference], t: Json) -> str:
    found, words = Counter(map(_kind, differences)), t["changes"]
    kinds = ", ".join(f"{name.lower()}: {found[kind]:,}" for kind, name in words["kinds"].items() if found[kind])
    return str(words["counts"].format(len(differences), kinds) if differences else words["none"])


def described(change: Difference, t: Json) -> Json:
    sides = [side for side in (change.before, change.after) if side]
    places = [", ".join(filter(None, [side.source, side.locator])) for side in sides]
    return asdict(change) | {
        "label": t["changes"]["kinds"][_kind(change)],
        "place": " → ".join(places) if change.kind == "moved" else places[-1],
        "columns": sides[-1].columns,
        "words": marked_words(sides[0].quote, sides[-1].quote)
        if change.kind == "changed"
        else [["same", sides[-1].quote]],
    }


def _kind(change: Difference) -> str:
    return "figure" if change.of_figures else change.kind


def marked_words(before: str, after: str) -> list[list[str]]:
    """Runs of words, each `same`, `gone` or `new`."""
    old, new, runs = before.split(), after.split(), []
    for tag, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        runs += [("same", new[c:d])] if tag == "equal" else [("gone", old[a:b]), ("new", new[c:d])]
    return [[mark, " ".join(words)] for mark, words in runs if words]
