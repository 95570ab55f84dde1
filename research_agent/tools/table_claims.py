"""The query for each kind of request, and the claims that its result makes."""

import textwrap
from decimal import Decimal

from research_agent.answers.draft import Draft, Row, Table
from research_agent.tables.columns import Column
from research_agent.tables.questions import roles
from research_agent.tables.questions.request import Measure, Request
from research_agent.tables.questions.sentences import Wording, number
from research_agent.tables.sql import identifier
from research_agent.tools.chart import MAX_BARS
from research_agent.types import Claim, Evidence, Quote

_ROWS, _COLUMNS, _NAMED, _RANKED, _EXAMPLE_CHARS = 50, 6, 5, 10, 140


def query_for(request: Request, wording: Wording) -> str:
    """A query that gives many rows ends each with how many there are, so that a cut can be said."""
    source, conditions = identifier(request.table.name), [condition.sql for condition in request.conditions]
    measures, group, order = request.measures, request.group, ""
    direction = "" if request.rank == "least" else " DESC"
    if request.kind == "description":
        ranged = [(end, c) for c in _ranged(request) for end in ("min", "max")]
        parts = ["count(*) AS all_rows", *(_named(Measure(*each), wording) for each in ranged)]
    elif request.kind == "share":
        part, whole = measures[0].sql(f" FILTER (WHERE {conditions.pop()})"), measures[0].sql()
        parts = [f"{part} AS matching", f"{whole} AS of_all", f"round(100 * {part} / {whole}, 1) AS percent"]
    elif request.kind == "figures":
        chosen, conditions = f" FILTER (WHERE {request.where})" if conditions else "", []
        parts = [_named(measure, wording, chosen) for measure in measures]
        parts += [f"{Measure('count', measure.column).sql(chosen)} AS n" for measure in measures if measure.column]
        parts += ["count(*) AS all_rows"]
    elif request.kind == "rows":
        parts = [*(identifier(column.name) for column in _shown(request)), "count(*) OVER () AS of_all"]
        conditions += [f"{identifier(m.column.name)} IS NOT NULL" for m in measures if m.column]
        order = "".join(f" ORDER BY {identifier(m.column.name)}{direction}" for m in measures if m.column)
        order += f" LIMIT {_NAMED + request.limit if measures else _ROWS}"
    else:
        assert group
        figures = [_named(measure, wording) for measure in measures or [Measure("count")]]
        parts = [f"{group.sql} AS {identifier(wording.group)}", *figures, "count(*) OVER () AS of_all"]
        conditions += [f"{identifier(group.column.name)} IS NOT NULL"] if request.rank or not measures else []
        in_time = roles.is_dated(group.column) and not request.rank
        limit = min(request.limit or MAX_BARS, MAX_BARS) if request.chart and not in_time else 200
        order = f" GROUP BY 1 ORDER BY {'1' if in_time else f'2{direction}, 1'} LIMIT {limit}"
    return f"SELECT {', '.join(parts)} FROM {source}{' WHERE ' if conditions else ''}{' AND '.join(conditions)}{order}"


def _named(measure: Measure, wording: Wording, chosen: str = "") -> str:
    currency = f" ({measure.column.currency})" if measure.column and measure.column.currency else ""
    return f"{measure.sql(chosen)} AS {identifier(wording.measure(measure) + currency)}"


def _ranged(request: Request) -> list[Column]:
    return [column for column in request.table.columns if column.kind != "text" and any(column.values)][:_COLUMNS]


def _shown(request: Request) -> list[Column]:
    """The columns of a listed row: the one that names it, the one that ranks it, and the first of the others."""
    columns = request.table.columns
    varied = [column for column in columns if len(set(column.values)) > 1]
    names = [c for c in varied if c.kind == "text" and not roles.is_prose(c)]
    # Of two columns that name each row, such as a code and a name, the longer is the name.
    keys = sorted(filter(roles.is_key, names), key=lambda column: -sum(" " in (v or "") for v in column.values))
    most_varied = sorted(names, key=lambda column: (column.is_identifier, -len(set(column.values))))
    first = [request.group.column] if request.group else [*keys, *most_varied, *columns][:1]
    ordered = [*first, *(m.column for m in request.measures if m.column), *most_varied[:1], *varied]
    return list({column.name: column for column in ordered}.values())[:_COLUMNS]


