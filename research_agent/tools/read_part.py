from itertools import dropwhile, islice

from research_agent.answers.draft import Draft, Section
from research_agent.answers.sections import section
from research_agent.answers.statements import statements_of
from research_agent.tools.base import Context, Gathered, Result, helper_of
from research_agent.types import on_page

_SEARCHED, _MOST_FILES = 40, 12
_READ_ON = 6  # statements


@helper_of("read_file")
def read_part(context: Context, name: str = "", page: int | None = None, sources: list[str] | None = None) -> Result:
    """Quote a page, or a section by its number or heading, from each document that has it."""
    library, gathered = context.library, Gathered()
    files = [file.source for file in context.files(sources)]
    if len(files) > _MOST_FILES and name:
        hits = library.searcher.by_keywords(f"제{name}" if "조" in name else name, _SEARCHED, context.within(sources))
        files = list(dict.fromkeys(each.source for each in hits))
    found = []
    for source in files[:_MOST_FILES]:
        passages = gathered.add(library.store.passages_of(source))
        if page:
            statements = [s for each in on_page(passages, page) for s in statements_of(each) if not s.lead_in]
        else:
            statements = section(passages, name)
        if statements:
            found.append(Section(library.profiles.label(source), [each.claim() for each in statements]))
    gaps = [context.words["first_files"].format(_MOST_FILES, len(files))] if len(files) > _MOST_FILES else []
    return gathered.result(Draft(found[0].claims, gaps=gaps) if len(found) == 1 else Draft([], found, gaps=gaps))


@helper_of("read_file")
def read_on(context: Context, source: str, after: str, said: list[str]) -> Result:
    """Quote what a document says next, from the passage with this text on, leaving out what has been said."""
    gathered = Gathered()
    passages = dropwhile(lambda each: each.text != after, context.library.store.passages_of(source))
    statements = (each for passage in gathered.add(passages) for each in statements_of(passage) if not each.lead_in)
    new = (each for each in statements if not any(each.core in quote or each.quote == quote for quote in said))
    return gathered.result(Draft([each.claim() for each in islice(new, _READ_ON)]))
