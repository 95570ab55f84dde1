"""The edits between two documents, as a report lists them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from research_agent.compare.editions import Clause, edits, wording
from research_agent.language.figures import find_figures
from research_agent.language.text import squeeze
from research_agent.library.store import StoredFile
from research_agent.report.model import Difference
from research_agent.types import Citation


def differences(old: StoredFile, was: Sequence[Clause], new: StoredFile, now: Sequence[Clause]) -> Iterator[Difference]:
    for edit in edits(was, now):
        before, after = edit.before and cited(old, edit.before), edit.after and cited(new, edit.after)
        if not (edit.before and edit.after):
            yield Difference("added" if after else "removed", before, after)
        elif squeeze(wording(edit.before)) == squeeze(wording(edit.after)):
            yield Difference("moved", before, after)
        else:
            yield Difference("changed", before, after, _figures(edit.before) != _figures(edit.after))


def figures_first(found: Iterable[Difference]) -> list[Difference]:
    kinds = ["changed", "added", "removed", "moved"]
    return sorted(found, key=lambda each: (not each.of_figures, kinds.index(each.kind)))


def cited(file: StoredFile, clause: Clause) -> Citation:
    columns = clause.columns or None
    return Citation(
        "document", file.source, file.hash, clause.page, clause.place or None, clause.text, clause.heading, columns
    )


def _figures(clause: Clause) -> list[tuple[object, ...]]:
    return [(figure.value, figure.unit) for figure in find_figures(wording(clause))]