def result_draft(request: Request, wording: Wording, evidence: list[Evidence]) -> Draft:
    lines = evidence[0].table_rows[:_ROWS]
    if request.kind in ("groups", "rows") and request.measures:
        at = _shown(request).index(request.measures[0].column) if request.kind == "rows" else 1  # type: ignore[arg-type]
        lines = [line for line in lines if line.cells[at]]
    rows, own = [line.cells for line in lines], [Quote(evidence[0].id, line.line) for line in lines]
    quotes = [Quote(evidence[0].id, "\n".join(evidence[0].text.split("\n")[: _ROWS + 1]))]
    if not rows:
        return Draft([], gaps=[wording.say("no_rows")])
    if request.kind in ("description", "share", "figures"):
        said = _figures(request, wording, rows[0])
        # A description's count is of all rows, and its ranges only of those with a value.
        claims = [Claim(text, quotes if at or request.kind != "description" else own) for at, text in enumerate(said)]
        return Draft(claims, gaps=[] if said else [wording.say("no_rows")])
    count, rows = int(rows[0][-1]), [[cells[0] or wording.labels["blank"], *cells[1:-1]] for cells in rows]
    measures = request.measures or [Measure("count")]
    if request.kind == "rows":
        measures = [Measure("max", column) for column in _shown(request)[1:]]
    rows = [
        [cells[0], *(cell and wording.value(m, cell) for m, cell in zip(measures, cells[1:], strict=True))]
        for cells in rows
    ]
    names = [roles.readable(m.column) if request.kind == "rows" and m.column else wording.measure(m) for m in measures]
    if request.rank:
        text, named = _ranking(request, wording, rows, names)
        count = _RANKED if request.kind == "groups" and request.limit <= 1 else named
        rows, quotes = rows[:count], own[:named]
        count = len(rows)
    elif request.kind == "groups":
        listed = [f"{cells[0]} ({cells[1]})" for cells in rows[:12]] + [wording.labels["others"]] * (count > 12)
        text = wording.say("breakdown", measure=names[0], names=", ".join(listed))
    else:
        listed = [cells[0] for cells in rows] + [wording.labels["others"]] * (count > len(rows))
        text = wording.say(
            "values" if request.kind == "values" else "listed", count=f"{count:,}", names="; ".join(listed)
        )
    # A group's figure cites its own line, which leads to its rows. A plain list is one reference.
    cited = [[quote] if request.kind != "rows" or request.rank else quotes for quote in own]
    cells = [
        Row(row[0], [Claim(cell, quoted) if cell else None for cell in row[1:]])
        for row, quoted in zip(rows, cited, strict=False)
    ]
    heading = wording.heading if request.kind == "groups" else wording.table
    tables = [Table(heading, [name[0].upper() + name[1:] for name in names], cells)] if names and len(rows) > 1 else []
    gaps = [wording.say("cut", shown=str(len(rows)), count=f"{count:,}")] if count > len(rows) else []
    return Draft([Claim(text, quotes)], tables=tables, gaps=gaps)


def _ranking(request: Request, wording: Wording, rows: list[list[str]], names: list[str]) -> tuple[str, int]:
    """The sentence, and how many rows it names. Rows that tie with the last one asked for are named too."""
    measure, asked = request.measures[0], min(request.limit or 1, len(rows))
    at = _shown(request).index(measure.column) if request.kind == "rows" and measure.column else 1
    tied = asked + sum(cells[at] == rows[asked - 1][at] for cells in rows[asked:])
    best, others = rows[: min(tied, asked + _NAMED - 1)], [wording.labels["others"]] * (tied >= asked + _NAMED)
    said = {"measure": wording.measure(measure), "rank": wording.labels["ranks"][request.rank]}
    if request.kind == "rows":
        details = [[f"{n} {c}" for n, c in zip(names, row[1:], strict=True) if c and c is not row[at]] for row in best]
        listed = [
            f"{row[at]} ({', '.join([row[0], *(more if asked == 1 else [])])})"
            for row, more in zip(best, details, strict=True)
        ]
        return wording.say("extreme", names="; ".join(listed + others), **said), len(best)
    if measure.column and measure.operation in ("max", "min"):
        said["measure"] = roles.readable(measure.column)
    if asked > 1:
        listed = [f"{cells[0]} ({cells[1]})" for cells in best]
        return wording.say("ranking", names=", ".join(listed + others), **said), len(best)
    leaders = ", ".join([cells[0] for cells in best] + others)
    return wording.say("leaders" if tied > 1 else "leader", names=leaders, value=rows[0][1], **said), len(best)


