"""What a question wants done with the rows that it chose: a count, total, share, extreme or list."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace

from research_agent.language.text import has_hangul
from research_agent.tables.columns import Column
from research_agent.tables.questions import phrases, roles
from research_agent.tables.questions.meaning import Meaning
from research_agent.tables.questions.mentions import PART_OF_NAME, RANKS, Mention, Mentions, stems
from research_agent.tables.questions.request import Group, Measure, Request
from research_agent.tables.questions.words import Words

_PART_FOLLOWS = re.compile(r"\b(?:is|are|was|were|ha(?:s|ve|d)|c[ao]mes?|went|go(?:es)?)\b|중", re.IGNORECASE)


class Operation:
    """Sets the kind and measures of a request whose conditions and group are known."""

    def __init__(
        self, request: Request, words: Words, mentions: Mentions, meaning: Meaning, earlier: Request | None
    ) -> None:
        self._request, self._table, self._earlier = request, request.table, earlier
        self._words, self._text, self._mentions, self._meaning = words, words.text, mentions, meaning
        self._said = mentions.said

    def take(self, dated: Column | None, is_broken_down: bool) -> None:
        request, said, earlier = self._request, self._said, self._earlier
        counted = [m for m in self._mentions.unused if m.kind == "column" and self._mentions.is_counted(m)]
        named = self._named(roles.is_measure)
        bounded = [condition.column for condition in request.conditions]
        # In "orders with a quantity over 5" the quantity only chooses rows.
        if len(named) > 1 or not said("sum", "avg", "median", "how_much", *RANKS):
            named = [column for column in named if column not in bounded]
        is_list = re.search(r"(?i:\band\b)|[,와과및]", self._text) is not None
        asked = [kind for kind in ("avg", "median", "sum") if said(kind)]
        asked = asked if is_list else asked[:1]  # "the average total"
        is_money = bool(said("money", "amount")) and not (
            said("count", "list", "who") and not said(*RANKS, "how_much", "sum", "avg")
        )
        counts = bool(said("count")) and not (said("share") and has_hangul(self._text))
        if counts and any(m.columns[0] in named and not m.columns[0].currency for m in counted):
            counts = False  # "how many units" adds up a column of units
        elif counts and not (is_list and (named or is_money)):
            request.unmatched += map(roles.readable, named)
            asked, named, is_money = [kind for kind in asked if kind != "sum"], [], False
        is_amount = bool(named or is_money or (said("how_much") and not counts and not said("share")))
        if len(named) > 1 and not is_list:
            request.unmatched += map(roles.readable, named)
        if said("describe") and not (counts or asked or request.group or request.conditions):
            request.kind = "description" if said("table", "sheet") else ""
        elif said("share"):
            self._take_share(Measure("sum", roles.only(self._amounts(named)[:1])) if is_amount else Measure("count"))
        elif said(*RANKS):
            self._take_extreme(
                named, asked, counted, dated, is_amount=is_amount and not counts, is_broken_down=is_broken_down
            )
        elif earlier and not (
            counts or asked or said("how_much", "who") or (said("list") and not said("chart") and not request.group)
        ):
            request.measures = [replace(m, column=named[0]) if named and m.column else m for m in earlier.measures]
            request.measures = (
                [Measure("sum", named[0])]
                if named and not any(m.column for m in earlier.measures)
                else request.measures
            )
            request.kind = "groups" if request.group and earlier.kind == "figures" else earlier.kind
            request.unmatched += [self._text] if request.group and request.kind != "groups" else []
            request.group, request.rank = request.group or earlier.group, earlier.rank
            request.limit, request.chart = earlier.limit, earlier.chart
        elif counts or asked or is_amount or request.group:
            self._take_figures(named, asked, counted, counts=counts, is_amount=is_amount)
        elif said("list", "who"):
            listed = roles.only(self._named(lambda column: column.kind == "text" and column not in bounded))
            request.group = Group(listed) if listed else self._party()
            request.is_tentative = not re.search(r"(?i:\b(?:list|show|all|every)\b)|목록|나열|보여", self._text)
            if request.conditions or ((listed or request.names_the_table) and not request.is_tentative):
                request.kind = "values" if request.group and not roles.is_key(request.group.column) else "rows"

    def _named(self, test: Callable[[Column], bool]) -> list[Column]:
        """The columns of this sort that the question names and has not used yet."""
        named = {
            m: c for m in self._mentions.unused if m.kind == "column" and (c := roles.only(filter(test, m.columns)))
        }
        self._mentions.unused[:] = [mention for mention in self._mentions.unused if mention not in named]
        return list({column.name: column for column in named.values()}.values())

    def _party(self) -> Group | None:
        filtered = [condition.column for condition in self._request.conditions]
        names = [c for c in self._table.columns if c.kind == "text" and not c.is_identifier and c not in filtered]
        if not (who := self._said("who")) or not (
            column := self._meaning.party([c for c in names if len(set(c.values)) > 1])
        ):
            return None
        self._request.read_as[self._words[who[0].span]] = roles.readable(column)
        return Group(column)

    def _amounts(self, named: list[Column]) -> list[Column]:
        """The columns to work on: those named, else the earlier question's, else the only one that could be meant."""
        earlier = [m.column for m in (self._earlier.measures if self._earlier else ()) if m.column]
        if named or (named := list(filter(roles.is_measure, earlier[:1]))):
            return named
        is_priced = re.search("(?i:expensive|cheap)|비[싼싸쌌]|싼|저렴", self._text)
        price = roles.only(c for c in self._table.columns if is_priced and roles.is_measure(c) and roles.is_rate(c))
        column = price or roles.main_amount(self._table.columns, is_spending=bool(self._said("money")))
        if column is None:
            amounts, operations = ("money", "amount"), ("sum", "avg", "median", "how_much", *RANKS)
            self._refuse(*(amounts if self._said(*amounts) else operations))
            return []
        self._request.read_as |= {
            self._words[m.span]: roles.readable(column) for m in self._said("money", "amount")[:1]
        }
        return [column]

    def _take_figures(
        self, named: list[Column], asked: list[str], counted: list[Mention], *, counts: bool, is_amount: bool
    ) -> None:
        request, group = self._request, self._request.group
        is_per = bool(group and not re.search(r"(?i:\b(?:by|each)\b)|별", self._text) and (group.period or counts))
        if "avg" in asked and is_per:  # "average spend per month" is one figure, from each month's total
            column = None if counts else next(iter(self._amounts(named)), None)
            if not (column and roles.is_rate(column)):
                request.kind, request.group = "figures", None
                request.measures = [Measure("sum" if column else "count", column, group)]
                return None
        if counts and asked and not is_amount:
            return self._refuse(*asked)
        for column in self._amounts(named) if asked or is_amount else ():
            if roles.is_rate(column) and not (named and asked) and asked in ([], ["sum"]):
                return None  # a price is looked up, and not added up
            request.measures += [Measure(operation, column) for operation in asked or ["sum"]]
        if counts or not (asked or is_amount):
            request.measures.insert(0, self._count(counted))
        request.kind = "groups" if group else "figures"
        request.is_tentative = not (counts or asked or group)
        return None

    def _count(self, counted: list[Mention]) -> Measure:
        request, columns = self._request, self._table.columns
        for mention in counted:
            column = roles.only(column for column in mention.columns if column.kind == "text")
            if (
                column
                and mention in self._mentions.unused
                and not roles.is_prose(column)
                and (mention.rank != PART_OF_NAME or len(mention.columns) == 1)
            ):
                self._mentions.unused.remove(mention)
                return Measure("count") if roles.is_key(column) else Measure("distinct", column)
        for mention in self._said("table"):  # orders with several lines each are counted by their number
            same = roles.only(
                c for c in columns if c.is_identifier and stems(self._words[mention.span]) < stems(c.name)
            )
            if same and all(same.values) and not roles.is_key(same):
                return Measure("distinct", same)
        quantity = roles.only(c for c in columns if roles.is_measure(c) and phrases.QUANTITY.search(c.name))
        things = [m for m in self._said("value") if self._mentions.is_counted(m) and self._words[m.span].endswith("s")]
        if (
            quantity
            and not request.records
            and (things or (request.conditions and re.search("몇 ?[개대]", self._text)))
        ):
            return Measure("sum", quantity)
        return Measure("count")

    def _take_share(self, measure: Measure) -> None:
        request = self._request
        verb = _PART_FOLLOWS.search(self._text, 0 if has_hangul(self._text) else self._said("share")[0].span[1])
        own = [
            c for c in request.conditions if not (self._earlier and c in self._earlier.conditions)
        ] or request.conditions[-1:]
        parts = [condition for condition in own if verb and condition.at >= verb.start()] or own
        parts = [condition for condition in parts if not roles.is_dated(condition.column)] or parts
        if len(parts) != 1 or request.group or self._said("avg", "median", *RANKS):
            return self._refuse("share")
        request.conditions.sort(key=lambda condition: condition is parts[0])
        request.kind, request.measures = "share", [measure]
        return None

    def _take_extreme(
        self,
        named: list[Column],
        asked: list[str],
        counted: list[Mention],
        dated: Column | None,
        *,
        is_amount: bool,
        is_broken_down: bool,
    ) -> None:
        request, ranks = self._request, self._said(*RANKS)
        ends = list(dict.fromkeys("max" if RANKS[mention.kind] == "most" else "min" for mention in ranks))
        request.rank = RANKS[ranks[0].kind]
        if self._said("latest", "earliest"):
            self._named(roles.is_dated)
            request.kind, request.measures = "rows", [Measure(ends[0], dated)]
            return self._refuse(*RANKS) if dated is None or len(ranks) > 1 or is_broken_down or asked else None
        is_sized = bool(self._said("max", "min")) and not self._said("count")
        # "The biggest payment" is one row, and "the biggest supplier" the sum of many.
        nouns = [m for m in self._said("table", "rows") if 0 <= m.span[0] - ranks[-1].span[1] < 12]
        is_one_row = is_sized and (
            re.search(r"\bsingle\b", self._text) or any(not self._words[m.span].endswith("s") for m in nouns[-1:])
        )
        is_one_row = is_one_row and not named and not asked
        request.group = request.group or (None if is_one_row else self._party())
        is_top = (
            re.search("(?i:top|bottom)|[상하]위", self._text)
            and not self._said("count")
            and not (nouns and request.group)
        )
        if not (
            is_amount or is_sized or asked or (is_top and roles.main_amount(self._table.columns, is_spending=True))
        ):
            request.kind, request.measures = "groups", [self._count(counted)]
            if (
                request.group
                and roles.is_prose(request.group.column)
                and 2 * len(request.group.column.distinct) > len(self._table.numbers)
            ):
                request.kind = "themes"
            elif not request.group or roles.is_key(request.group.column) or len(ends) > 1:
                self._refuse(*RANKS)
            return None
        for column in self._amounts(named)[:1]:
            is_each = is_broken_down and is_sized and not request.limit  # "the highest amount by region"
            if is_each or len(ends) > 1:
                request.kind, request.rank = "groups" if request.group else "figures", ""
                request.measures = [Measure(end, column) for end in ends]
            elif request.group and (asked or not roles.is_key(request.group.column)):
                operation = asked[0] if asked else ends[0] if is_one_row or roles.is_rate(column) else "sum"
                request.kind, request.measures = "groups", [Measure(operation, column)]
            else:
                request.kind, request.measures = "rows", [Measure(ends[0], column)]
            if (asked and not (request.group and request.rank) and asked != ["sum"]) or (
                len(ends) > 1 and request.group and not is_each
            ):
                self._refuse(*asked, *RANKS)
        return None

    def _refuse(self, *kinds: str) -> None:
        self._request.unmatched += self._mentions.wording(*kinds)
