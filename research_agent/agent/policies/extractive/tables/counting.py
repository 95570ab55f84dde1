"""Counts, sums, averages, extremes and groups: one query for each request."""

from __future__ import annotations

from decimal import Decimal

from research_agent.agent.policies.extractive.procedure import Ask, Results, ask
from research_agent.agent.policies.extractive.tables.request import Measure, Request
from research_agent.agent.policies.extractive.tables.sentences import Wording, first_rows, number, result_rows
from research_agent.answers.draft import Draft, Row, Table
from research_agent.tables.sql import identifier
from research_agent.tables.wording import table_labels
from research_agent.tools.chart import MAX_BARS
from research_agent.tools.query_table import MAX_ROWS
from research_agent.types import Claim, Evidence

_PERIODS = {
    "year": "year({0})",
    "quarter": "year({0}) || ' Q' || quarter({0})",
    "month": "strftime({0}, '%Y-%m')",
    "day": "{0}::DATE",
}
_LISTED, _TIED = 36, 5


class Counting:
    def __init__(self, request: Request, language: str) -> None:
        self._request, self._labels = request, table_labels(language)
        self._wording = Wording(request, self._labels, language)
        self._query = ask("query_table", sql=self._sql())
        self.plan = [self._labels["plan"]["query"].format(request.table.name)]
        self.plan += [self._labels["plan"]["chart"]] if request.chart else []

    def calls(self, found: Results) -> list[Ask]:
        request, results = self._request, found.of(self._query)
        if not request.chart or not results or not results[0].body:
            return [self._query]
        kind = "line" if request.period and len(result_rows(results[0])) > MAX_BARS else request.chart
        first = [self._name(request.measures[0])]
        return [self._query, ask("chart", title=self._heading(), kind=kind, evidence=results[0].id, columns=first)]

    def draft(self, found: Results) -> Draft:
        for result in found.of(self._query)[:1]:
            return self._groups(result) if self._request.group else Draft(self._figures(result))
        return Draft([], gaps=[self._labels["failed"].format(self._request.table.name)])

    def _name(self, measure: Measure) -> str:
        name = self._wording.measure(measure)
        return f"{name} ({measure.column.currency})" if measure.column and measure.column.currency else name

    def _sql(self) -> str:
        request = self._request
        source, where = identifier(request.table.name), f" WHERE {request.where}" if request.where else ""
        if request.group is None:
            chosen = f" FILTER ({where.strip()})" if where else ""
            if request.measures[0].column is None:
                # The count of all rows is wanted too, so the conditions go on each figure.
                parts = [f"count(*){chosen} AS matching", "count(*) AS all_rows"] if where else ["count(*) AS all_rows"]
                if request.measures[0].operation == "share":
                    parts.append(f"round(100 * count(*){chosen} / count(*), 1) AS percent")
                parts += [part for measure in request.measures[1:] for part in self._figure(measure, chosen)]
                return f"SELECT {', '.join(parts)} FROM {source}"
            return f"SELECT {', '.join(p for m in request.measures for p in self._figure(m, ''))} FROM {source}{where}"
        group = identifier(request.group.name)
        if request.period:
            group = f"{_PERIODS[request.period].format(group)} AS {identifier(self._wording.group)}"
        figures = ", ".join(f"{_aggregate(each)} AS {identifier(self._name(each))}" for each in request.measures)
        order = "2, 1" if request.rank == "least" else "1" if request.period and not request.rank else "2 DESC, 1"
        bars = min(request.limit or MAX_BARS, MAX_BARS)
        limit = f" LIMIT {bars}" if request.chart and order != "1" else ""
        return f"SELECT {group}, {figures} FROM {source}{where} GROUP BY 1 ORDER BY {order}{limit}"

    def _figure(self, measure: Measure, chosen: str) -> list[str]:
        assert measure.column
        name = identifier(self._name(measure))
        return [f"{_aggregate(measure, chosen)} AS {name}", f"count({identifier(measure.column.name)}){chosen} AS n"]

    def _figures(self, result: Evidence) -> list[Claim]:
        [(_, cells)], say = result_rows(result), self._wording.say
        said = []
        for measure in self._request.measures:
            if measure.column:
                value, count = cells.pop(0), cells.pop(0)
                if count == "0":
                    said.append(say("no_figure", column=self._wording.column(measure)))
                    continue
                worded = {"measure": self._wording.measure(measure), "value": self._wording.value(measure, value)}
                said.append(say("figure_one" if count == "1" else "figure", count=number(count), **worded))
            elif not self._request.conditions:
                said.append(say("count_all", count=number(cells.pop(0))))
            else:
                count, total = number(cells.pop(0)), number(cells.pop(0))
                if measure.operation == "share":
                    said.append(say("share", count=count, total=total, share=f"{cells.pop(0)}%"))
                else:
                    said.append(say("count_one" if count == "1" else "count", count=count, total=total))
        return [Claim(text, [first_rows(result)]) for text in said]

    def _heading(self) -> str:
        heading = self._wording.say("by", measure=self._wording.measure(self._request.measures[0]))
        return heading[0].upper() + heading[1:]

    def _groups(self, result: Evidence) -> Draft:
        request, wording, rows = self._request, self._wording, result_rows(result)
        if not any(cells[1] for _, cells in rows):
            nothing = wording.say("no_figure", column=wording.column(request.measures[0]) or wording.group)
            return Draft([], gaps=[nothing])
        shown = rows[: request.limit or (10 if request.rank else _LISTED)]
        # One quote serves every cell, so that the query is listed once among the references.
        quote = first_rows(result, len(shown))
        table = Table(
            self._heading(),
            [(name := wording.measure(measure))[0].upper() + name[1:] for measure in request.measures],
            [
                Row(
                    cells[0] or self._labels["blank"],
                    [
                        Claim(wording.value(measure, cell), [quote]) if cell else None
                        for measure, cell in zip(request.measures, cells[1:], strict=True)
                    ],
                )
                for _, cells in shown
            ],
        )
        is_cut = len(shown) < len(rows) or (request.chart and not request.period and len(rows) == MAX_BARS)
        gaps = [self._labels["first_groups"].format(len(shown))] if is_cut and not request.rank else []
        # Periods come in their own order, so the highest may lie beyond a result that was cut.
        has_leader = request.rank or not request.period or len(rows) < MAX_ROWS
        return Draft([self._leader(result, len(shown))] if has_leader else [], tables=[table], gaps=gaps)

    def _leader(self, result: Evidence, shown: int) -> Claim:
        wording, measure, rank = self._wording, self._request.measures[0], self._request.rank or "most"
        rows = [(place, cells) for place, (_, cells) in enumerate(result_rows(result), 1) if cells[1]]
        best = (min if rank == "least" else max)(Decimal(cells[1]) for _, cells in rows)
        tied = [(place, cells) for place, cells in rows if Decimal(cells[1]) == best]
        names = [cells[0] or self._labels["blank"] for _, cells in tied[:_TIED]]
        names += [self._labels["others"]] if len(tied) > _TIED else []
        is_extreme = measure.operation == ("min" if rank == "least" else "max")
        text = wording.say(
            "leaders" if len(tied) > 1 else "leader",
            names=self._labels["and"].join(filter(None, [", ".join(names[:-1]), names[-1]])),
            rank=self._labels["ranks"][rank],
            measure=wording.column(measure) if is_extreme else wording.measure(measure),
            value=wording.value(measure, tied[0][1][1]),
        )
        return Claim(text, [first_rows(result, max(shown, tied[:_TIED][-1][0]))])


def _aggregate(measure: Measure, chosen: str = "") -> str:
    if measure.column is None:
        return f"count(*){chosen}"
    name = identifier(measure.column.name)
    if measure.operation == "distinct":
        return f"count(DISTINCT {name}){chosen}"
    if measure.operation not in ("avg", "median"):
        return f"{measure.operation}({name}){chosen}"
    # The median of decimals would be cut to their own number of places.
    figure = f"avg({name}){chosen}" if measure.operation == "avg" else f"median({name}::DOUBLE){chosen}"
    is_small = all(abs(float(value)) < 1 for value in measure.column.values if value)
    return figure if is_small else f"round({figure}, 2)"
