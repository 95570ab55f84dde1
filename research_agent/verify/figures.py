"""The figure check: each figure in a claim is in its quotes or their context, or was computed."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import combinations

from research_agent.language.figures import Figure, find_figures
from research_agent.language.figures.notes import Notes, read_notes
from research_agent.language.figures.stating import Mention, states
from research_agent.language.figures.units import CURRENCIES
from research_agent.types import Evidence
from research_agent.verify.located import LocatedQuote, inputs_of

_YEAR = re.compile(r"(?<![0-9])(?:19|20)[0-9]{2}(?![0-9])")
_BETWEEN_NUMBERS = re.compile(r" [-+×÷] |[()^]|, ")
# "Day 2" and "2일차" number a section rather than state anything.
_NUMBERING = re.compile(r"(?i)^\d+[.)]\s|\b(?:day|step|option|part|year) \d\b|\d+(?=일\s?[차째]|단계|안)")
_SCALE_SIZES = {Decimal(10) ** power for power in (3, 4, 6, 8, 9)}
_COUNT_OF = re.compile(r"(?i)(?:only )?(?:all (?P<all>\w+)|(?P<some>\w+) of (?:the|our|these)(?P<of> \w+)?) (?=\w)")
# Words that state a number without writing it.
_IMPLIED = [
    (re.compile(words, re.IGNORECASE), Decimal(value), unit)
    for words, value, unit in (
        (r"\b(?:(?:a|per|each|every) year|annual|yearly)|매년|연간|한 해", 1, "year"),
        (r"\b(?:(?:a|per|each|every) month|monthly)|매월|매달|월간", 1, "month"),
        (r"\b(?:(?:a|per|each|every) week|weekly)|매주", 1, "week"),
        (r"\b(?:(?:a|per|each|every) day|daily)|매일|하루", 1, "day"),
        (r"\b(?:(?:an|per|each|every) hour|hourly)", 1, "hour"),
        (r"\bnext business day", 1, "business_day"),
        (r"\bquarterly|분기", 3, "month"),
        (r"\bfortnight", 2, "week"),
        (r"\bdecade", 10, "year"),
        (r"\b(?:full|fully|entire)\b(?!-)|전액|전부", 100, "%"),
        (r"\bhalf\b|절반", 50, "%"),
        (r"\b(?:free|no|none|nil)\b|무료|없|\| *[-–—] *(?:\||$)", 0, ""),
        (r"\b(?:one|once|single|first)\b|하나|첫|\b한 ", 1, ""),
        (r"\b(?:twice|doubl\w+|both|second|two)\b|둘", 2, ""),
        (r"\b(?:tripl\w+|third|three)\b|셋", 3, ""),
        (r"\b(?:fourth|four)\b", 4, ""),
        (r"\b(?:fifth|five)\b", 5, ""),
        (r"\bdozen\b", 12, ""),
    )
]


def unfounded_figures(
    claim: str,
    located: Sequence[LocatedQuote],
    evidence: Mapping[str, Evidence],
    question: str = "",
    *,
    advice: bool = False,
    own_counts: Collection[int] = (),
) -> list[Figure]:
    """The claim's figures that nothing cited states. Only advice may take the question's figures on trust.

    `own_counts` are those that code knows without a quote, such as how many documents were searched.
    """
    own_counts = {*own_counts, len({cited.evidence.source for cited in located})}
    claimed = [mention for mention in claimed_in(claim) if not _is_own_count(mention, own_counts)]
    if not claimed:
        return []
    sources = [mention for cited in located for mention in _mentions(cited, evidence, question)]
    if is_a_bare_figure(claim):
        sources = [mention for mention in sources if mention.figure.text]  # no word implies it
    if advice:
        sources += mentions_in(question)
        claimed = [mention for mention in claimed if mention.figure.unit != "time"]  # a plan proposes its own times
    # "The three years 2017 to 2019" counts the years that it names.
    years = [mention.figure.value for mention in claimed if mention.figure.unit == "calendar_year"]
    span = max(years) - min(years) + 1 if len(years) > 1 else None
    claimed = [m for m in claimed if not (m.figure.spelled and m.figure.unit == "year" and m.figure.value == span)]
    return [mention.figure for mention in claimed if not _is_founded(mention, sources)]


def is_a_bare_figure(claim: str) -> bool:
    return [figure.text for figure in find_figures(claim)] == [claim.strip(" .")]


def counted(claim: str, documents: int) -> str:
    """What "Three of the 12 contracts renew" says of each, if it cites that many: "The contracts renew"."""
    if not (match := _COUNT_OF.match(claim)):
        return ""
    count, total = (find_figures(text or "") for text in (match["all"] or match["some"], match["of"]))
    rest = claim[match.end() if total or not match["of"] else match.start("of") + 1 :]
    return f"The {rest}" if [figure.value for figure in count] == [documents] else ""


def _is_own_count(mention: Mention, counts: Collection[int]) -> bool:
    figure, text = mention.figure, mention.text
    is_of_them = re.search(r"(?i)\b(?:of (?:the|our|these)|all) $", text[: figure.start]) or re.match(
        r" of (?:the|our|these) ", text[figure.end :]
    )
    return not figure.unit and figure.value in counts and bool(is_of_them)


def unbacked_figure(label: str, backing: Sequence[str], own_counts: Collection[int]) -> str | None:
    """A figure in a heading, row name or gap that the texts do not have. A year or day within their range counts."""
    figures = find_figures(_NUMBERING.sub("", label))
    known = [figure for text in backing for figure in find_figures(text)] if figures else []
    years = [figure.value for figure in known if figure.unit == "calendar_year"]
    days = [date[1:] for figure in known for date in figure.dates]
    for figure in figures:
        in_years = figure.unit == "calendar_year" and years and min(years) <= figure.value <= max(years)
        in_days = figure.dates and days and min(days) <= figure.dates[0][1:] <= max(days)
        is_a_count = not figure.unit and figure.value in own_counts
        if not (in_years or in_days or is_a_count or any(figure.value == other.value for other in known)):
            return figure.text
    return None


def claimed_in(claim: str) -> list[Mention]:
    return mentions_in(claim, Notes(scales=read_notes(claim).scales))


def mentions_in(text: str, notes: Notes | None = None, *, computed: bool = False) -> list[Mention]:
    return [Mention(figure, text, notes or Notes(), computed) for figure in find_figures(text)]


def _is_founded(claimed: Mention, sources: Sequence[Mention]) -> bool:
    figure = claimed.figure
    if any(states(source, claimed) for source in sources):
        return True
    if figure.dates and figure.dates[0][0]:
        # A table's heading gives "Year ended June 30" and its column the year.
        year, month, day = figure.dates[0]
        yearless = any(
            known[:2] == (0, month) and day in (0, known[2]) for source in sources for known in source.figure.dates
        )
        in_year = Mention(Figure(figure.text, 0, 0, Decimal(year), "calendar_year"), "")
        return yearless and any(states(source, in_year) for source in sources)
    if figure.spelled and not figure.unit and figure.value <= 10:
        # "The three vendors" is the writer's own count, unless a source counts the same thing.
        return not figure.noun or all(source.figure.noun != figure.noun for source in sources)
    return False


def _mentions(cited: LocatedQuote, evidence: Mapping[str, Evidence], question: str) -> Iterator[Mention]:
    if cited.evidence.kind == "calculation":
        yield from _calculated(cited.evidence, evidence, question)
    else:
        yield from _quoted(cited)


def notes_of(cited: LocatedQuote) -> Notes:
    return read_notes(f"{cited.evidence.context}\n{cited.evidence.text}")


def _quoted(cited: LocatedQuote) -> Iterator[Mention]:
    item, notes = cited.evidence, notes_of(cited)
    start, end = (0, len(item.text)) if cited.is_computed else cited.whole_span
    offset = start
    # Figures are read in their whole line, so that quoting "$5" out of "$5 million" gains nothing.
    for line in item.text[start:end].split("\n"):
        for mention in mentions_in(line, notes, computed=cited.is_computed):
            figure = mention.figure
            is_quoted = offset + figure.start < cited.end and offset + figure.end > cited.start
            if is_quoted or cited.is_computed or figure.unit == "calendar_year":
                yield mention
        offset += len(line) + 1
    yield from mentions_in(item.context, replace(notes, scales=frozenset()))
    for words, value, unit in _IMPLIED:
        if words.search(f"{item.context}\n{cited.quote}"):
            yield Mention(Figure("", 0, 0, value, unit, noun="times" if value and not unit else ""), "")
    yield from (mention for mention in mentions_in(cited.place) if mention.figure.dates)
    for year in _YEAR.findall(cited.place):
        yield Mention(Figure(year, 0, 0, Decimal(year), "calendar_year"), "")


def _calculated(calculation: Evidence, evidence: Mapping[str, Evidence], question: str) -> Iterator[Mention]:
    """The result, in the scale and currency of its inputs, and those inputs."""
    inputs = list(inputs_of(calculation, evidence))
    steps = [calculation, *(cited.evidence for cited in inputs if cited.evidence.kind == "calculation")]
    operands = [operand for step in steps for operand in step.operands]
    written = {abs(figure.value) for operand in operands for figure in find_figures(operand.value)}
    quoted = [mention for cited in inputs if cited.evidence.kind != "calculation" for mention in _quoted(cited)]
    # Of the question and the assumptions, only the numbers that went in may be repeated.
    stated = [m for operand in operands if not operand.evidence for m in mentions_in(operand.quote)]
    stated = [mention for mention in stated if _went_in(mention.figure, written)]
    used = stated + [mention for mention in quoted if _went_in(mention.figure, written)]

    # A number copied without its "million" leaves the result in millions, and so does dividing by a million.
    scales = {mention.figure.scale for mention in used if abs(mention.figure.value) not in written}
    scales |= {scale for mention in used if mention.figure.scale == 1 for scale in mention.notes.scales}
    scales |= {size for size in written & _SCALE_SIZES if any("÷" in step.formula for step in steps)}
    around = [*map(notes_of, inputs), *(read_notes(f"{operand.value} {operand.quote}") for operand in operands)]
    currencies = {mention.figure.unit for mention in used} & CURRENCIES
    currencies = currencies or {currency for notes in around for currency in notes.currencies}
    percent = 100 in written or any(m.figure.unit == "%" or (m.notes.percent and not m.figure.unit) for m in used)
    notes = Notes(frozenset(scales), frozenset(currencies), percent)
    for step in steps:
        yield from mentions_in(step.result, notes, computed=True)
        yield from (m for number in _BETWEEN_NUMBERS.split(step.formula) for m in mentions_in(number, notes))
    yield from stated + quoted
    # The question's 25 seats may have gone in as the first 20 and 5 more.
    split = {first + second for first, second in combinations(written - {1}, 2)}
    yield from (
        mention for mention in mentions_in(question) if not mention.figure.unit and mention.figure.value in split
    )


def _went_in(figure: Figure, written: set[Decimal]) -> bool:
    value = abs(figure.value)
    rates = (value / 100, 1 + value / 100, 1 - value / 100) if figure.unit == "%" else ()
    return not written.isdisjoint((value, value / figure.scale, *rates))
