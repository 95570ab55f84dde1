"""Reads a question as a request of one table. Each word gets a part in it, or is reported as unmatched."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from research_agent.language.text import has_hangul
from research_agent.tables.columns import Column
from research_agent.tables.questions import phrases, roles
from research_agent.tables.questions.conditions import Conditions
from research_agent.tables.questions.meaning import Meaning
from research_agent.tables.questions.mentions import PART_OF_NAME, Mention, find_mentions, stems
from research_agent.tables.questions.request import PERIODS, Group, Measure, Request
from research_agent.tables.questions.words import Span, Words
from research_agent.tables.typed import TypedTable

_RANKS = {"max": "most", "most": "most", "latest": "most", "min": "least", "least": "least", "earliest": "least"}
_OWN = ("table", "column", "value")
_PART_FOLLOWS = re.compile(r"\b(?:is|are|was|were|ha(?:s|ve|d)|c[ao]mes?|went|go(?:es)?)\b|중", re.IGNORECASE)


class Reading:
    def __init__(self, question: str, table: TypedTable, labels: dict[str, Any], meaning: Meaning) -> None:
        self._words, self._text, self._table = Words(question), question, table
        self._labels, self._meaning = labels, meaning
        self._mentions = sorted(find_mentions(self._words, table), key=lambda mention: mention.span)
        self._unused = list(self._mentions)
        self._conditions = Conditions(self._words, table, self._unused, labels)
        self._request = Request(table, matched=len(self._said(*_OWN)))

    def read(self, earlier: Request | None = None, *, may_be_meant: bool = False) -> Request:
        """`earlier` is the request that this one goes on from. With `may_be_meant`, no word need be the table's own."""
        request, self._earlier = self._request, earlier
        if self._said("themes"):
            self._words.take_all(phrases.ABOUT_THEMES)
        self._link_by_meaning(may_be_meant or earlier is not None)
        request.names_the_table = bool(self._said("table"))
        plurals = [
            self._words[m.span] for m in self._said("table") if re.fullmatch("[a-z]+[^su]s", self._words[m.span])
        ]
        request.records = plurals[-1] if plurals else earlier.records if earlier else ""
        self._take_limit()
        dated = self._conditions.date_column()
        before = earlier.conditions if earlier else []
        own = self._conditions.read(max((condition.year for condition in before), default=0))
        changed = {condition.column.name: condition for condition in own}
        kept = [changed.get(condition.column.name, condition) for condition in before]
        request.conditions = kept + [condition for condition in own if condition not in kept]
        if self._said("themes"):
            self._take_themes()
        else:
            self._take_group(dated)
            self._take_operation(dated)
        self._take_chart()
        spans = [mention.span for mention in self._unused if not self._is_harmless(mention)]
        request.unmatched += [self._words[span] for span in sorted([*spans, *self._words.left_over()])]
        request.is_asked = bool(request.kind or self._said("count", "share", "sum", "avg", "median", *_RANKS))
        request.is_tentative |= not (request.group or request.conditions or request.names_the_table)
        return request

    def _said(self, *kinds: str) -> list[Mention]:
        return [mention for mention in self._mentions if mention.kind in kinds]

    def _refuse(self, *kinds: str) -> None:
        self._request.unmatched += [self._words[mention.span] for mention in self._said(*kinds)] or [self._text]

    def _link_by_meaning(self, may_be_meant: bool) -> None:
        grammar = [phrases.NOT_BEFORE.pattern.replace("$", ""), phrases.NOT_AFTER.pattern, phrases.GROUP_AFTER.pattern]
        grammar += [rf"\b(?:{before}|between|vs|versus|every)\b|{after}" for before, after in phrases.BOUNDS.values()]
        reserved = [match.span() for match in re.finditer("|".join([*grammar, "사이"]), self._text, re.IGNORECASE)]
        spans = [s for s in self._words.left_over() if not any(start < s[1] and s[0] < end for start, end in reserved)]
        if len(spans) > self._request.matched + (3 if may_be_meant else 1 if self._request.matched > 1 else 0):
            return  # mostly about something else, which is not worth a model
        for span in spans:
            mention = self._meaning.link(self._text, span, self._table, leads_on=self._leads_on(span))
            if mention and not (mention.kind in ("rows", "table") and self._describes_the_rows(span)):
                self._words.take(span)
                meant = [*(f"“{v[0]}”" for v in mention.values.values()), *map(roles.readable, mention.columns)]
                self._request.read_as[self._words[span]] = [*meant, self._labels["read_as"].get(mention.kind)][0]
                for mentions in (self._mentions, self._unused):
                    mentions[:] = sorted([*mentions, mention], key=lambda each: each.span)

    def _describes_the_rows(self, span: Span) -> bool:
        """ "Overdue" is close to "invoices" in meaning, and taking it for their name would drop a condition."""
        is_said_of_them = re.search(r"(?i)\b(?:is|are|was|were|been|still|not) $", self._text[: span[0]])
        return bool(is_said_of_them) or any(name.span > span for name in self._said("rows", "table"))

    def _leads_on(self, span: Span) -> bool:
        """Whether a verb here only ties the rows to a condition or to the asker, and does not stand for one."""
        before, after = self._text[: span[0]], self._text[span[1] :]
        if has_hangul(self._words[span]):
            return bool(self._said("value", "period"))
        follows_a_name = any(m.span[1] + 1 == span[0] for m in self._said("value")) and re.search(r"\bdid\b", before)
        asks = re.search(r"(?i:\b(?:we|I|they) )$", before) or re.match(r" (?:the )?(?:most|least|fewest)\b", after)
        return bool(follows_a_name or asks or re.match(rf"(?: the \w+)? (?:{phrases.PREPOSITION}|each|per) ", after))

    def _take_limit(self) -> None:
        for mention in self._said("figure") if self._said(*_RANKS) else ():
            figure, before = mention.figure, self._text[: mention.span[0]]
            assert figure
            leads = any(self._words.adjoin(mention.span, each.span) for each in self._said(*_RANKS))
            is_placed = leads or phrases.LIMIT_BEFORE.search(before) or figure.noun in ("곳", "개", "명", "건", "군데")
            if is_placed and not figure.unit and figure.value in range(1, 51) and not self._request.limit:
                self._request.limit = int(figure.value)
                self._unused.remove(mention)

    def _take_themes(self) -> None:
        request, prose = self._request, [column for column in self._table.columns if roles.is_prose(column)]
        named = [column for mention in self._said("column") for column in mention.columns if column in prose]
        likely = named or [column for column in prose if phrases.FEEDBACK.search(column.name)] or prose
        if (
            named
            or request.names_the_table
            or phrases.FEEDBACK.search(f"{self._table.name} {self._table.column_names}")
        ):
            longest = max(likely, key=lambda column: sum(len(value or "") for value in column.values[:300]))
            request.kind, request.group, request.matched = "themes", Group(longest), request.matched + 1

    def _take_group(self, dated: Column | None) -> None:
        request, ranks = self._request, self._said(*_RANKS)
        self._is_broken_down = False
        for mention in list(self._unused):
            column = dated if mention.kind in PERIODS else roles.only(mention.columns)
            if request.group or column is None or mention.kind not in ("column", *PERIODS):
                continue
            is_finer = (column.kind != "date" and mention.kind != "year") or (mention.kind, column.unit) == (
                "day",
                "month",
            )
            if (mention.kind in PERIODS and is_finer) or (roles.is_measure(column) and (ranks or self._said("chart"))):
                continue  # "top customers by amount"
            is_marked = self._words.take_beside(mention.span, phrases.GROUP_BEFORE, phrases.GROUP_AFTER)
            is_marked |= mention.kind in PERIODS and bool(
                re.search("ly$|time|trend|추이|한 달|하루", self._words[mention.span])
            )
            is_marked |= mention.kind in PERIODS and self._text[mention.span[1] :].lstrip().startswith("평균")
            is_ranked = (
                ranks
                and not roles.is_measure(column)
                and not self._is_counted(mention)
                and not self._is_compound(mention)
            )
            if is_marked or (is_ranked and (column.kind == "text" or not self._said("latest", "earliest"))):
                request.group = Group(column, mention.kind if mention.kind in PERIODS else "")
                self._is_broken_down = is_marked
                self._unused.remove(mention)
        for condition in request.conditions:
            if condition.splits and request.group is None:
                periods = {mention.period[1:] for mention in self._said("period")}
                unit = (
                    "year" if periods == {(1, 12, 0)} else "month" if all(a == b for a, b, _ in periods) else "quarter"
                )
                request.group = Group(condition.column, unit if roles.is_dated(condition.column) else "")

    def _is_counted(self, mention: Mention) -> bool:
        start, end = mention.span
        korean = re.match(r"[은는이가의]? ?(?:총 |모두 )?(?:몇|수\b|수[는가를]|종류)", self._text[end:])
        return bool(phrases.COUNTED.search(self._text[:start]) or korean or self._text[:start].rstrip().endswith("몇"))

    def _is_compound(self, mention: Mention) -> bool:
        """Whether it only describes the noun after it, as in "order amount"."""
        nouns = self._said("column", "table", "rows", "amount", "money")
        follows = any(
            each.span[0] == mention.span[1] + 1 for each in nouns if self._words[each.span] not in ("spent", "paid")
        )
        asked_for = re.search(r"(?i:which|what|top|어느|어떤)(?: \w+)? $", self._text[: mention.span[0]])
        return follows and not asked_for and not has_hangul(self._text)

    def _named(self, test: Any) -> list[Column]:
        """The columns of this sort that the question names and has not used yet."""
        named = {m: c for m in self._unused if m.kind == "column" and (c := roles.only(filter(test, m.columns)))}
        self._unused[:] = [mention for mention in self._unused if mention not in named]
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
            self._refuse(
                *(
                    ("money", "amount")
                    if self._said("money", "amount")
                    else ("sum", "avg", "median", "how_much", *_RANKS)
                )
            )
            return []
        self._request.read_as |= {
            self._words[m.span]: roles.readable(column) for m in self._said("money", "amount")[:1]
        }
        return [column]

    def _take_operation(self, dated: Column | None) -> None:
        request, said, earlier = self._request, self._said, self._earlier
        counted = [m for m in self._unused if m.kind == "column" and self._is_counted(m)]
        named = self._named(roles.is_measure)
        bounded = [condition.column for condition in request.conditions]
        # In "orders with a quantity over 5" the quantity only chooses rows.
        if len(named) > 1 or not said("sum", "avg", "median", "how_much", *_RANKS):
            named = [column for column in named if column not in bounded]
        is_list = re.search(r"(?i:\band\b)|[,와과및]", self._text) is not None
        asked = [kind for kind in ("avg", "median", "sum") if said(kind)]
        asked = asked if is_list else asked[:1]  # "the average total"
        is_money = bool(said("money", "amount")) and not (
            said("count", "list", "who") and not said(*_RANKS, "how_much", "sum", "avg")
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
        elif said(*_RANKS):
            self._take_extreme(named, asked, counted, dated, is_amount=is_amount and not counts)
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
                and mention in self._unused
                and not roles.is_prose(column)
                and (mention.rank != PART_OF_NAME or len(mention.columns) == 1)
            ):
                self._unused.remove(mention)
                return Measure("count") if roles.is_key(column) else Measure("distinct", column)
        for mention in self._said("table"):  # orders with several lines each are counted by their number
            same = roles.only(
                c for c in columns if c.is_identifier and stems(self._words[mention.span]) < stems(c.name)
            )
            if same and all(same.values) and not roles.is_key(same):
                return Measure("distinct", same)
        quantity = roles.only(c for c in columns if roles.is_measure(c) and phrases.QUANTITY.search(c.name))
        things = [m for m in self._said("value") if self._is_counted(m) and self._words[m.span].endswith("s")]
        if (
            quantity
            and not request.records
            and (things or (request.conditions and re.search("몇 ?[개대]", self._text)))
        ):
            return Measure("sum", quantity)
        return Measure("count")

    def _take_share(self, measure: Measure) -> None:
        request, verb = (
            self._request,
            _PART_FOLLOWS.search(self._text, 0 if has_hangul(self._text) else self._said("share")[0].span[1]),
        )
        own = [
            c for c in request.conditions if not (self._earlier and c in self._earlier.conditions)
        ] or request.conditions[-1:]
        parts = [condition for condition in own if verb and condition.at >= verb.start()] or own
        parts = [condition for condition in parts if not roles.is_dated(condition.column)] or parts
        if len(parts) != 1 or request.group or self._said("avg", "median", *_RANKS):
            return self._refuse("share")
        request.conditions.sort(key=lambda condition: condition is parts[0])
        request.kind, request.measures = "share", [measure]
        return None

    def _take_extreme(
        self, named: list[Column], asked: list[str], counted: list[Mention], dated: Column | None, *, is_amount: bool
    ) -> None:
        request, ranks = self._request, self._said(*_RANKS)
        ends = list(dict.fromkeys("max" if _RANKS[mention.kind] == "most" else "min" for mention in ranks))
        request.rank = _RANKS[ranks[0].kind]
        if self._said("latest", "earliest"):
            self._named(roles.is_dated)
            request.kind, request.measures = "rows", [Measure(ends[0], dated)]
            return self._refuse(*_RANKS) if dated is None or len(ranks) > 1 or self._is_broken_down or asked else None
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
                and 2 * len(roles.distinct(request.group.column)) > len(self._table.rows)
            ):
                request.kind = "themes"
            elif not request.group or roles.is_key(request.group.column) or len(ends) > 1:
                self._refuse(*_RANKS)
            return None
        for column in self._amounts(named)[:1]:
            is_each = self._is_broken_down and is_sized and not request.limit  # "the highest amount by region"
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
                self._refuse(*asked, *_RANKS)
        return None

    def _take_chart(self) -> None:
        request = self._request
        if not self._said("chart"):
            return
        if request.kind in ("figures", "share") and self._earlier and request.conditions:
            # One figure makes no chart, so its last condition becomes the groups.
            column = request.conditions[-1].column
            request.conditions = request.conditions[: None if column.kind == "date" else -1]
            request.kind, request.group = "groups", Group(column, "month" if column.kind == "date" else "")
        is_line = re.search("(?i:line)|선", self._text) or (
            request.group and request.group.period and not re.search("(?i:bar)|막대", self._text)
        )
        request.chart = "line" if is_line else "bar"
        if request.kind not in ("groups", "themes"):
            self._refuse("chart")

    def _is_harmless(self, mention: Mention) -> bool:
        """Whether the answer is the same without a mention that has found no use."""
        request, (start, end), said = self._request, mention.span, self._words[mention.span]
        if mention.kind == "column":
            used = [c.column for c in request.conditions] + [request.group.column if request.group else None]
            if any(column in used for column in mention.columns):
                return True
            is_group = re.search(
                r"(?i:\b(?:and|by|per|each|which|what|an?)|,) $", self._text[:start]
            ) or phrases.GROUP_AFTER.match(self._text, end)
            column = mention.columns[0]
            is_noun = said.endswith("s") or roles.is_key(column) or self._is_compound(mention) or column.kind == "date"
            return request.kind == "rows" or (
                is_noun and not is_group and all(column.values) and column.kind != "number"
            )
        if mention.kind == "money" and not any(measure.column for measure in request.measures):
            # "How many were paid?" asks about a state, and "paid to Acme" does not.
            return (
                self._leads_on(mention.span)
                or request.kind in ("rows", "values")
                or self._is_compound(mention)
                or any(c.at > start for c in request.conditions)
            )
        if mention.kind == "figure":
            return said in self._table.name and not any(map(roles.is_dated, self._table.columns))
        if mention.kind in PERIODS:
            return request.group is not None and request.group.period == mention.kind
        return mention.kind not in ("value", "period")
