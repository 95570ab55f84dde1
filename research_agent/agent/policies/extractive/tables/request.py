"""What a question asks of one table, and which of its words could not be accounted for."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from research_agent.agent.policies.extractive.tables import phrases
from research_agent.agent.policies.extractive.tables.conditions import Condition, Conditions, main_amount, readable
from research_agent.agent.policies.extractive.tables.mentions import Mention, find_mentions, is_prose, key
from research_agent.agent.policies.extractive.tables.words import Words
from research_agent.tables.columns import Column
from research_agent.tables.typed import TypedTable

_AGGREGATES = ("sum", "avg", "median")
_RANKS = {"max": "most", "most": "most", "min": "least", "least": "least"}
_COUNTED = re.compile(r"(?i:how many|number of|most|fewest|share of|percentage of) (?:\S+ )?$")


@dataclass(frozen=True)
class Measure:
    operation: str  # count, share, distinct, sum, avg, median, max or min
    column: Column | None = None


@dataclass
class Request:
    table: TypedTable
    conditions: list[Condition] = field(default_factory=list)
    measures: list[Measure] = field(default_factory=list)
    group: Column | None = None
    period: str = ""  # what a date column is grouped by
    rank: str = ""  # "most" or "least"
    limit: int = 0
    chart: str = ""
    themes_of: Column | None = None
    records: str = ""  # the question's word for the rows
    left_over: list[str] = field(default_factory=list)
    is_about_the_table: bool = False  # even if it was not understood
    names_the_table: bool = False
    names_rows: bool = False

    @property
    def is_understood(self) -> bool:
        return not self.left_over and bool(self.measures or self.themes_of)

    @property
    def where(self) -> str:
        return " AND ".join(condition.sql for condition in self.conditions)


def read_themes(question: str, table: TypedTable, labels: dict[str, Any]) -> Request | None:
    words, request = Words(question), Request(table)
    words.take_all(phrases.THEMES)
    request.chart = "bar" if words.take_all(phrases.CHART) else ""
    mentions = find_mentions(words, table, operations=False)
    conditions = Conditions(words, table, mentions, labels)
    prose = [column for column in table.columns if is_prose(column)]
    named = [column for mention in conditions.unused for column in mention.columns if column in prose]
    likely = named or [column for column in prose if phrases.FEEDBACK.search(column.name)] or prose
    request.names_the_table = any(mention.kind == "table" for mention in mentions)
    if not likely or not (named or request.names_the_table or phrases.FEEDBACK.search(_names(table))):
        return None
    request.themes_of = max(likely, key=lambda column: sum(len(value or "") for value in column.values[:300]))
    for pattern in (phrases.ABOUT_THEMES, phrases.ROWS, phrases.DOCUMENTS):
        words.take_all(pattern)
    # "Themes by product" asks for more than one grouping gives.
    grouped = [m for m in conditions.unused if not is_prose(m.columns[0]) and _take_group(Words(question), m)]
    request.conditions = conditions.found
    request.left_over = [*conditions.unclear, *(question[slice(*m.span)] for m in grouped), *words.left_over()]
    request.is_about_the_table = True
    return request


def _is_key(column: Column) -> bool:
    return column.kind == "text" and len(set(column.values)) == len(column.values)


def _names(table: TypedTable) -> str:
    return " ".join([table.name, *table.column_names]).replace("_", " ")


def _take_group(words: Words, mention: Mention) -> bool:
    start, end = mention.span
    return words.take_before(start, phrases.GROUP_BEFORE) or words.take_after(end, phrases.GROUP_AFTER)


class Reading:
    """Reads a question for counts, sums, averages, extremes and groups."""

    def __init__(self, question: str, table: TypedTable, labels: dict[str, Any]) -> None:
        self._words, self._table = Words(question), table
        request = self.request = Request(table)
        wants_a_chart = self._words.take_all(phrases.CHART)
        self._is_a_list = re.search(r"(?i:\band\b)|[,와과및]", question) is not None
        self._take_period()
        self._mentions = find_mentions(self._words, table)
        conditions = Conditions(self._words, table, self._mentions, labels)
        request.conditions, self._unused = conditions.found, conditions.unused
        self._asked = [mention for mention in self._mentions if mention.kind == "operation"]
        self._operations = list(dict.fromkeys(mention.operation for mention in self._asked))
        self._take_records()
        self._take_rank()
        self._take_grouping()
        self._take_measures()
        filtered = [condition.column for condition in request.conditions]
        unexplained = [m for m in self._unused if not any(column in filtered for column in m.columns)]
        request.left_over += [*conditions.unclear, *map(self._said, unexplained), *self._words.left_over()]
        if not (request.names_rows or request.conditions or request.group) and self._names_something_else():
            request.is_about_the_table = False
        if wants_a_chart:
            is_line = phrases.LINE.search(question) or (request.period and not phrases.BAR.search(question))
            request.chart = "line" if is_line else "bar"
            request.left_over += [] if request.group else [question[slice(*wants_a_chart[0])]]

    def _said(self, mention: Mention) -> str:
        return self._words.text[slice(*mention.span)]

    def _names_something_else(self) -> bool:
        """Whether a column's name is only part of another noun, as in "the maximum refund period"."""
        ends = [mention.span[1] for mention in self._mentions if mention.kind == "column"]
        following = [match[1] for end in ends if (match := re.match(r" ?(\w+)", self._words.text[end:]))]
        return any(word in self.request.left_over and not phrases.QUALIFIER.fullmatch(word) for word in following)

    def _take_period(self) -> None:
        dated = [column for column in self._table.columns if column.kind == "date"]
        dated = [column for column in dated if key(column.name) in key(self._words.text)] or dated
        for period, pattern in phrases.PERIODS.items():
            # "Monthly fee" may be a column's name, and "monthly" one of its values.
            said = [match[0] for match in pattern.finditer(self._words.text)]
            is_own = said and any(
                key(said[0]) in key(column.name) or said[0].lower() in map(str.lower, filter(None, column.values[:500]))
                for column in self._table.columns
            )
            if said and len(dated) == 1 and not is_own and not self.request.period:
                self._words.take_all(pattern)
                self.request.group, self.request.period = dated[0], period

    def _take_records(self) -> None:
        """The words for the rows themselves, as in "how many tickets"."""
        request, text = self.request, self._words.text
        spans = [mention.span for mention in self._mentions if mention.kind == "table"]
        request.names_the_table = bool(spans)
        spans += self._words.take_all(phrases.ROWS)
        if request.conditions or request.names_the_table or any(m.kind == "column" for m in self._mentions):
            # Only the first: in "how many orders have invoices" the second is a condition.
            for match in list(phrases.DOCUMENTS.finditer(text))[:1]:
                if self._words.is_free(match.span()) and not self._is_in_cells(match[0]) and request.conditions:
                    self._words.take(match.span())
        for span in spans:
            self._words.take_before(span[0], re.compile(r"\bper $"))
        self.request.names_rows = bool(spans)
        plurals = [text[slice(*span)] for span in spans if re.fullmatch("[a-z]+[^su]s", text[slice(*span)])]
        request.records = plurals[-1] if plurals else ""

    def _is_in_cells(self, word: str) -> bool:
        """Whether some rows are of that kind, which makes the word a condition."""
        columns = [column for column in self._table.columns if column.kind == "text" and not is_prose(column)]
        return any(word.lower().rstrip("s") in value.lower() for c in columns for value in set(c.values) if value)

    def _take_rank(self) -> None:
        for mention in self._asked:
            if mention.operation in ("most", "least"):
                self.request.rank = mention.operation
                self.request.limit = int("".join(filter(str.isdigit, self._said(mention))) or 0)

    def _take_grouping(self) -> None:
        request, words = self.request, self._words
        extremes = [operation for operation in self._operations if operation in _RANKS]
        for mention, following in pairwise(list(self._unused)):
            # "The hotel rate", where each row is one hotel.
            column, joined = mention.columns[0], words.text[mention.span[1] : following.span[0]] == " "
            if (
                joined
                and following.columns[0].kind == "number"
                and column is self._table.columns[0]
                and _is_key(column)
            ):
                self._unused.remove(mention)
        labelling = [m for m in self._unused if len(m.columns) == 1 or m.columns[0].kind == "text"]
        for mention in labelling:
            column = mention.columns[0]
            is_rank_key = column.kind == "number" and bool(extremes)  # "top customers by amount"
            if len(mention.columns) > 1 or request.group or is_rank_key:
                continue
            if _take_group(words, mention) or (extremes and column.kind == "text" and self._is_asked_for(mention)):
                words.take_before(mention.span[0], phrases.WHICH_BEFORE)
                request.group = column
                self._unused.remove(mention)
        for condition in request.conditions:
            if condition.splits and request.group is None:
                request.group = condition.column
        wants_a_row = phrases.WHO.search(words.text) or phrases.PRICED.search(words.text)
        if extremes and request.group is None and wants_a_row and (label := self._row_label()):
            words.take_all(phrases.WHO)
            request.group = label
        if request.group:
            words.take_all(phrases.WHO)
            request.rank = _RANKS[extremes[0]] if len(extremes) == 1 and self._ranks_groups() else request.rank

    def _is_asked_for(self, mention: Mention) -> bool:
        """In a question for the most of something, a text column is what is ranked, unless its rows are counted."""
        text, (start, _) = self._words.text, mention.span
        return bool(phrases.WHICH_BEFORE.search(text[:start])) or not (
            re.search(r"(?i:most|fewest) $", text[:start]) and mention.columns[0].is_identifier
        )

    def _ranks_groups(self) -> bool:
        """ "The highest amount by region" lists every region; "which region" and "top" rank them."""
        text = self._words.text
        listing = re.search(r"(?i:\b(?:by|per|each|every)\b)|별|마다", text)
        return not listing or bool(self.request.rank) or bool(phrases.WHO.search(text))

    def _row_label(self) -> Column | None:
        if re.search(r"(?i:\bwho\b)|누[구가]", self._words.text):
            people = re.compile(r"(?i:name|customer|employee|person|owner|rep\b)|이름|성명|고객|담당")
            named = [column for column in self._table.columns if column.kind == "text" and people.search(column.name)]
            return named[0] if len(named) == 1 else None
        first = self._table.columns[0]
        return first if _is_key(first) else None

    def _take_measures(self) -> None:
        request, words, operations = self.request, self._words, self._operations
        how_much, spending = words.take_all(phrases.HOW_MUCH), words.take_all(phrases.SPENDING)
        named = self._take_numbers()
        asked = [each for each in operations if each in _AGGREGATES]
        if len(asked) > 1 and not self._is_a_list:
            asked.remove("sum") if "sum" in asked else asked.clear()  # "the average total"
        extremes = [each for each in operations if each in ("max", "min")]
        if asked and extremes and not request.rank and not self._is_a_list:
            request.left_over += [self._said(mention) for mention in self._asked]
        asked += extremes if not (request.rank and asked) else []
        counting = "count" in operations or "share" in operations
        if counting and named and not asked and "share" not in operations and self._counts_units(named):
            counting, asked = False, ["sum"]
        elif counting and asked == ["sum"] and not named and not (how_much or spending):
            asked = []  # "how many in total"
        elif counting and extremes and request.rank and not named:
            asked = []  # "the highest number of"
        if not asked and (how_much or spending or (named and not counting)):
            is_additive = not any(phrases.RATE.search(column.name) or column.unit == "%" for column in named)
            # With a unit price in the table, a bare "how much" may ask for that.
            is_additive &= bool(named or spending) or not self._prices()
            asked = ["sum"] if is_additive and (request.group or request.conditions or how_much) else []
            request.left_over += [] if asked else [words.text[slice(*span)] for span in how_much or spending]
        columns = named or self._unnamed_amount(bool(how_much or spending)) if asked else []
        if "sum" in asked and not named:
            columns = [column for column in columns if not phrases.RATE.search(column.name)]  # prices are not added up
        request.measures = [Measure(operation, column) for column in columns for operation in asked]
        if (asked and not columns) or (named and not asked) or (len(columns) > 1 and len(asked) > 1):
            request.left_over += [self._said(m) for m in self._asked if m.operation != "count" and not named]
            request.left_over += [readable(column.name) for column in named] or ([] if self._asked else [words.text])
        if counting or (request.group and not asked and not named):
            request.measures.insert(0, self._count())
        self._refuse_what_one_query_cannot_say(counting)
        has_anchor = self.request.names_rows or bool(request.conditions) or request.group is not None
        request.is_about_the_table = bool(asked and (named or self._mentions_untyped() or (columns and has_anchor)))
        request.is_about_the_table |= counting and self._counts_its_rows()

    def _take_numbers(self) -> list[Column]:
        named: dict[str, Column] = {}
        for mention in list(self._unused):
            numbers = [column for column in mention.columns if column.kind == "number"]
            if len(numbers) == 1 and not numbers[0].name.isdigit():
                named[numbers[0].name] = numbers[0]
                self._unused.remove(mention)
        if len(named) > 1 and not self._is_a_list:
            self.request.left_over += list(named)
        return list(named.values())

    def _unnamed_amount(self, is_money: bool) -> list[Column]:
        """The column meant by "Acme's subtotal", or by "the total" of a column that is called Total."""
        bounded = [condition.column for condition in self.request.conditions if condition.column.kind == "number"]
        numbers = [column for column in self._table.columns if column.kind == "number"]
        column = main_amount(numbers)
        if phrases.PRICED.search(self._words.text) and len(self._prices()) == 1:
            return self._prices()
        if column is None and not is_money and len(numbers) == 1 and not self._mentions_untyped():
            column = numbers[0]
        return [column] if column else bounded[:1] if len(numbers) == 1 else []

    def _prices(self) -> list[Column]:
        return [
            column for column in self._table.columns if column.kind == "number" and phrases.RATE.search(column.name)
        ]

    def _mentions_untyped(self) -> bool:
        return any(column.notes and column.kind == "text" for mention in self._unused for column in mention.columns)

    def _counts_units(self, named: list[Column]) -> bool:
        """ "How many units" adds up a column of units. "How many refunds" does not add up money."""
        counted = [
            m for m in self._mentions if named[0] in m.columns and _COUNTED.search(self._words.text[: m.span[0]])
        ]
        return not named[0].currency and (bool(counted) or bool(phrases.QUANTITY.search(named[0].name)))

    def _counts_its_rows(self) -> bool:
        text = self._words.text
        if re.search(r"(?i:how many (?:are|were|is|was|have|of)\b)|몇 ?건|건수", text):
            return any(mention.kind != "operation" for mention in self._mentions)
        own = [
            m
            for m in self._mentions
            if m.kind != "operation" and not any(c.kind == "number" and not c.currency for c in m.columns)
        ]
        counted = any(_COUNTED.search(text[: mention.span[0]]) for mention in own)
        return counted or (self.request.names_rows and bool(own))

    def _count(self) -> Measure:
        request, text = self.request, self._words.text
        if "share" in self._operations:
            return Measure("share")
        for mention in self._unused:
            column, (start, end) = mention.columns[0], mention.span
            is_counted = _COUNTED.search(text[:start]) or re.match(
                r"[은는이가의]? ?(?:총 |모두 )?(?:몇|수)", text[end:]
            )
            is_filtered = any(condition.column in mention.columns for condition in request.conditions)
            if is_counted and len(mention.columns) == 1 and column.kind == "text" and not is_filtered:
                self._unused.remove(mention)
                repeats = len(set(column.values)) < len(column.values)
                if self._words.take_all(phrases.DISTINCT) or (repeats and not is_prose(column)):
                    return Measure("distinct", column)
                if all(column.values):
                    return Measure("count")
                return Measure("distinct", column) if not repeats else self._unclear(mention)
        if self.request.names_rows:
            for mention in self._mentions:
                # Orders with several lines each are counted by their number.
                same = [
                    c
                    for c in self._table.columns
                    if c.is_identifier and key(self._said(mention)).rstrip("s") in key(c.name)
                ]
                if mention.kind == "table" and same and len(set(same[0].values)) < len(same[0].values):
                    return Measure("distinct", same[0])
        quantities = [c for c in self._table.columns if c.kind == "number" and phrases.QUANTITY.search(c.name)]
        of_things = phrases.PIECES.search(text) or any(
            m.kind == "value" and re.search(r"(?i:how many) $", text[: m.span[0]]) and self._said(m).endswith("s")
            for m in self._mentions
        )
        if of_things and len(quantities) == 1 and request.conditions and not request.records:
            return Measure("sum", quantities[0])
        return Measure("count")

    def _unclear(self, mention: Mention) -> Measure:
        self.request.left_over.append(self._said(mention))
        return Measure("count")

    def _refuse_what_one_query_cannot_say(self, counting: bool) -> None:
        request, operations = self.request, self._operations
        unclear_base = "share" in operations and (len(request.conditions) != 1 or request.group or len(operations) > 1)
        nothing_ranked = request.rank and request.group is None
        both_ends = {"most", "least"} <= {_RANKS.get(operation) for operation in operations} and request.group
        average_count = counting and "avg" in operations and not self._is_a_list
        if unclear_base or nothing_ranked or both_ends or average_count:
            request.left_over += [self._said(mention) for mention in self._asked]
