""" "Compare A, B and C on price, term and exit": one reading for each cell, within its subject's own documents."""

from __future__ import annotations

from collections import Counter

from research_agent.agent.policies.extractive.briefing import Briefing
from research_agent.agent.policies.extractive.each import names_the_parties
from research_agent.agent.policies.extractive.named_files import files_called
from research_agent.agent.policies.extractive.procedure import Ask, OneCall, Procedure, Results, ask
from research_agent.agent.request import Request
from research_agent.answers.draft import Draft, Row, Table
from research_agent.language import questions
from research_agent.language.sentences import list_mark
from research_agent.language.tokens import terms
from research_agent.tools import Context

_MAX_CELLS = 48
_MOST_SHARED_TOPICS = 8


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


def comparison(request: Request, context: Context) -> Procedure | None:
    """Returns the procedure that sets the subjects side by side, or None if fewer than two are named or meant."""
    subjects = request.named
    if len(subjects) < 2 and request.noun and names_the_parties(request.noun, context):
        subjects = list(context.library.profiles.parties)
    # "What do A and B charge?" names no criterion, but it is a question that can be asked of each.
    is_a_question = not request.topics and request.parts and not questions.COMPARES.search(request.text)
    if len(subjects) < 2 or is_a_question:
        return None
    if criteria := request.topics or _shared_topics(subjects, context):
        return Comparison(subjects, criteria, context)
    # With nothing to compare them on, each subject's main facts are set out in turn.
    return Briefing(subjects, [], context)


def choice(request: Request, context: Context) -> Procedure | None:
    """Says that code cannot pick the best of several parties. Any other "best" may be stated in a document."""
    profiles = context.library.profiles
    is_among_parties = names_the_parties(request.noun, context) if request.noun else False
    if not is_among_parties and len(profiles.parties_in(request.text)) < 2:
        return None
    return OneCall(Ask("", ""), [], context.words["cannot_choose"])


def _shared_topics(subjects: list[str], context: Context) -> list[str]:
    """Returns the headings that most of the subjects' documents have."""
    counts: Counter[tuple[str, ...]] = Counter()
    wording: dict[tuple[str, ...], str] = {}
    for subject in subjects[:_MAX_CELLS]:
        passages = [
            each for source in files_called(subject, context) for each in context.library.store.passages_of(source)
        ]
        headings = [each.headings[-1] for each in passages if each.headings and each.headings[-1] != each.title]
        own = {tuple(terms(name)): name for heading in headings if (name := heading.removeprefix(list_mark(heading)))}
        counts.update(own.keys())
        wording = own | wording
    shared = [wording[key] for key, count in counts.most_common() if key and count > 1 and 2 * count >= len(subjects)]
    return shared[:_MOST_SHARED_TOPICS]
