"""Finds what a question says in so many words: operations, figures, dates, and a table's name, columns and values."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import PurePosixPath

from research_agent.language.english import STOP_WORDS
from research_agent.language.figures import Figure, find_figures
from research_agent.language.figures.periods import Period, find_periods
from research_agent.language.text import has_hangul
from research_agent.language.tokens import stem
from research_agent.tables.columns import Column
from research_agent.tables.questions import phrases, roles
from research_agent.tables.questions.words import LONGEST, Span, Words
from research_agent.tables.typed import TypedTable

_NAME_PART = re.compile(r"[가-힣]+|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_MANY_VALUES, _START = 1_000, 8
RANKS = {"max": "most", "most": "most", "latest": "most", "min": "least", "least": "least", "earliest": "least"}
CATEGORIES = 30  # a column with more values than this holds names
# Among mentions of the same words, the first of these is meant.
OPERATION, NAME, VALUE, PERIOD, FIGURE, STEM, OWN_TABLE, PART_OF_NAME, NOUN, TABLE, SEGMENT, PART_OF_VALUE = range(12)


@dataclass(eq=False)
class Mention:
    kind: str  # column, value, table, period, figure, or a key of the operations or nouns in `phrases`
    span: Span
    rank: int = 0
    columns: list[Column] = field(default_factory=list)  # more than one where the words fit several
    values: dict[str, list[str]] = field(default_factory=dict)  # by column
    period: Period = Period(0)  # noqa: RUF009
    figure: Figure | None = None


class Mentions:
    """A question's mentions in order, and those that have found no use yet."""

    def __init__(self, words: Words, table: TypedTable) -> None:
        self._words = words
        self._all = sorted(_find(words, table), key=lambda mention: mention.span)
        self.unused = list(self._all)

    def add(self, mention: Mention) -> None:
        for mentions in (self._all, self.unused):
            mentions[:] = sorted([*mentions, mention], key=lambda each: each.span)

    def said(self, *kinds: str) -> list[Mention]:
        return [mention for mention in self._all if mention.kind in kinds]

    def wording(self, *kinds: str) -> list[str]:
        """The words of these mentions, or the whole question where it has none."""
        return [self._words[mention.span] for mention in self.said(*kinds)] or [self._words.text]

    def is_counted(self, mention: Mention) -> bool:
        before, after = self._words.text[: mention.span[0]], self._words.text[mention.span[1] :]
        korean = re.match(r"[은는이가의]? ?(?:총 |모두 )?(?:몇|수\b|수[는가를]|종류)", after)
        return bool(phrases.COUNTED.search(before) or korean or before.rstrip().endswith("몇"))


def key(text: str) -> str:
    """The same for any case, spacing and punctuation, other than the signs that tell A+ from A-."""
    return "".join(re.findall(r"[^\W_]+|[+#-](?!\w)", text.casefold().replace("&", " and ").replace(" and ", " ")))


def name_parts(name: str) -> list[str]:
    return [part.lower() for part in _NAME_PART.findall(name) if part.lower() not in STOP_WORDS]


def stems(name: str) -> set[str]:
    return set(map(stem, name_parts(name)))


def own_name(table: TypedTable) -> str:
    return f"{PurePosixPath(table.file.source).stem} {table.block.sheet}"


def _find(words: Words, table: TypedTable) -> list[Mention]:
    """The longest mentions that do not overlap. Their words are taken."""
    text, found = words.text, [*_names(words, table), *_values(words, table)]
    for rank, patterns in ((OPERATION, phrases.OPERATIONS), (NOUN, phrases.NOUNS)):
        found += [Mention(kind, m.span(), rank) for kind, pattern in patterns.items() for m in pattern.finditer(text)]
    if not any(map(roles.is_prose, table.columns)):
        found = [mention for mention in found if mention.kind != "themes"]
    if any(map(roles.is_dated, table.columns)):
        found += [Mention("period", span, PERIOD, period=period) for span, period in find_periods(text)]
    figures = [figure for figure in find_figures(text) if figure.text.lower() not in ("one", "한 달", "하루")]
    found += [Mention("figure", (figure.start, figure.end), FIGURE, figure=figure) for figure in figures]
    chosen = []
    for mention in sorted(found, key=lambda each: (each.span[0] - each.span[1], each.rank)):
        if words.take(mention.span):
            rivals = [m for m in found if (m.kind, m.span, m.rank) == (mention.kind, mention.span, mention.rank)]
            mention.columns = list({column.name: column for each in rivals for column in each.columns}.values())
            mention.values = {name: values for each in rivals for name, values in each.values.items()}
            chosen.append(mention)
    return chosen


