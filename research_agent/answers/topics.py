"""What documents say where there is no question: on a topic of a few words, or as a whole."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest

from research_agent.answers.statements import SETTING, Statement, statements_of
from research_agent.answers.windows import setting_of
from research_agent.errors import MissingModelError
from research_agent.language.names import mentions
from research_agent.language.synonyms import share_said
from research_agent.library.library import Library
from research_agent.library.profiles import Profiles
from research_agent.types import Evidence

_JUDGED, _RANKED_CHARS = 48, 600
_MOST_WORDS, _SURE = 0.6, 3.0
_SAME_DOCUMENT = 0.4  # what each further statement of one document loses


def on_topic(topic: str, passages: Sequence[Evidence], library: Library) -> list[Statement]:
    """Best first. A figure, a heading that names the topic and a clause's opening make a statement worth more."""
    statements = [each for passage in passages for each in statements_of(passage)]
    # A file called "pricing" does not make all that it says a price.
    said = {
        each: share_said(topic, f"{each.evidence.heading} {each.evidence.title} {each.text}") for each in statements
    }
    statements = sorted(statements, key=lambda each: -said[each])[:_JUDGED]
    try:
        opinions = library.searcher.relevance(topic, [_as_ranked(each, library.profiles) for each in statements])
    except MissingModelError:
        return []
    merit = {
        each: opinion / 2
        + 3 * share_said(topic, f"{each.evidence.heading} {each.text}")
        + 3 * share_said(topic, each.label or " ".join(each.evidence.headings[-1:]) or each.evidence.columns)
        + 2 * bool(each.figures)
        + 2 * (each.span[0] < 10)
        for each, opinion in zip(statements, opinions, strict=True)
        if said[each] > _MOST_WORDS or opinion > _SURE
    }
    taken: Counter[str] = Counter()
    for each in sorted(merit, key=lambda each: -merit[each]):
        merit[each] -= _SAME_DOCUMENT * taken[each.evidence.source]
        taken[each.evidence.source] += 1
    return sorted(merit, key=lambda each: -merit[each])


def _as_ranked(statement: Statement, profiles: Profiles) -> str:
    return f"{setting_of(statement, profiles)}: {statement.text[:_RANKED_CHARS]}"


def main_statements(passages: Sequence[Evidence], count: int) -> list[Statement]:
    """One from each passage before a second from any, those with figures first, spread over the whole."""
    chosen: list[Statement] = []
    every = [statements_of(each) for each in passages]
    prose = [[s for s in some if s.evidence.is_table or not SETTING.match(s.core)] for some in every]
    for layer in zip_longest(*(sorted(some, key=lambda s: not s.figures) for some in (prose if any(prose) else every))):
        level = [each for each in layer if each and not each.lead_in]
        room = min(count - len(chosen), len(level))
        chosen += [level[at * len(level) // room] for at in range(room)]
    return chosen


def speaks_of(statement: Statement, subject: str, others: Sequence[str]) -> bool:
    """Whether the nearest text that names any of them names the subject."""
    evidence = statement.evidence
    paragraph = next((line for line in evidence.body.split("\n") if statement.core in line), "")
    for text in (statement.text, paragraph, *evidence.headings[-1:], evidence.context):
        names_another = any(mentions(text, other) for other in others if other != subject)
        if mentions(text, subject):
            return text == statement.text or not names_another
        if names_another:
            break
    return False
