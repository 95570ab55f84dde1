"""Some writers, Hangul among them, draw a line's letters first and then its brackets and digits in the gaps."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from research_agent.library.readers.pdf.geometry import Span


def woven(runs: Iterable[list[Span]]) -> list[list[Span]]:
    """Each run of words from left to right, together with any later run that fills its gaps."""
    kept: list[list[Span]] = []
    at_level: dict[int, list[list[Span]]] = defaultdict(list)
    for run in runs:
        first = run[0]
        level = round(first.bottom / 3)
        for host in (*at_level[level], *at_level[level - 1], *at_level[level + 1]):
            is_among = first.left < host[-1].left and host[0].left < run[-1].left
            if is_among and (words := _in_order(host + run)):
                host[:] = words
                break
        else:
            if any(right.left < left.left for left, right in pairwise(run)):
                run = _in_order(run) or run
            kept.append(run)
            at_level[level].append(run)
    return kept


def _in_order(words: list[Span]) -> list[Span]:
    """Nothing where they overlap, as text that is drawn twice does."""
    words = sorted(words, key=lambda word: word.left)
    if any(
        left.right - right.left > min(0.3 * left.height, right.middle - right.left) for left, right in pairwise(words)
    ):
        return []
    joined = words[:1]
    for word in words[1:]:
        last = joined[-1]
        is_raised = word.text[0].isdigit() and last.text[-1].isdigit() and abs(word.bottom - last.bottom) > 1.5
        if word.left - last.right < 0.12 * last.height and not is_raised:
            last.absorb(word, "")
        else:
            joined.append(word)
    return joined
