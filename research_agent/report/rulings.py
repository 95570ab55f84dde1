"""What the Answer says of a conflict that touches it: which value applies, and why."""

from __future__ import annotations

from typing import Any

from research_agent.language.text import overlap
from research_agent.report.model import CheckedConflict, CheckedPosition, Report

_OTHERS_NAMED = 3


def touching_the_answer(report: Report) -> list[CheckedConflict]:
    answer = {label for part in report.sections if part.kind == "answer" for label in part.claims}
    cited = [citation for claim in report.claims if claim.id in answer for citation in claim.citations]
    return [
        conflict
        for conflict in report.conflicts
        if any(
            ours.source == theirs.source and overlap(ours.quote, theirs.quote)
            for position in conflict.positions
            for theirs in position.citations
            for ours in cited
        )
    ]


def sentences_of(conflict: CheckedConflict, words: dict[str, Any]) -> list[tuple[str, CheckedPosition | None]]:
    """Each sentence, with the position that it rests on."""
    first, *others = conflict.positions
    if first.leads:
        said = [(words["applies"][conflict.resolution].format(**_fields(first)), first)]
    else:
        said, others = [], conflict.positions
    for each in others[:_OTHERS_NAMED]:
        dating = "effective" if each.effective else "dated" if each.dated else "undated"
        kind = dating if each.status in ("current", "amendment") else each.status
        kind = "amended" if conflict.resolution == "amendment" and each.status == "current" else kind
        said.append((words["other"][kind].format(**_fields(each)), each))
    more = [(words["more"].format(len(others) - _OTHERS_NAMED), None)] * (len(others) > _OTHERS_NAMED)
    return [*[(words["undecided"], None)] * (not first.leads), *said, *more]


def _fields(position: CheckedPosition) -> dict[str, str]:
    citation = position.citations[0]
    is_a_sentence = position.value.endswith(".")
    return {
        "value": f"“{position.value.rstrip('.')}”" if is_a_sentence else position.value,
        "source": citation.source or "",
        "date": position.effective or position.dated or "",
    }