def _figures(request: Request, wording: Wording, cells: list[str]) -> list[str]:
    say = wording.say
    if request.kind == "description":
        ends = zip(_ranged(request), cells[1::2], cells[2::2], strict=True)
        ranges = []
        for column, first, last in ends:
            low, high = (wording.value(Measure("max", column), cell) for cell in (first, last))
            ranges.append(say("range", column=roles.readable(column), low=low, high=high))
        return [say("description", count=number(cells[0])), *ranges]
    if request.kind == "share":
        *whole, part = (condition.worded for condition in request.conditions)
        measure, (count, total, share) = request.measures[0], cells
        if not total or not Decimal(total):
            return []
        count, total = (
            wording.value(measure, cell or "0") if measure.column else number(cell) for cell in (count, total)
        )
        said = {"part": part, "conditions": wording.labels["and"].join(whole), "measure": wording.measure(measure)}
        return [
            say("share_of_sum" if measure.column else "share", count=count, total=total, share=f"{share or 0}%", **said)
        ]
    found, counts = [], iter(cells[len(request.measures) :])
    for measure, cell in zip(request.measures, cells, strict=False):
        count = number(next(counts) if measure.column else cells[-1])
        if measure.column and count == "0":
            found.append(say("no_figure", column=roles.readable(measure.column)))
        elif measure.column or (measure.per and cell not in ("", "nan")):
            worded = {"measure": wording.measure(measure), "value": wording.value(measure, cell), "count": count}
            found.append(say("figure_one" if count == "1" else "figure" if measure.column else "figure_bare", **worded))
        elif not measure.per:
            form = "count_all" if not request.conditions else "count_one" if cell == "1" else "count"
            found.append(say(form, count=number(cell), total=count))
    return found


def themes_draft(request: Request, wording: Wording, evidence: list[Evidence]) -> Draft:
    assert request.group
    words, quotes = wording.labels["themes"], [Quote(evidence[0].id, row.line) for row in evidence[0].table_rows]
    counted = [
        {"label": label, "count": number(count), "total": number(total), "share": share}
        for label, count, total, share in (row.cells for row in evidence[0].table_rows)
    ]
    at = request.table.column_names.index(request.group.column.name)
    examples = [_examples(item, at) for item in evidence if item.kind == "document"]
    rows = [
        Row(theme["label"], [Claim(words["count"].format(**theme), [quote]), example])
        for theme, quote, example in zip(counted, quotes, [*examples, None], strict=False)
    ]
    among = words["among"].format(wording.conditions) if wording.conditions else ""
    themes = counted[:-1] if counted[-1]["label"] == words["other"] else counted
    first = words["first" if themes else "none"].format(
        table=wording.table, column=wording.group, among=among, **counted[0]
    )
    said = [Claim(first, quotes[:1])]
    if following := themes[1:3]:
        listed = wording.labels["and"].join(words["each"].format(**theme) for theme in following)
        said.append(Claim(words["next"].format(listed), quotes[1 : 1 + len(following)]))
    return Draft(said, tables=[Table(wording.heading, words["table"], rows)])


def _examples(rows: Evidence, at: int) -> Claim:
    texts = [row.cells[at] for row in rows.table_rows]
    starts = [textwrap.wrap(text, _EXAMPLE_CHARS, break_on_hyphens=False)[0] for text in texts]
    shown = [f"“{start}{'' if start == text else ' …'}”" for start, text in zip(starts, texts, strict=True)]
    return Claim(" ".join(shown), [Quote(rows.id, start.replace("|", "\\|")) for start in starts])
