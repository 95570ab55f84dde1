"""A question about a whole table that was not understood in full gets the table's description, and no guess."""

from __future__ import annotations

from research_agent.agent.policies.extractive.procedure import Ask, Results, ask
from research_agent.agent.policies.extractive.tables.request import Request
from research_agent.agent.policies.extractive.tables.sentences import Wording, first_rows, number, result_rows
from research_agent.answers.draft import Draft
from research_agent.tables.sql import identifier
from research_agent.tables.wording import table_labels
from research_agent.types import Claim


class Describing:
    def __init__(self, request: Request, language: str) -> None:
        self._request, self._labels = request, table_labels(language)
        self._wording = Wording(request, self._labels, language)
        # Every column is read, so that those which could not be typed are named.
        sql = f"SELECT count(*) AS all_rows FROM (SELECT * FROM {identifier(request.table.name)})"
        self._query = ask("query_table", sql=sql)
        self.plan = [self._labels["plan"]["query"].format(request.table.name)]

    def calls(self, found: Results) -> list[Ask]:
        return [self._query]

    def draft(self, found: Results) -> Draft:
        columns = ", ".join(self._request.table.column_names[:40])
        claims = [
            Claim(self._wording.say("description", count=number(cells[0]), columns=columns), [first_rows(result)])
            for result in found.of(self._query)[:1]
            for _, cells in result_rows(result)
        ]
        words = ", ".join(f"“{word}”" for word in dict.fromkeys(self._request.left_over))
        unmatched = f" {self._labels['not_understood'].format(words)}" if words else ""
        return Draft(claims, gaps=[self._labels["needs_llm"] + unmatched])
