"""Finds a table's own words in a question: its name, its columns and its values."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Literal

from research_agent.agent.policies.extractive.tables import phrases
from research_agent.agent.policies.extractive.tables.words import Span, Words
from research_agent.language.english import STOP_WORDS
from research_agent.language.text import has_hangul
from research_agent.language.tokens import terms
from research_agent.tables.columns import Column
from research_agent.tables.typed import TypedTable

_NAME_PART = re.compile(r"[가-힣]+|[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_LONGEST_VALUE = 60


@dataclass(frozen=True)
class Mention:
    kind: Literal["operation", "column", "value", "table"]
    span: Span
    rank: int  # among mentions of the same words, the lowest is meant
    operation: str = ""
    columns: list[Column] = field(default_factory=list)  # more than one where the words fit several
    value: str = ""


def key(text: str) -> str:
    """The same for any case, spacing and punctuation, other than the signs that tell A+ from A-."""
    return "".join(re.findall(r"[^\W_]+|[+#-](?!\w)", text.casefold()))


def name_parts(name: str) -> list[str]:
    return [part.lower() for part in _NAME_PART.findall(name) if part.lower() not in STOP_WORDS]


def is_prose(column: Column) -> bool:
    sample = [value for value in column.values[:300] if value]
    words_each = 2.5 if any(map(has_hangul, sample)) else 4
    return column.kind == "text" and sum(len(value.split()) for value in sample) >= words_each * max(len(sample), 1)


def find_mentions(words: Words, table: TypedTable, *, operations: bool = True) -> list[Mention]:
    """The longest mentions that do not overlap, in the question's order. Their words are taken."""
    found = [*_names(words, table), *_values(words, table)]
    for name, pattern in phrases.OPERATIONS.items() if operations else ():
        found += [Mention("operation", match.span(), 0, name) for match in pattern.finditer(words.text)]
    chosen = []
    for mention in sorted(found, key=lambda each: (each.span[0] - each.span[1], each.rank)):
        if words.is_free(mention.span):
            words.take(mention.span)
            rivals = [each for each in found if (each.span, each.rank) == (mention.span, mention.rank)]
            columns = {column.name: column for each in rivals for column in each.columns}
            chosen.append(replace(mention, columns=list(columns.values())))
    return sorted(chosen, key=lambda mention: mention.span)


def _stem(text: str) -> str:
    return key(text) if has_hangul(text) else "".join(terms(text.replace("_", " "))) or key(text)


def _names(words: Words, table: TypedTable) -> Iterator[Mention]:
    path = PurePosixPath(table.file.source)
    own = {_stem(part) for part in name_parts(f"{path.stem} {table.block.sheet}")}
    # "Support tickets" is support/tickets.csv, but the rows of vendors/pricing.csv are not vendors.
    if not own.isdisjoint(terms(words.text)):
        own |= {_stem(part) for part in name_parts(str(path.parent))}
    whole = {key(name) for name in (str(path), path.name, path.stem, table.block.sheet)}
    named = [
        (column, re.sub(r"\s*[(\[].*", "", column.name), {_stem(part) for part in name_parts(column.name)})
        for column in table.columns
    ]
    for span in words.stretches():
        said = words.text[slice(*span)]
        parts = said.lower().split()
        if has_hangul(said) and len(said) == 1:
            continue
        is_plain = STOP_WORDS.isdisjoint((parts[0], parts[-1]))
        stems = {_stem(part) for part in parts}
        for column, name, its_stems in named:
            if key(said) in (key(name), key(column.name)) and is_plain:
                yield Mention("column", span, 1, columns=[column])
            elif is_plain and _stem(said) == _stem(name):
                yield Mention("column", span, 4, columns=[column])
            elif is_plain and not said.isdigit() and stems <= its_stems:
                # "Total refund" is the column refund_usd, even where a category is called Refund.
                is_measure = column.kind == "number" and re.search(
                    r"(?i:total|average|sum of) $", words.text[: span[0]]
                )
                exact = is_measure and set(parts) <= set(name_parts(name))
                yield Mention("column", span, 1 if exact else 6, columns=[column])
            elif column.kind == "number" and has_hangul(said) and key(name) in (f"{said}액", f"{said}금액"):
                yield Mention("column", span, 6, columns=[column])
        is_part = has_hangul(said) and any(part.startswith(said) or part.endswith(said) for part in own)
        if is_part or (is_plain and (key(said) in whole or stems <= own)):
            yield Mention("table", span, 5)


def _values(words: Words, table: TypedTable) -> Iterator[Mention]:
    spans: dict[str, list[Span]] = {}
    for start, end in words.stretches(_LONGEST_VALUE):
        end += bool(re.match(r"[+#-](?!\w)", words.text[end:]))
        spans.setdefault(key(words.text[start:end]), []).append((start, end))
    for column in table.columns:
        if column.kind != "text":
            continue
        values = {key(value): value for value in set(column.values) if value and len(value) <= _LONGEST_VALUE}
        starts: dict[str, list[str]] = {}
        for plain, value in values.items():
            for form, rank in ((plain, 2), (f"{plain}s", 3), (f"{plain}es", 3)):
                for span in spans.get(form, ()) if plain else ():
                    if _could_be_a_value(words, span, value, column):
                        yield Mention("value", span, rank, columns=[column], value=value)
            for first in (" ".join(value.split()[:count]) for count in range(1, min(len(value.split()), 3))):
                starts.setdefault(key(first), []).append(value)
        for first in starts.keys() & spans.keys() if not is_prose(column) else ():
            for span in spans[first]:
                # "Greyquay" for Greyquay Cold Storage, where it is written as a name and can be no other.
                said = words.text[slice(*span)]
                if len(starts[first]) == 1 and len(said) > 2 and not said.islower() and span[0] + has_hangul(said):
                    yield Mention("value", span, 7, columns=[column], value=starts[first][0])


def _could_be_a_value(words: Words, span: Span, value: str, column: Column) -> bool:
    """IT, US, A, No and 007 are values only when written as the table has them, or after their column's name."""
    said, before = words.text[slice(*span)], words.text[: span[0]]
    if re.search(rf"{re.escape(column.name)}\W+(?:is\W+|of\W+)?$", before, re.IGNORECASE):
        return True
    if has_hangul(said):
        return len(said) > 1 or not before[-1:].strip()
    if said.isdigit():
        return said == value and said.startswith("0")
    if said.lower() in STOP_WORDS or phrases.FILLER.fullmatch(said) or said.lower() in ("no", "not", "other", "or"):
        return (said == value and bool(before) and not said.islower()) or len(said) > 4
    return True
