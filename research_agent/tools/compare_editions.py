from research_agent.answers.draft import Draft
from research_agent.compare.editions import Clause, clauses, edits
from research_agent.tools.base import Context, Gathered, Result, helper_of
from research_agent.types import Claim, Evidence, Quote
from research_agent.verify.quotes import cite


@helper_of("read_file")
def compare_editions(context: Context, old: str, new: str) -> Result:
    """Quote the sentences and rows that differ between two editions of a document."""
    library, gathered, words = context.library, Gathered(), context.words
    sources = [context.files([each])[0].source for each in (old, new)]
    passages = [gathered.add(library.store.passages_of(source)) for source in sources]
    changes = edits(*(list(clauses(library.document(source))) for source in sources))
    claims = []
    for edit in changes[: context.settings.max_claims]:
        sides = [(clause, held) for clause, held in zip((edit.before, edit.after), passages, strict=True) if clause]
        form = words["changed" if len(sides) == 2 else "removed" if edit.before else "added"]
        if len(quotes := [quote for side in sides if (quote := _quote(*side))]) == len(sides):
            claims.append(Claim(form.format(*(quote.quote for quote in quotes)), quotes))
    gaps = [words["changes_shown"].format(len(claims), len(changes))] if len(claims) < len(changes) else []
    return gathered.result(Draft(claims, gaps=gaps if changes else [words["no_changes"].format(old, new)]))


def _quote(clause: Clause, passages: list[Evidence]) -> Quote | None:
    return next((Quote(each.id, clause.text) for each in passages if cite(each, clause.text)), None)
