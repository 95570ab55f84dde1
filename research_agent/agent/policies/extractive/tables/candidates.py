"""Which tables a question may be about, and whether prose answers it, from the index alone."""

from __future__ import annotations

from research_agent.agent.policies.extractive.ranking import Ranker
from research_agent.agent.policies.extractive.tables import phrases
from research_agent.agent.policies.extractive.tables.words import Words
from research_agent.answers.statements import statements_of
from research_agent.language.tokens import terms
from research_agent.library.store import StoredFile
from research_agent.tables.catalog import Catalog, is_sheet
from research_agent.types import Evidence, Passage

_HITS, _GLANCED, _OPENED = 40, 30, 12


def candidate_files(question: str, ranker: Ranker, catalog: Catalog, *, for_themes: bool) -> list[StoredFile]:
    """Sheets whose name or columns have a word of the question, or whose rows have half of its words."""
    words = Words(question)
    for pattern in (*phrases.OPERATIONS.values(), *phrases.PERIODS.values(), phrases.CHART, phrases.HOW_MUCH):
        words.take_all(pattern)
    names_rows = bool(words.take_all(phrases.ROWS))
    content = [held for word in words.left_over() if (held := {t for t in terms(word) if len(t) > 1})]
    sheets = {file.source: file for file in catalog.sheets}
    glanced = [source for source in sheets if for_themes and phrases.FEEDBACK.search(source)][:_GLANCED]
    glanced += list(sheets) if len(sheets) <= _GLANCED else []
    passages = _search(question, ranker, set(sheets), _HITS)
    passages += [head for source in dict.fromkeys(glanced) for head in catalog.heads(sheets[source])]
    by_source: dict[str, list[Passage]] = {}
    for passage in passages:
        by_source.setdefault(passage.source, []).append(passage)
    scores = {}
    for source, found in by_source.items():
        names = " ".join([source, *(f"{passage.sheet} {passage.columns}" for passage in found)]).replace("_", " ")
        in_names, in_rows = set(terms(names)), set(terms(" ".join(passage.text for passage in found)))
        named = sum(not held.isdisjoint(in_names) for held in content)
        present = sum(not held.isdisjoint(in_names | in_rows) for held in content)
        is_feedback = for_themes and phrases.FEEDBACK.search(names) is not None
        is_the_only = len(sheets) == 1 and (names_rows or len(ranker.files) == 1) and not content
        if named or is_feedback or is_the_only or 0 < len(content) <= 2 * present:
            scores[source] = named + present + 2 * is_feedback
    best = sorted(scores, key=lambda source: -scores[source])
    return list({sheets[source].digest: sheets[source] for source in reversed(best)}.values())[::-1][:_OPENED]


def _search(question: str, ranker: Ranker, sources: set[str], count: int) -> list[Passage]:
    """By keyword among these files. A few patterns stand for them, since each is matched against every file."""
    limit = ranker.context.sources
    suffixes = sorted({f"*.{source.rpartition('.')[2]}" for source in sources})
    patterns = sorted(sources) if len(sources) <= _GLANCED else limit or suffixes
    passages = ranker.library.searcher.by_keywords(question, 10 * count if limit else count, patterns)
    return [passage for passage in passages if passage.source in sources][:count]


def prose_coverage(question: str, ranker: Ranker) -> float:
    """The largest share of the question's words that one statement with a figure has, outside the sheets."""
    prose = {file.source for file in ranker.files if not is_sheet(file.source)}
    topic = ranker.topic(question)
    passages = _search(question, ranker, prose, 8) if prose else []
    statements = [statement for passage in passages for statement in statements_of(Evidence.of(passage))]
    return max((topic.coverage(topic.held_by(each)) for each in statements if each.figures), default=0)
