"""Vetoes on a conflict: different parties, products, rows or periods may have different values."""

from __future__ import annotations

import re

from research_agent.answers.statements import Statement
from research_agent.compare.values import kind, unmatched, wording
from research_agent.language import english, korean
from research_agent.language.names import CODE, mentions, periods, proper_names
from research_agent.library.profiles import Profiles

_PAST = re.compile(f"{english.PAST}|{korean.PAST}")
_ACTOR = re.compile(
    r"^(?!The |This |It |There |A |(?:Every|Any|Some|No)(?:one|body|thing) )([A-Z][a-z]+) (?:[a-z]+s|will|shall|may)\b"
)
_POSSESSOR = re.compile(r"^([가-힣]{2,})(?:의|에게는) ")
_ABOUT_ITS_DOCUMENT = re.compile(
    r"(?:(?:effective )?date|version|status|author|from|to|sent|subject|일시|[시발]행일|작성[일자]|참석|장소)\s*:"
    r"|(?:this|these) \w+,? (?:is |are |was )?(?:dated|effective|takes? effect)|이 \w+[은는] .*부터 시행",
    re.IGNORECASE,
)


class Cases:
    def __init__(self, profiles: Profiles) -> None:
        self._profiles = profiles

    def differ(self, one: Statement, other: Statement) -> bool:
        return (
            any(_ABOUT_ITS_DOCUMENT.match(each.core) for each in (one, other))
            or self._other_subject(one, other)
            or self._other_period(one, other)
        )

    def _names_missing_from(self, one: Statement, other: Statement) -> list[str]:
        """The names that the one is about and the other never mentions."""
        text = wording(one)
        # A plural that opens a sentence, as in "Customers may", is no name.
        actors = [word for word in _ACTOR.findall(text) if not word.endswith("s")]
        names = [*proper_names(text), *CODE.findall(one.setting), *_POSSESSOR.findall(text), *actors]
        return [name for name in names if not mentions(_everything(other), name)]

    def _other_subject(self, one: Statement, other: Statement) -> bool:
        both = ((one, other), (other, one))
        return (
            any(self._profiles.differ(a.evidence.source, b.evidence.source, _everything(b)) for a, b in both)
            or (one.evidence.is_table and other.evidence.is_table and one.row_name != other.row_name)
            or all(self._names_missing_from(ours, theirs) for ours, theirs in both)
        )

    def _other_period(self, one: Statement, other: Statement) -> bool:
        if _disjoint(_stated_period(one), _stated_period(other)):
            return True
        columns = [list(map(periods, each.evidence.column_names)) for each in (one, other)]
        if all(sum(map(bool, each)) > 1 for each in columns) and columns[0] != columns[1]:
            return True  # a row's figures are compared in order, and these columns are other years or in another order
        ours, theirs = unmatched(one, other), unmatched(other, one)
        if min(len(ours), len(theirs)) > 1 and any(figure.dates for figure in ours):
            return True  # other figures on another day
        # A year in the name of a dated or archived document marks a version, as it does over an edition's rule.
        is_a_rule = not (_PAST.search(one.core) or one.evidence.is_table)
        if is_a_rule and other.evidence.source in self._profiles.related_to(one.evidence.source):
            return False
        profiles = [self._profiles.of(each.evidence.source) for each in (one, other)]
        if any(profile.effective or profile.status != "current" for profile in profiles):
            return False
        return _disjoint(*(periods(f"{s.evidence.source} {s.setting} {s.evidence.columns}") for s in (one, other)))


def _everything(statement: Statement) -> str:
    return f"{statement.evidence.source} {statement.setting} {statement.text}"


def _stated_period(statement: Statement) -> set[str]:
    """The years that a statement is for, unless a date is the very value that it states."""
    if statement.figures and not any(kind(figure) != "date" for figure in statement.figures):
        return set()
    return {"-".join(sorted(periods(statement.core)))} - {""}


def _disjoint(ours: set[str], theirs: set[str]) -> bool:
    return bool(ours and theirs) and ours.isdisjoint(theirs)
