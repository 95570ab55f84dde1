"""Which of two disagreeing documents leads. Only what they say of themselves counts, never a file's time."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from research_agent.language.figures import find_figures
from research_agent.library.library import Library

Status = Literal["archived", "draft", "future", "amendment", "current"]
Reason = Literal["amendment", "later_effective_date", "others_not_in_force", "undecided"]

_EDGE = r"(?<![a-z]){}(?![a-z])"
_MARKS: dict[Status, str] = {
    "archived": _EDGE.format("(?:archived?|archives|superseded|obsolete|deprecated|expired)")
    + r"|(?:^|[/_(-])old(?:[/_.)-]|$)|no longer in (?:force|effect)"
    + r"|폐지됨|[(_/]폐지|구버전|이전\s?버전|보관용|(?:^|/)보관함?/",
    "draft": _EDGE.format("drafts?") + r"|초안|\(안\)|개정안",
    "amendment": _EDGE.format("(?:amendments?|addendum|amended)")
    + r"|변경\s?(?:계약|합의)|부속\s?합의|추가\s?합의|수정\s?계약",
}
STATUS_WORD = re.compile("|".join(_MARKS.values()) + r"|current|final|latest|최종|현행", re.IGNORECASE)
_STATUS_LINE = re.compile(
    r"^\W*(?:(?:status|상태)\s*[:：|].*|(?:draft|archived|superseded|초안)\W*(?:[-–—:].*)?)$",
    re.IGNORECASE | re.MULTILINE,
)
_TAKES_EFFECT = re.compile(
    r"(?:effective(?: date| as of| from| on)?|takes? effect(?: on| from)?|in force (?:from|since)|valid from|"
    r"(?:시행|적용|발효|효력\s?발생)\s?일자?)\W*(?P<after>.{6,30})|(?P<before>.{6,20})부터\s?(?:시행|적용|효력)",
    re.IGNORECASE,
)
_OPENING_CHARS = 1_500


@dataclass(frozen=True)
class Standing:
    status: Status = "current"
    effective: str | None = None  # an ISO date

    @property
    def in_force(self) -> bool:
        return self.status in ("amendment", "current")

    @property
    def precedence(self) -> tuple[bool, bool, str]:
        return self.in_force, self.status == "amendment", self.effective or ""


def standing(library: Library, source: str) -> Standing:
    passages = library.store.passages_of(source, ends=2)
    if not passages:
        return Standing()
    opening = "\n".join(passage.text for passage in passages[:2])[:_OPENING_CHARS]
    # Korean rules give their date in a closing article.
    effective = _effective(opening) or _effective(
        passages[-1].text if "부칙" in passages[-1].text.replace(" ", "") else ""
    )
    described = [source, passages[0].title, *_STATUS_LINE.findall(opening)]
    marked = [status for status, mark in _MARKS.items() if any(re.search(mark, text.lower()) for text in described)]
    status = marked[0] if marked else "current"
    if status in ("amendment", "current") and effective and effective > date.today().isoformat():
        status = "future"
    return Standing(status, effective)


def leader(standings: Sequence[Standing]) -> tuple[int | None, Reason]:
    """Which position prevails, and why."""
    live = [index for index, each in enumerate(standings) if each.in_force]
    if len(live) == 1:
        return live[0], "amendment" if standings[live[0]].status == "amendment" else "others_not_in_force"
    amendments = [index for index in live if standings[index].status == "amendment"]
    dates = [standings[index].effective or "" for index in live]
    if len(amendments) == 1 and (standings[amendments[0]].effective or max(dates)) >= max(dates):
        return amendments[0], "amendment"
    dated = [index for index in live if standings[index].effective]
    if live and set(dated) >= set(amendments or live) and dates.count(max(dates)) == 1:
        return live[dates.index(max(dates))], "later_effective_date"
    return None, "undecided"


def _effective(text: str) -> str | None:
    found = []
    for match in _TAKES_EFFECT.finditer(text):
        for figure in find_figures(match["after"] or match["before"]):
            if len(figure.dates) == 1 and figure.dates[0][0] and (match["before"] or figure.start < 5):
                year, month, day = figure.dates[0]
                found.append(f"{year:04}-{month or 1:02}-{day or 1:02}")
    return max(found, default=None)
