"""A question whose words are ticked off as they are understood, so that none is ignored unseen."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from research_agent.tables.questions import phrases

Span = tuple[int, int]

_WORD = re.compile(r"[가-힣]+|[^\W_가-힣]+(?:['’]t\b)?|[<>≤≥≠]")
_PIECE = re.compile(r"[가-힣]|[^\W_가-힣]+")  # endings and other nouns join a Korean word, so it may be cut anywhere
_LINK = re.compile(r"(?:\W|is|was|are|of|the|an?|[이가은는의])*")
_RANGE_START = re.compile(r"\b(?:between|from) $", re.IGNORECASE)
_RANGE_LINK = re.compile(r" (?:and|to|through|until) | ?[~–-] ?|(?:부터|에서) ?")
_RANGE_END = re.compile(" ?(?:까지|사이)")
LONGEST = 60


class Words:
    def __init__(self, text: str) -> None:
        self.text = text
        self._taken = [False] * len(text)

    def __getitem__(self, span: Span) -> str:
        return self.text[slice(*span)]

    def take(self, span: Span) -> bool:
        """Whether the words were still there to take."""
        if any(self._taken[slice(*span)]):
            return False
        self._taken[slice(*span)] = [True] * (span[1] - span[0])
        return True

    def take_all(self, pattern: re.Pattern[str]) -> None:
        for match in pattern.finditer(self.text):
            self.take(match.span())

    def take_beside(self, span: Span, before: re.Pattern[str], after: re.Pattern[str]) -> bool:
        """`before` must end with `$`."""
        match = before.search(self.text[: span[0]]) or after.match(self.text, span[1])
        return match is not None and self.take(match.span())

    def take_bound(self, span: Span, forms: Sequence[str]) -> str:
        """The comparison that is written beside a figure or date."""
        for form in forms:
            before, after = phrases.BOUNDS[form]
            if self.take_beside(
                span, re.compile(rf"(?i)(?<![a-z])(?:{before}) ?$"), re.compile(f"[을를이가]? ?(?:{after})")
            ):
                return form
        return ""

    def take_range(self, first: Span, last: Span) -> bool:
        link, opening = _RANGE_LINK.fullmatch(self.text, first[1], last[0]), _RANGE_START.search(self.text[: first[0]])
        if not link or (link[0] == " and " and not (opening and opening[0].lower() == "between ")):
            return False
        for match in filter(None, (opening, link, _RANGE_END.match(self.text, last[1]))):
            self.take(match.span())
        return True

    def stretches(self) -> Iterator[Span]:
        """Each run of whole words."""
        edges = [piece.span() for piece in _PIECE.finditer(self.text)]
        for index, (start, _) in enumerate(edges):
            yield from ((start, end) for _, end in edges[index:] if end - start <= LONGEST)

    def adjoin(self, left: Span, right: Span) -> bool:
        """Whether only linking words stand between the two."""
        return left[1] <= right[0] and _LINK.fullmatch(self.text, left[1], right[0]) is not None

    def left_over(self) -> list[Span]:
        rest = "".join(" " if taken else letter for letter, taken in zip(self.text, self._taken, strict=True))
        rest = phrases.FILLER.sub(lambda filler: " " * len(filler[0]), rest)
        return [word.span() for word in _WORD.finditer(rest) if not phrases.KOREAN_FILLER.fullmatch(word[0])]
