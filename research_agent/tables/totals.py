"""Finds the rows that sum up others, so that nothing is counted twice."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from research_agent.language.figures.cells import read_amount

_WORD = r"(?:grand |sub[- ]?)?totals?|sum|average|합 ?계|총 ?계|소 ?계|총 ?합계?|총액|누계|평균"
_ONLY_THE_WORD = re.compile(rf"\W*(?:{_WORD}|계)\W*", re.IGNORECASE)
_WITH_A_NAME = re.compile(rf"(?:{_WORD})\b.{{1,40}}|.{{1,40}}(?:\b|(?<=[가-힣]))(?:{_WORD})\W*", re.IGNORECASE)
_HINT = re.compile("total|sum|average|계|총|평균")

Row = Sequence[str]


def summary_rows(rows: Sequence[Row]) -> tuple[list[int], list[int]]:
    """The indexes of rows that are totals, and of those that only look like one and stay in.

    A label is not enough, since "Total Wine" is a customer: the row must also add up, or lack what records have.
    """
    labelled = {index: label for index, row in enumerate(rows) if (label := _label(row))}
    plain = [row for index, row in enumerate(rows[:2_000]) if index not in labelled]
    always_filled = [
        at for at, cells in enumerate(zip(*plain, strict=True)) if sum(map(bool, cells)) >= 0.9 * len(cells)
    ]
    uses = Counter(labelled.values())
    totals: list[int] = []
    doubtful: list[int] = []
    for index, label in labelled.items():
        row = rows[index]
        is_thin = not all(row[at] for at in always_filled)
        only_figures = all(not cell or cell == label or read_amount(cell) for cell in row)
        signs = is_thin + only_figures + bool(_ONLY_THE_WORD.fullmatch(label))
        # A full row among the records, whose label may be a rating such as "Average", has to add up.
        is_a_record = not is_thin and (0 < index < len(rows) - 1 or uses[label] > 1)
        if (signs > 1 and not is_a_record) or (signs and _adds_up(rows, index, totals)):
            totals.append(index)
        elif signs and uses[label] == 1:
            doubtful.append(index)
    last = len(rows) - 1
    if last > 1 and last not in labelled and _is_unlabelled(rows, always_filled) and _adds_up(rows, last, totals):
        totals.append(last)
    return totals, doubtful


def _label(row: Row) -> str:
    if not _HINT.search(" ".join(row).lower()):
        return ""
    labels = [cell for cell in row if _ONLY_THE_WORD.fullmatch(cell) or _WITH_A_NAME.fullmatch(cell)]
    return labels[0] if labels and any(map(read_amount, row)) else ""


def _is_unlabelled(rows: Sequence[Row], always_filled: Sequence[int]) -> bool:
    last = rows[-1]
    return not all(last[at] for at in always_filled) and all(read_amount(cell) for cell in last if cell)


def _adds_up(rows: Sequence[Row], index: int, totals: Sequence[int]) -> bool:
    """Whether one of its figures is the sum of its column: since the last total, or over the whole table."""
    since = range(totals[-1] + 1 if totals else 0, index)
    # Only a first or last row is tried against every other, which keeps this linear.
    whole = set(range(len(rows))) - {index, *totals} if index in (0, len(rows) - 1) else ()
    near = since if len(since) <= 1_000 else ()
    for at, cell in enumerate(rows[index]):
        if (stated := read_amount(cell)) and stated.value:
            for others in (near, whole):
                amounts = [amount.value for other in others if (amount := read_amount(rows[other][at]))]
                if len(amounts) > 1 and sum(amounts, Decimal(0)) == stated.value:
                    return True
    return False
