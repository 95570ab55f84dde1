"""Turns a claim's quotes into a short text that an entailment model can read."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from research_agent.language.figures import Figure
from research_agent.language.figures.cells import read_amount
from research_agent.language.figures.notes import Notes
from research_agent.language.figures.stating import states
from research_agent.language.negation import yes_or_no
from research_agent.language.overlap import content_terms
from research_agent.language.sentences import refers_back, sentences
from research_agent.language.text import has_hangul, one_line
from research_agent.verify.figures import claimed_in, mentions_in, notes_of
from research_agent.verify.located import LocatedQuote

_BUDGET = 700  # characters; the model is slower and less accurate on more
_EXCERPT = 300  # of a quote that is longer than that
_PERIOD = re.compile(r"(?:FY ?)?(?:19|20)\d\d년?")
_FEE = re.compile(r"(?i:fees?|charges?)$|[료비]$")
_NOTHING = re.compile(r"[$€£₩]0(?:\.00)?|0 ?원")


def premise(claim: str, located: Sequence[LocatedQuote]) -> str:
    """Each source's name and headings, then its quoted sentences and rows."""
    statements: dict[str, list[str]] = {}
    for cited in located:
        notes = notes_of(cited)
        if cited.evidence.kind == "calculation":  # its result is in the scale of its inputs
            notes = replace(notes, scales=frozenset(scale for each in located for scale in notes_of(each).scales))
        statements.setdefault(_label(cited), []).extend(
            _as_claimed(statement, claim, notes, computed=cited.is_computed) for statement in _statements(cited)
        )
    budget = _EXCERPT if is_excerpted(located) else max(_BUDGET // len(statements), _BUDGET // 2)
    return "\n".join(
        f"{label} {' '.join(closest(claim, list(dict.fromkeys(parts)), budget))}".strip()
        for label, parts in statements.items()
    )


def is_excerpted(located: Sequence[LocatedQuote]) -> bool:
    """Whether the premise leaves out some of a long quote."""
    return any(len(cited.whole) > _BUDGET for cited in located)


def _label(cited: LocatedQuote) -> str:
    item = cited.evidence
    path = PurePosixPath(item.source)
    name = " ".join(
        word[:1].upper() + word[1:] for word in re.split(r"[\W_]+", " ".join((*path.parts[-3:-1], path.stem)))
    )
    parts = dict.fromkeys(one_line(part).rstrip(".:") for part in (name, item.title, item.heading, item.caption))
    label = ", ".join(filter(None, parts))
    return f"{label}:" if label else ""


def _statements(cited: LocatedQuote) -> list[str]:
    if cited.evidence.kind == "calculation":
        stated = [operand.quote for operand in cited.evidence.operands if operand.quote and not operand.evidence]
        return [*stated, cited.whole]
    if cited.rows:
        return [*map(_row_in_words, cited.rows), *_extremes(cited)]
    parts = sentences(cited.whole)
    if refers_back(cited.whole):
        return sentences(cited.evidence.text[: cited.whole_span[0]])[-1:] + parts
    return parts


def _row_in_words(row: Sequence[tuple[str, str]]) -> str:
    cells = [(column.replace("_", " "), cell) for column, cell in row if cell]
    if len(cells) > 1 and all(_PERIOD.fullmatch(column) for column, _ in cells[1:]):
        return f"{cells[0][1]} was {' and '.join(f'{cell} in {column}' for column, cell in reversed(cells[1:]))}."
    said = "; ".join(_cell_in_words(column, cell) for column, cell in cells) + "."
    if len(cells) > 1 and _FEE.search(cells[0][1]) and _NOTHING.fullmatch(cells[1][1]):
        said += f" There is no {cells[0][1]}."
    return said


def _extremes(cited: LocatedQuote) -> Iterator[str]:
    """Which quoted row leads or trails a query's result: the model cannot compare numbers."""
    query = cited.evidence.query
    if query is None or len(cited.rows[0]) < 2:
        return
    values = [amount.value for row in cited.evidence.table_rows if (amount := read_amount(row.cells[-1]))]
    for row in cited.rows if len(values) > 1 else ():
        (kind, name), (measure, cell) = row[0], row[-1]
        for word in query.extremes:
            if (amount := read_amount(cell)) and amount.value == (max if word == "most" else min)(values):
                frequency = f"is the {word} common and " if query.counts_rows else ""
                yield f"The {kind} {name} {frequency}has the {word} {measure}.".replace("_", " ")


def _cell_in_words(column: str, cell: str) -> str:
    # The model reads "SSO: No" as a mention of SSO.
    if column and yes_or_no(cell) is False:
        return f"{column} 없음" if has_hangul(column) else f"there is no {column}"
    return f"{column}: {cell}" if column else cell


def _as_claimed(statement: str, claim: str, notes: Notes, *, computed: bool) -> str:
    """The statement with each figure spelled as the claim spells it: the model cannot round or convert."""
    claimed = [mention for mention in claimed_in(claim) if not mention.figure.dates]
    if not claimed:
        return statement
    for source in reversed(mentions_in(statement, notes, computed=computed)):
        found = source.figure
        stated = [mention for mention in claimed if states(source, mention)]
        if found.dates or found.value < 0 or not stated or any(_digits(m.figure) == _digits(found) for m in stated):
            continue
        if not stated[0].is_bound or stated[0].figure.same_as(found):
            statement = statement[: found.start] + stated[0].figure.text + statement[found.end :]
    return statement


def _digits(figure: Figure) -> str:
    return re.sub(r"\D", "", figure.text)


def closest(claim: str, parts: Sequence[str], budget: int) -> list[str]:
    """The parts that between them cover most of the claim's rarer words, in their own order."""
    if sum(map(len, parts)) <= budget:
        return list(parts)
    wanted = set(content_terms(claim))
    shared = {index: found for index, part in enumerate(parts) if (found := wanted.intersection(content_terms(part)))}
    counts = Counter(term for found in shared.values() for term in found)
    weights = {term: math.log(1 + len(parts) / count) for term, count in counts.items()}
    chosen: list[int] = []
    while fitting := [index for index in shared if not chosen or len(parts[index]) <= budget]:
        best = max(fitting, key=lambda i: math.fsum(weights[t] for t in shared[i]) / (len(parts[i]) + 200) ** 0.25)
        chosen.append(best)
        budget -= len(parts[best])
        for term in shared.pop(best):
            weights[term] *= 0.4
    # A translation shares no words with its source.
    return [parts[index] for index in sorted(chosen)] or list(parts)
