"""Claims that something went from one value to another. Models cannot order dates or amounts, so code does."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from research_agent.language.figures import Figure, find_figures
from research_agent.language.figures.dates import month_named
from research_agent.language.figures.figure import Date
from research_agent.language.figures.stating import FALL, RISE
from research_agent.language.figures.units import convert
from research_agent.language.names import capitalised_runs
from research_agent.language.sentences import sentences
from research_agent.library.profiles import Profiles
from research_agent.verify.located import LocatedQuote

_FROM_TO = re.compile(
    r"\bfrom (?P<old>.+?) to (?P<new>.+)|\b(?:to|now) (?P<new_first>.+?),? (?:from|instead of) (?P<old_last>.+)"
    r"|(?P<old_ko>(?:\S+ )?\S+)에서 (?P<new_ko>.+?)으?로 "
)
_BETWEEN_VALUES = re.compile(r"[,;] | and |\n")


@dataclass(frozen=True)
class _Value:
    text: str
    when: Date


def wrong_change(claim: str, located: Sequence[LocatedQuote], profiles: Profiles) -> str:
    if not (match := _FROM_TO.search(claim)):
        return ""
    old, new = (_amounts(side)[:1] for side in _sides(match))
    verb = claim[match.end() :] if match["old_ko"] else " ".join(claim[: match.start()].split()[-2:])
    rises, falls = bool(RISE.search(verb)), bool(FALL.search(verb))
    if rises == falls and not re.search(r"\bchang|변경|바뀌", verb):
        return ""  # a range
    before = convert(old[0].value, old[0].unit, new[0].unit) if old and new else None
    if rises != falls and before is not None and min(before, new[0].value) >= 0 and (before > new[0].value) == rises:
        return "The claim's own figures go the other way. Turn it round."
    if (dated := _dated(match, located, profiles)) and dated[0].when > dated[1].when:
        return f"By the quotes' dates {dated[1].text} came first, and {dated[0].text} later. Turn it round."
    return ""


def change_in_words(claim: str, located: Sequence[LocatedQuote], profiles: Profiles) -> str:
    """The change that the quotes' dates show, as a sentence to follow them."""
    match = _FROM_TO.search(claim)
    if not (dated := match and _dated(match, located, profiles)):
        return ""
    old, new = (value.text for value in sorted(dated, key=lambda value: value.when))
    amounts = [figure.value for text in (old, new) for figure in _amounts(text)]
    verb = "changed" if len(amounts) != 2 else "rose" if amounts[0] < amounts[1] else "fell"
    return f"\nSo it {verb} from {old} to {new}."


def _sides(match: re.Match[str]) -> tuple[str, str]:
    return match["old"] or match["old_last"] or match["old_ko"], match["new"] or match["new_first"] or match["new_ko"]


def _amounts(text: str) -> list[Figure]:
    return [figure for figure in find_figures(text) if not figure.dates and figure.unit != "calendar_year"]


def _dated(match: re.Match[str], located: Sequence[LocatedQuote], profiles: Profiles) -> tuple[_Value, _Value] | None:
    """The claim's two values, if the quotes give each for one time of its own."""
    found = []
    for side in _sides(match):
        amount, names = _amounts(side)[:1], capitalised_runs(f"to {side}")[:1]
        times = {
            when
            for text, when in _timed(located, profiles)
            if (_gives(text, amount[0]) if amount else names and names[0] in text)
        }
        if len(times) != 1 or not (when := times.pop()):
            return None
        found.append(_Value(amount[0].text if amount else names[0], when))
    old, new = found
    return (old, new) if old.when != new.when and bool(old.when[0]) == bool(new.when[0]) else None


def _gives(text: str, amount: Figure) -> bool:
    """In "from 8 to 5 years" the unit is said once."""
    return any(amount.same_as(each) or (not amount.unit and amount.value == each.value) for each in _amounts(text))


def _timed(located: Sequence[LocatedQuote], profiles: Profiles) -> Iterator[tuple[str, Date | None]]:
    """Each clause with the time that it names, or else its document's."""
    for cited in located:
        profile = profiles.of(cited.evidence.source)
        own = _time_in(profile.effective or profile.dated or cited.place)
        for sentence in [] if cited.rows else sentences(cited.whole):
            yield from ((part, _time_in(part) or _time_in(sentence) or own) for part in _BETWEEN_VALUES.split(sentence))


def _time_in(text: str) -> Date | None:
    figures = find_figures(text)
    times = [figure.dates[0] for figure in figures if figure.dates]
    times += [(int(figure.value), 0, 0) for figure in figures if figure.unit == "calendar_year"]
    times = times or [(0, month, 0) for word in re.findall(r"\b[A-Z][a-z]+", text) if (month := month_named(word))]
    return times[0] if len(set(times)) == 1 else None
