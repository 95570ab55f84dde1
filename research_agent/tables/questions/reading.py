"""Reads a question as a request of one table. Each word gets a part in it, or is reported as unmatched."""

from __future__ import annotations

import re
from typing import Any

from research_agent.language.text import has_hangul
from research_agent.tables.columns import Column
from research_agent.tables.questions import phrases, roles
from research_agent.tables.questions.conditions import Conditions
from research_agent.tables.questions.meaning import Meaning
from research_agent.tables.questions.mentions import RANKS, Mention, Mentions
from research_agent.tables.questions.operation import Operation
from research_agent.tables.questions.request import PERIODS, Group, Request
from research_agent.tables.questions.words import Span, Words
from research_agent.tables.typed import TypedTable

_OWN = ("table", "column", "value")


class TableQuestion:
    def __init__(self, question: str, table: TypedTable, labels: dict[str, Any], meaning: Meaning) -> None:
        self._words, self._text, self._table = Words(question), question, table
        self._labels, self._meaning = labels, meaning
        self._mentions = Mentions(self._words, table)
        self._said = self._mentions.said
        self._conditions = Conditions(self._words, table, self._mentions.unused, labels)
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
            is_broken_down = self._take_group(dated)
            Operation(request, self._words, self._mentions, self._meaning, earlier).take(dated, is_broken_down)
        self._take_chart()
        spans = [mention.span for mention in self._mentions.unused if not self._is_harmless(mention)]
        request.unmatched += [self._words[span] for span in sorted([*spans, *self._words.left_over()])]
        request.is_asked = bool(request.kind or self._said("count", "share", "sum", "avg", "median", *RANKS))
        request.is_tentative |= not (request.group or request.conditions or request.names_the_table)
        return request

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
                self._mentions.add(mention)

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
        for mention in self._said("figure") if self._said(*RANKS) else ():
            figure, before = mention.figure, self._text[: mention.span[0]]
            assert figure
            leads = any(self._words.adjoin(mention.span, each.span) for each in self._said(*RANKS))
            is_placed = leads or phrases.LIMIT_BEFORE.search(before) or figure.noun in ("곳", "개", "명", "건", "군데")
            if is_placed and not figure.unit and figure.value in range(1, 51) and not self._request.limit:
                self._request.limit = int(figure.value)
                self._mentions.unused.remove(mention)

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

    def _take_group(self, dated: Column | None) -> bool:
        """Whether the question asks for each group in so many words."""
        request, ranks = self._request, self._said(*RANKS)
        is_broken_down = False
        for mention in list(self._mentions.unused):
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
                and not self._mentions.is_counted(mention)
                and not self._is_compound(mention)
            )
            if is_marked or (is_ranked and (column.kind == "text" or not self._said("latest", "earliest"))):
                request.group = Group(column, mention.kind if mention.kind in PERIODS else "")
                is_broken_down = is_marked
                self._mentions.unused.remove(mention)
        for condition in request.conditions:
            if condition.splits and request.group is None:
                periods = {mention.period[1:] for mention in self._said("period")}
                unit = (
                    "year" if periods == {(1, 12, 0)} else "month" if all(a == b for a, b, _ in periods) else "quarter"
                )
                request.group = Group(condition.column, unit if roles.is_dated(condition.column) else "")
        return is_broken_down

    def _is_compound(self, mention: Mention) -> bool:
        """Whether it only describes the noun after it, as in "order amount"."""
        nouns = self._said("column", "table", "rows", "amount", "money")
        follows = any(
            each.span[0] == mention.span[1] + 1 for each in nouns if self._words[each.span] not in ("spent", "paid")
        )
        asked_for = re.search(r"(?i:which|what|top|어느|어떤)(?: \w+)? $", self._text[: mention.span[0]])
        return follows and not asked_for and not has_hangul(self._text)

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
            request.unmatched += self._mentions.wording("chart")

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
