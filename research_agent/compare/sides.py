"""Sorts other documents' statements by the value that they give for the same thing: candidates, vetoes, the judge."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from research_agent.answers.statements import Statement, statements_of
from research_agent.compare import amendments, values
from research_agent.compare.candidates import likeness
from research_agent.compare.cases import Cases
from research_agent.compare.judge import UNRELATED, Judge, Relation
from research_agent.language.text import squeeze
from research_agent.library.library import Library
from research_agent.settings import Settings
from research_agent.types import Evidence


@dataclass
class Side:
    """One value, and a statement from each document that gives it."""

    value: str
    statements: list[Statement] = field(default_factory=list)


class Comparer:
    def __init__(self, library: Library, settings: Settings, evidence: Iterable[Evidence]) -> None:
        self._library, self.profiles = library, library.profiles
        self.cases, self._judge = Cases(self.profiles), Judge(settings)
        self._pool = [s for item in evidence if item.kind in ("document", "web") for s in statements_of(item)]

    def sides(self, anchor: Statement, more: Iterable[Evidence] = ()) -> list[Side]:
        """The anchor's own side first, with the documents that agree; then any that differ."""
        return _sorted(anchor, self._related(anchor, more))

    def contradiction(self, one: Statement, other: Statement) -> Relation | None:
        """Of a pair alone, read closely."""
        if change := amendments.change(one, other, self.profiles):
            return Relation("contradict", *change)
        relation = self._judge.relation(one, other, closely=True)
        return relation if relation.kind == "contradict" else None

    def sides_of_pair(self, one: Statement, other: Statement, found: Relation, more: Sequence[Evidence]) -> list[Side]:
        """Empty if either document also says what the other does: the two sentences are then of different cases."""
        related = self._related(one, more)
        for own, rivals in ((other, related), (one, self._related(other, more))):
            if any(_origin(each) == _origin(own) and relation.kind == "agree" for each, relation in rivals.items()):
                return []
        rest = {each: relation for each, relation in related.items() if _origin(each) != _origin(other)}
        return _sorted(one, {other: found} | rest)

    def _related(self, anchor: Statement, more: Iterable[Evidence]) -> dict[Statement, Relation]:
        pool = list(dict.fromkeys([*self._pool, *(each for item in more for each in statements_of(item))]))
        related = {other: self._judge.relation(anchor, other) for other in self._counterparts(anchor, pool)}
        for other in pool:
            if change := amendments.change(anchor, other, self.profiles):
                related = {each: found for each, found in related.items() if _origin(each) != _origin(other)}
                related[other] = Relation("contradict", *change)
        return related

    def _counterparts(self, anchor: Statement, pool: list[Statement]) -> list[Statement]:
        """From each other document, the one statement that is most nearly about the same thing."""
        others = [other for other in pool if _origin(other) != _origin(anchor)]
        alike = likeness(anchor, others, self._library)
        possible = [other for other in sorted(alike, key=alike.__getitem__) if not self.cases.differ(anchor, other)]
        best = {_origin(other): other for other in possible}
        own = [rival for rival in pool if _origin(rival) == _origin(anchor) and rival.core != anchor.core]
        # The anchor's own document may answer a statement better elsewhere.
        return [
            other
            for other in reversed(best.values())
            if all(
                close <= alike[other] + 0.02 or self.cases.differ(rival, other)
                for rival, close in likeness(other, own, self._library).items()
            )
        ]


def _sorted(anchor: Statement, related: dict[Statement, Relation]) -> list[Side]:
    sides = [Side("", [anchor])]
    for other, relation in related.items():
        if relation.kind == "agree":
            sides[0].statements.append(other)
        elif relation != UNRELATED:
            sides[0].value = sides[0].value or relation.ours
            side = next((side for side in sides[1:] if _is_the_same(side, relation.theirs, other)), None)
            if side is None:
                sides.append(side := Side(relation.theirs))
            side.statements.append(other)
    return sides


def _is_the_same(side: Side, value: str, statement: Statement) -> bool:
    first = side.statements[0]
    has_its_figures = bool(values.figures(first)) and not values.unmatched(first, statement)
    return squeeze(side.value) == squeeze(value) or has_its_figures


def _origin(statement: Statement) -> str:
    return statement.evidence.digest or statement.evidence.source
