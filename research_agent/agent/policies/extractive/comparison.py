""" "Compare A, B and C on price, term and exit": one reading for each cell, within its subject's own documents."""

from __future__ import annotations

import re

from research_agent.agent.policies.extractive.briefing import Briefing
from research_agent.agent.policies.extractive.named_files import files_called
from research_agent.agent.policies.extractive.parts import items
from research_agent.agent.policies.extractive.procedure import Ask, Results, ask
from research_agent.answers.draft import Draft, Row, Table
from research_agent.tools import Context

# However the request opens, what follows is the same.
_OPENING = re.compile(
    r"^(?:\S+ ){0,7}?(?:compar(?:e|ing)|comparison(?: table)? (?:of|between|for))(?! (?:to|with|on|by|in) ):? |"
    r"^(?:what(?: is| are|['’]s) the )?differences? between (?=.+ (?:on|in terms of) )",
    re.IGNORECASE,
)
_LISTED_ASIDE = re.compile(
    r"(?:(?:the|our|all|these) )+(?:\w+ ){1,3}\(([^()]+)\)|(?:(?:the|our|all|these) )+\w+ \w+s[:,] "
)
_FORMS = [
    r"(?:compare|how do) (?P<subjects>.+?)(?: compare| differ)?"
    r"(?::| on| by| for| across| regarding| in terms of| with respect to| with regard to) (?P<criteria>.+)",
    r"compare (?:the )?(?P<criteria>.+?) (?:of|for|across|between|at) (?P<subjects>.+)",
    r"(?P<subjects>.+ (?:vs\.?|versus) .+?)(?::| on| by| for) (?P<criteria>.+)",
    r"(?P<subjects>.+?)(?:의|[을를]|별) (?P<criteria>.+?)(?:[을를]| ?기준으로| ?측면에서| ?면에서|[으]?로)?"
    r"(?: 좀)? ?비교(?:표)?(?: ?[해하좀부만].{0,8})?",
    r"(?:compare|how do(?=.+ (?:compare|differ)$)) (?P<subjects>.+?)(?: compare| differ)?",
    r"(?P<subjects>.+?)[을를]?(?: 좀)? ?비교(?: ?[해하].{0,8})?",
]
_MAX_CELLS = 48
_LONGEST_NAME = 5  # words


class Comparison:
    def __init__(self, subjects: list[str], criteria: list[str], context: Context) -> None:
        room = max(1, _MAX_CELLS // len(criteria))
        self._criteria, self._words, self._beyond = criteria, context.words, subjects[room:]
        self._rows = {name: [_cell(name, term, subjects, context) for term in criteria] for name in subjects[:room]}
        self.plan = [
            *(self._words["search"].format(f"{name}: {', '.join(criteria)}") for name in self._rows),
            self._words["rank"],
        ]

    def calls(self, found: Results) -> list[Ask]:
        return [call for cells in self._rows.values() for call in cells]

    def draft(self, found: Results) -> Draft:
        rows = [
            Row(name, [next(iter(found.draft(call).answer), None) for call in cells])
            for name, cells in self._rows.items()
        ]
        gaps = [
            f"{row.subject}: {c}" for row in rows for c, cell in zip(self._criteria, row.cells, strict=True) if not cell
        ]
        gaps += map(self._words["too_many"].format, self._beyond)
        return Draft([], tables=[Table(self._words["comparison"], self._criteria, rows)], gaps=gaps)


def _cell(subject: str, term: str, subjects: list[str], context: Context) -> Ask:
    sources = files_called(subject, context) or None
    if context.settings.reader_in_use == "llm":
        return ask("find_answer", question=f"{subject}: {term}?", sources=sources)
    # The judge is trained on whole questions, and a term is a word or two.
    return ask("find_term", subject=subject, term=term, others=subjects, sources=sources)


def recognise(question: str, context: Context) -> Comparison | Briefing | None:
    request = _OPENING.sub("compare ", re.sub(r"(?i),? (?:please|for me)$", "", question.strip(" .?!")))
    request = _LISTED_ASIDE.sub(lambda aside: aside[1] or "", request)
    if request.lower().startswith("how do ") and not re.search(r" (?:compare|differ)\b", request):
        return None
    for form in _FORMS:
        if match := re.fullmatch(form, request, re.IGNORECASE):
            listed = re.sub(r" (?:with|to|against) ", " and ", match["subjects"])
            subjects = [re.sub(r"(?i)^the ", "", name) for name in items(listed)]
            if len(subjects) < 2:
                subjects = list(context.library.profiles.parties)
            if len(subjects) > 1 and all(len(name.split()) <= _LONGEST_NAME for name in subjects):
                criteria = [
                    re.sub(r"(?i)^(?:the|their) ", "", c) for c in items(match.groupdict().get("criteria") or "")
                ]
                # With nothing to compare them on, each subject's main facts are set out in turn.
                return (
                    Comparison(subjects, criteria, context)
                    if criteria
                    else Briefing("", subjects, context, of_documents=True)
                )
    return None
