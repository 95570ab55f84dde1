""" "Summarise what we have on X" and "write a brief covering A, B and C": a section of concrete statements for each."""

from __future__ import annotations

import re
from collections import defaultdict

from research_agent.agent.policies.extractive.parts import items
from research_agent.agent.policies.extractive.procedure import Ask, Results, ask
from research_agent.agent.policies.extractive.ranking import Ranker
from research_agent.agent.policies.extractive.selection import Selection
from research_agent.answers.draft import Draft, Section
from research_agent.answers.statements import Statement, statements_of
from research_agent.language.names import mentions, proper_names
from research_agent.language.text import language_of
from research_agent.templating import labels

_FORMS = [
    r"(?:please )?(?:(?:write|give|prepare|make|draft)(?: me| us)? )?(?:an? )?(?:\w+ )?"
    r"(?:brief(?:ing)?|summary|overview|report|memo)"
    r"(?: me)? (?:(?:on|of|about) (?P<subject>.+?),? (?:covering|that covers)"
    r"|covering|that covers|on|of|about):? (?P<parts>.+)",
    r"(?:please )?(?:summari[sz]e|what do we (?:know|have) (?:about|on)|tell me about)"
    r"(?: (?:what|all|everything)(?: that)? (?:we|the documents) (?:have|know|say) (?:on|about))?:? ?(?P<parts>.*)",
    r"(?P<parts>.*?)(?:에 (?:대해서?|관해서?|대한|관한)| 관련)?(?: ?(?:내용|자료))?[을를]?"
    r"(?: (?:다루는|포함한))? ?(?:요약|정리|브리핑|보고서)"
    r"[을를]? ?(?:작성)?(?:해 ?줘|해 ?주세요|하라|하시오|해|써 ?줘)?",
]
_EVERYTHING = re.compile(
    r"(?:(?:all|the|these|this|our|my|이|모든|전체) ?)*"
    r"(?:documents?|files|folder|corpus|everything|문서들?|폴더|자료)?",
    re.IGNORECASE,
)
_MAX_PARTS = 10
_MAX_FILES = 12
_FOR_A_PART = 8
_ROWS_OF_A_TABLE = 4


class Briefing:
    def __init__(self, subject: str, parts: list[str], ranker: Ranker) -> None:
        self._subject, self._ranker = subject, ranker
        self._parts, self._beyond = parts[:_MAX_PARTS], parts[_MAX_PARTS:]
        self._words = labels(language_of(ranker.context.question))["steps"]
        self.plan = [*(self._words["search"].format(part or "*") for part in self._parts), self._words["rank"]]

    def calls(self, found: Results) -> list[Ask]:
        return [call for part in self._parts for call in self._calls(part)]

    def draft(self, found: Results) -> Draft:
        selection = Selection(self._ranker, found.evidence)
        room = self._ranker.context.settings.max_claims
        share = room if len(self._parts) == 1 else min(_FOR_A_PART, max(1, room // len(self._parts)))
        chosen: dict[str, list[Statement]] = {part: [] for part in self._parts}
        waiting = {part: self._candidates(part, found, selection) for part in self._parts}
        gaps = [part for part in self._parts if not waiting[part]] + [
            self._words["too_many"].format(p) for p in self._beyond
        ]
        # In turns, so that the first part cannot take what a later one needs.
        while any(waiting.values()):
            for part, statements in waiting.items():
                left = min(share - len(chosen[part]), room - sum(map(len, chosen.values())))
                if statements and left > 0:
                    chosen[part] += selection.take(statements.pop(0))[:left]
                else:
                    statements.clear()
        if len(self._parts) == 1:
            if not self._parts[0] and len(self._ranker.files) > _MAX_FILES:
                gaps.append(self._words["first_files"].format(_MAX_FILES, len(self._ranker.files)))
            chosen = self._by_document(chosen[self._parts[0]], found)
        sections = [Section(h[:1].upper() + h[1:], [s.claim() for s in statements]) for h, statements in chosen.items()]
        return Draft([], sections, gaps=gaps)

    def _calls(self, part: str) -> list[Ask]:
        files = self._ranker.files
        named = (
            []
            if self._subject or len(self._parts) > 1
            else [f for f in files if not part or mentions(f"{f.source}\n{f.title}", part)]
        )
        reads = [ask("read_file", path=file.source) for file in named[:_MAX_FILES]]
        query = f"{self._subject} {part}".strip()
        return reads + (
            [ask("search_documents", query=query, top_k=12 if len(self._parts) == 1 else 8)] if part else []
        )

    def _candidates(self, part: str, found: Results, selection: Selection) -> list[Statement]:
        passages = list(dict.fromkeys(passage for call in self._calls(part) for passage in found.documents(call)))
        merit: dict[Statement, float] = {}
        if part:
            topic = self._ranker.topic(f"{self._subject} {part}".strip())
            for each in self._ranker.rank(topic, passages, 80 if len(self._parts) == 1 else 24):
                if topic.fit(each.statement) > -10 and (each.coverage > 0.6 or each.confidence > 3):
                    merit[each.statement] = each.relevance / 2 + 3 * each.coverage
        else:
            merit = {statement: 0 for passage in passages for statement in statements_of(passage)}
        for statement in merit:
            merit[statement] += 2 * bool(statement.figures) + 0.5 * bool(proper_names(statement.core))
        ordered = sorted(merit, key=lambda statement: -merit[statement])
        ordered = list(filter(selection.in_force, ordered)) or ordered
        # Single records from a log say little about a topic.
        ordered = [s for s in ordered if s.label or not s.evidence.is_table] or ordered
        # Each further statement from one document counts for less, and a long table is no summary.
        taken: dict[tuple[str, bool], int] = defaultdict(int)
        for statement in ordered:
            key = statement.evidence.source, statement.evidence.is_table
            merit[statement] -= 0.4 * taken[key] + 100 * (key[1] and taken[key] >= _ROWS_OF_A_TABLE)
            taken[key] += 1
        return sorted((s for s in ordered if merit[s] > -50), key=lambda statement: -merit[statement])

    def _by_document(self, statements: list[Statement], found: Results) -> dict[str, list[Statement]]:
        sections: dict[str, list[Statement]] = {self._ranker.profiles.label(s.evidence.source): [] for s in statements}
        for statement in sorted(
            statements, key=lambda s: (found.evidence.index(s.evidence), s.evidence.text.find(s.quote))
        ):
            sections[self._ranker.profiles.label(statement.evidence.source)].append(statement)
        return sections


def recognise(question: str, ranker: Ranker) -> Briefing | None:
    for form in _FORMS:
        if match := re.fullmatch(form, question.strip(" .?!"), re.IGNORECASE):
            parts = [""] if _EVERYTHING.fullmatch(match["parts"]) else items(match["parts"])
            parts = [re.sub(r"(?i)^(?:the|our) ", "", part) for part in parts]
            return Briefing(match.groupdict().get("subject") or "", parts or [""], ranker)
    return None
