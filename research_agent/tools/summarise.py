from research_agent.answers import scope, topics
from research_agent.answers.draft import Draft, Section
from research_agent.answers.statements import MAX_CHARS, Statement, statements_of
from research_agent.compare.selection import Selection
from research_agent.language.synonyms import share_said
from research_agent.tools.base import Context, Gathered, Result, helper_of
from research_agent.types import Claim, Quote

_PASSAGES, _PASSAGES_FOR_A_CELL = 12, 6
_MOST_FILES = 12


@helper_of("search_documents")
def summarise(context: Context, most: int, topic: str = "", sources: list[str] | None = None) -> Result:
    """Quote at most so many statements on a topic or, with none, the main ones of each document."""
    library, gathered, gaps = context.library, Gathered(), []
    if topic:
        found = scope.in_scope(topic, library.searcher.search(topic, _PASSAGES, context.within(sources)), library)
        passages = gathered.add(each for each in found if not scope.is_a_sample(each, library))
        candidates = topics.on_topic(topic, passages, library)
    else:
        files = [file.source for file in context.files(sources)]
        if len(files) > _MOST_FILES:
            gaps.append(context.words["first_files"].format(_MOST_FILES, len(files)))
        documents = [library.store.passages_of(source) for source in files[:_MOST_FILES]]
        prose = [[each for each in one if not each.rows or not scope.is_a_sample(one[0], library)] for one in documents]
        read = [gathered.add(each) for each in prose if each]
        candidates = [each for one in read for each in topics.main_statements(one, max(1, most // len(read)))]
        passages = list(dict.fromkeys(each.evidence for each in candidates))
    selection = Selection(library, context.settings, passages)
    chosen: list[Statement] = []
    for statement in selection.in_force(candidates):
        chosen += selection.take(statement)[: most - len(chosen)] if len(chosen) < most else []
    total = len(candidates) if topic else sum(len(statements_of(each)) for one in read for each in one)
    if len(chosen) == most < total or (not topic and len(candidates) < total):
        gaps.append(
            context.words["shown"].format(shown=len(chosen), total=total, name=topic or ", ".join(sources or files[:3]))
        )
    sections: dict[str, list[Claim]] = {library.profiles.label(each.evidence.source): [] for each in chosen}
    for each in sorted(chosen, key=lambda each: (int(each.evidence.id[1:]), each.span)):
        sections[library.profiles.label(each.evidence.source)].append(each.claim())
    return gathered.result(
        Draft([], [Section(*each) for each in sections.items()], gaps=gaps), also=passages if chosen else ()
    )


@helper_of("search_documents")
def find_term(context: Context, subject: str, term: str, others: list[str], sources: list[str] | None = None) -> Result:
    """Quote what one of several subjects has for a term such as its price. With no `sources` of its own, it must be
    named in the text."""
    library, gathered = context.library, Gathered()
    query = term if sources else f"{subject} {term}"
    passages = gathered.add(library.searcher.search(query, _PASSAGES_FOR_A_CELL, context.within(sources)))
    selection = Selection(library, context.settings, passages)
    own = [
        each for each in topics.on_topic(term, passages, library) if sources or topics.speaks_of(each, subject, others)
    ]
    # A column of that name lists all that the subject has for the term, where a sentence gives one part.
    own = [each for each in selection.in_force(own) if share_said(term, each.evidence.columns) == 1] or own
    claims = [
        _with_its_table(best) if sources and best.label and not _names_the_row(term, best) else best.claim()
        for first in selection.in_force(own)[:1]
        for best in selection.take(first)[:1]
    ]
    return gathered.result(Draft(claims), also=passages)


def _names_the_row(term: str, row: Statement) -> bool:
    """In a list with a price column every row is a price, and not only the one that is called a fee."""
    return share_said(term, row.label) > share_said(term, row.evidence.columns)


def _with_its_table(best: Statement) -> Claim:
    """One row of a price list could set one party's cheapest plan against another's dearest."""
    rows, caption = list(statements_of(best.evidence)), best.text.removeprefix(best.core)
    while len(rows) > 1 and sum(len(row.core) + 3 for row in rows) + len(caption) > MAX_CHARS:
        rows.remove(next(row for row in reversed(rows) if row != best))
    return Claim(" • ".join(row.core for row in rows) + caption, [Quote(best.evidence.id, row.quote) for row in rows])
