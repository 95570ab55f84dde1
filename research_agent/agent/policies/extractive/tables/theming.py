"""What a column's texts keep saying: every row counted, with examples."""

from __future__ import annotations

import textwrap

from research_agent.agent.policies.extractive.procedure import Ask, Results, ask
from research_agent.agent.policies.extractive.tables.conditions import readable
from research_agent.agent.policies.extractive.tables.request import Request
from research_agent.agent.policies.extractive.tables.sentences import Wording, number, result_rows
from research_agent.answers.draft import Draft, Row, Table
from research_agent.tables.wording import table_labels
from research_agent.types import Claim, Evidence, Quote

_EXAMPLE_CHARS = 140


class Theming:
    def __init__(self, request: Request, language: str) -> None:
        assert request.themes_of
        self._request, self._column, self._labels = request, request.themes_of.name, table_labels(language)
        self._words, self._wording = self._labels["themes"], Wording(request, self._labels, language)
        self._call = ask("find_themes", table=request.table.name, column=self._column, where=request.where or None)
        self._heading = self._words["heading"].format(readable(self._column))
        self.plan = [self._labels["plan"]["themes"].format(request.table.name)]

    def calls(self, found: Results) -> list[Ask]:
        counts = found.of(self._call)[:1] if self._request.chart else []
        columns = self._words["columns"][1:2]
        return [self._call, *(ask("chart", title=self._heading, evidence=c.id, columns=columns) for c in counts)]

    def draft(self, found: Results) -> Draft:
        evidence = found.of(self._call)
        if not evidence:
            return Draft([], gaps=[self._labels["failed"].format(self._request.table.name)])
        whole = Quote(evidence[0].id, evidence[0].text)
        counted = [
            (whole, {"label": label, "count": number(count), "total": number(total), "share": share})
            for _, (label, count, total, share) in result_rows(evidence[0])
        ]
        examples = [self._examples(item) for item in evidence if item.kind == "document"]
        rows = [
            Row(theme["label"], [Claim(self._words["count"].format(**theme), [quote]), example])
            for (quote, theme), example in zip(counted, [*examples, *[None] * len(counted)], strict=False)
        ]
        return Draft(self._answer(counted), tables=[Table(self._heading, self._words["table"], rows)])

    def _answer(self, counted: list[tuple[Quote, dict[str, str]]]) -> list[Claim]:
        conditions = self._wording.conditions
        about = {"table": self._wording.table, "column": readable(self._column)}
        about["among"] = self._words["among"].format(conditions) if conditions else ""
        themes = [(quote, theme) for quote, theme in counted if theme["label"] != self._words["other"]]
        quote, first = (themes or counted)[0]
        claims = [Claim(self._words["first" if themes else "none"].format(**about, **first), [quote])]
        if following := themes[1:3]:
            listed = self._labels["and"].join(self._words["each"].format(**theme) for _, theme in following)
            claims.append(Claim(self._words["next"].format(listed), [quote]))
        return claims

    def _examples(self, rows: Evidence) -> Claim:
        at = self._request.table.column_names.index(self._column)
        texts = [row.cells[at] for row in rows.table_rows]
        starts = [textwrap.wrap(text, _EXAMPLE_CHARS, break_on_hyphens=False)[0] for text in texts]
        shown = [f"“{start}{'' if start == text else ' …'}”" for start, text in zip(starts, texts, strict=True)]
        return Claim(" ".join(shown), [Quote(rows.id, start.replace("|", "\\|")) for start in starts])