def _names(words: Words, table: TypedTable) -> Iterator[Mention]:
    path, own = PurePosixPath(table.file.source), stems(own_name(table))
    # "Support tickets" is support/tickets.csv, but the rows of vendors/pricing.csv are not vendors.
    own |= stems(str(path.parent)) if own & stems(words.text) else set()
    parts = name_parts(path.stem)
    whole = {key(str(path)), key(path.name), *parts, *(a + b for a, b in pairwise(parts))}
    named = [(column, roles.bare_name(column), stems(roles.bare_name(column))) for column in table.columns]
    for span in words.stretches():
        said, before, after = words[span], words.text[: span[0]], words.text[span[1] :]
        ends = said.lower().split()
        if has_hangul(said) and len(said) == 1:
            if before.rstrip().endswith("몇"):  # "몇 명" asks for the column whose unit is 명
                yield from (Mention("column", span, NAME, [c]) for c in table.columns if f"({said})" in c.name)
            continue
        its_stems, is_plain = stems(said), STOP_WORDS.isdisjoint((ends[0], ends[-1]))
        is_own = key(said) in whole or _is_part(said, own) or (len(ends) == 1 and {*its_stems} <= own and its_stems)
        if is_own and is_plain and not any(phrases.NOUNS["money"].search(word) for word in ends[1:]):
            yield Mention("table", span, TABLE if phrases.NOUNS["money"].search(said) else OWN_TABLE)
        for column, name, column_stems in named if is_plain else ():
            if key(said) in (key(name), key(column.name)):
                yield Mention("column", span, NAME, [column])
            elif its_stems == column_stems and len(ends) == len(name_parts(name)):
                yield Mention("column", span, STEM, [column])
            elif (its_stems and its_stems < column_stems and len(ends) == len(its_stems)) or _is_part(
                said, column_stems
            ):
                # "Total refund" is the column Refund USD, and "closed in May" Closed On, whatever the values.
                is_measured = column.kind == "number" and re.search(r"(?i:total|average|sum of) $", before)
                is_timed = column.kind == "date" and re.match(r" (?:in|on|after|before|since|between) ", after)
                is_spending = column.kind != "number" and phrases.NOUNS["money"].fullmatch(said) and all(column.values)
                if not is_spending and not said.isdigit():
                    yield Mention("column", span, NAME if is_measured or is_timed else PART_OF_NAME, [column])


def _is_part(said: str, parts: set[str]) -> bool:
    return has_hangul(said) and any(part.startswith(said) or part.endswith(said) for part in parts)


def _values(words: Words, table: TypedTable) -> Iterator[Mention]:
    spans: dict[str, list[Span]] = {}
    for start, end in words.stretches():
        end += bool(re.match(r"[+#-](?!\w)", words.text[end:]))
        spans.setdefault(key(words[start, end]), []).append((start, end))
    for column in (column for column in table.columns if column.kind == "text"):
        values, is_prose = column.distinct, roles.is_prose(column)
        found: dict[tuple[str, int], list[str]] = {}
        for value in _worth_trying([value for value in values if len(value) <= LONGEST], spans):
            for form in dict.fromkeys(_forms(value, is_prose=is_prose and len(values) > CATEGORIES)):
                if form[0] and form[0] in spans:
                    found.setdefault(form, []).append(value)
        for (plain, rank), fitting in found.items():
            # A name is spelled in several ways, as Acme and Acme Ltd. Two categories are two things.
            fitting += found.get((plain, PART_OF_VALUE), []) if rank == VALUE and len(values) > CATEGORIES else []
            for span in spans[plain]:
                if _is_a_value(words, span, fitting[0], column, rank == PART_OF_VALUE and len(values) > CATEGORIES):
                    yield Mention("value", span, rank, [column], {column.name: fitting})


def _worth_trying(values: list[str], keys: Iterable[str]) -> Iterable[str]:
    """Of many values, those with a part that starts as one of the keys does. It rules out none that `_forms` fits."""
    if len(values) < _MANY_VALUES:
        return values
    # One search of them all is several times quicker than one of each.
    text = "\0".join(["", *values, ""]).casefold().replace("_", " ")
    starts: set[str] = set()
    gap = r"(?:[^\w\0]++(?:and\b)?)*" if "and" in text else r"[^\w\0]*+"  # what `key` drops
    for letters in filter(None, ("".join(filter(str.isalnum, each)) for each in keys)):
        singulars = {letters.removesuffix("s"), letters.removesuffix("es")} - {letters}
        starts.update(rf"{gap.join(each)}{gap}\0" for each in singulars if len(each) <= _START)
        starts.add(gap.join(letters[:_START]) + rf"(?:{gap}[s팀])?\b" * (len(letters) <= _START))
    found, index, at = [], -1, 0
    for part in re.finditer(rf"[\0,;/](?={gap}(?:{'|'.join(starts)}))", text):
        index, at = index + text.count("\0", at, part.end()), part.end()
        found += values[index : index + 1]
    return dict.fromkeys(found)


def _forms(value: str, *, is_prose: bool) -> Iterator[tuple[str, int]]:
    """The ways to say a value: whole, in the plural, by a part between commas, or by its first words."""
    plain, pieces = key(value), re.findall(r"[^\W_]+", value)
    yield from ((plain, VALUE), (f"{plain}s", STEM), (f"{plain}es", STEM), (re.sub("(?<=...)s$|팀$", "", plain), STEM))
    if not is_prose:
        yield from ((key(part), SEGMENT) for part in re.split("[,;/]", value))
        yield from ((key(" ".join(pieces[:count])), PART_OF_VALUE) for count in range(1, min(len(pieces), 4)))


def _is_a_value(words: Words, span: Span, value: str, column: Column, starts_a_name: bool) -> bool:
    """IT, US, A, No and 007 are values only when written as the table has them, or after their column's name."""
    said, before = words[span], words.text[: span[0]]
    if re.search(rf"{re.escape(column.name)}\W+(?:is\W+|of\W+)?$", before, re.IGNORECASE):
        return said.lower() not in STOP_WORDS or said == value
    if has_hangul(said):
        return not re.search("[가-힣]$", before) and (len(said) > 1 or said == value)
    if said.isdigit():
        return said == value and said.startswith("0")
    if all(phrases.FILLER.fullmatch(word) or word in (*STOP_WORDS, "no", "not", "or") for word in said.lower().split()):
        return said == value and bool(before) and not said.islower()
    is_a_name = (before and not said.islower()) or re.search(rf"\b(?:{phrases.PREPOSITION}|pay|paid) $", before)
    return bool(is_a_name) or not starts_a_name
