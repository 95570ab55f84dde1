from research_agent.answers import topics
from research_agent.answers.draft import Draft
from research_agent.answers.statements import MAX_CHARS, Statement, statements_of
from research_agent.compare.selection import Selection
from research_agent.language.synonyms import share_said
from research_agent.tools.base import Context, Gathered, Result, helper_of
from research_agent.types import Claim, Quote

_PASSAGES_FOR_A_CELL = 6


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
