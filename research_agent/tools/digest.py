"""Extracts for a summary, a brief or a timeline, within a number of words."""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from research_agent.answers import scope, topics
from research_agent.answers.draft import Draft, Section
from research_agent.answers.findings import Finding, findings_in, stands_alone, without_filler
from research_agent.answers.statements import Statement
from research_agent.compare.selection import Selection
from research_agent.language.figures.periods import find_periods
from research_agent.language.synonyms import share_said
from research_agent.language.text import overlap
from research_agent.tools.base import Context, Gathered, Result, helper_of
from research_agent.types import Claim, Evidence

_PASSAGES = 16
_MOST_DOCUMENTS = 240  # of more, so many are taken at even steps
_WITH_OWN_HEADINGS = 6  # documents
_SAME_DOCUMENT, _SAME_PASSAGE = 0.35, 0.3  # the worth that each further finding from one loses
_LABEL_WORDS = 4
_MOST_OF_A_TOPIC = 0.6  # of its words


@helper_of("search_documents")
def summarise(context: Context, words: int, most: int, topic: str = "", sources: list[str] | None = None) -> Result:
    """Quote the findings on a topic or, with none, the main ones of the documents."""
    library, gathered = context.library, Gathered()
    if topic:
        found = library.searcher.search(topic, _PASSAGES, context.within(sources))
        found = scope.of_the_parties_named(topic, found, library)
        passages = gathered.add(each for each in found if not scope.is_a_sample(each, library))
        relevant = list(filter(stands_alone, topics.on_topic(topic, passages, library)))
        chosen = _chosen(without_filler(relevant, context.settings), words, most, context)
        return _result(gathered, [Section(topic, [each.claim() for each in chosen])], [])
    files = [file.source for file in context.files(sources)]
    current = [source for source in files if library.profiles.of(source).in_force] or files
    findings = findings_in(_documents(current, gathered, context), context.settings)
    chosen = _in_order(_chosen(_varied(findings), words, most, context), context)
    quoted = len({each.evidence.source for each in chosen})
    gaps = [context.words["quoted_from"].format(quoted, len(files))] if 0 < quoted < len(files) else []
    return _result(gathered, _by_folder_or_document(chosen, context), gaps)


@helper_of("search_documents")
def timeline(context: Context, words: int, most: int, topic: str = "", sources: list[str] | None = None) -> Result:
    """Quote what dated documents decided, or say of a topic, oldest first."""
    profiles, gathered = context.library.profiles, Gathered()
    files = context.files(sources)
    dates = {file.source: day for file in files if (day := profiles.of(file.source).dated)}
    periods = [period for _, period in find_periods(context.question)][:1]
    dated = [source for source in dates if all(period.holds(dates[source]) for period in periods)]
    documents = _documents(dated, gathered, context)
    # What every document is about, such as its committee, is no topic to select by.
    if topic and not all(_is_on(topic, *(each.text for each in own)) for own in documents):
        on_topic = [[each for each in own if _is_on(topic, each.context, each.text)] for own in documents]
        found = findings_in(on_topic, context.settings)
        findings = [each for each in found if _is_on(topic, each.statement.setting, each.statement.text)]
    else:
        findings = [each for each in findings_in(documents, context.settings) if each.is_a_decision]
    chosen = _in_order(_varied_within(findings, words, most), context)
    sections: dict[str, list[Claim]] = {}
    for each in chosen:
        day, label = dates[each.evidence.source], profiles.label(each.evidence.source)
        sections.setdefault(label if day in label else day, []).append(each.claim())
    undated = len(files) - len(dates)
    gaps = [context.words["left_undated"].format(undated)] if undated else []
    return _result(gathered, [Section(*each) for each in sections.items()], gaps)


def _is_on(topic: str, *texts: str) -> bool:
    return share_said(topic, " ".join(texts)) >= _MOST_OF_A_TOPIC


def _documents(sources: Sequence[str], gathered: Gathered, context: Context) -> list[list[Evidence]]:
    """Returns each document's passages. A long sheet has none, since a few of its rows say nothing of the whole."""
    library, count = context.library, min(len(sources), _MOST_DOCUMENTS)
    taken = (sources[at * len(sources) // count] for at in range(count))
    openings = {source: library.store.passages_of(source, ends=1) for source in taken}
    short = [source for source, ends in openings.items() if ends and not scope.is_a_sample(ends[0], library)]
    return [gathered.add(library.store.passages_of(source)) for source in short]


def _varied(findings: Sequence[Finding]) -> list[Statement]:
    """Returns the findings' statements in a new order, in which one document does not crowd out the rest."""
    taken: Counter[object] = Counter()
    worth = {}
    for each in findings:
        passage = each.statement.evidence
        worth[each.statement] = each.worth - _SAME_DOCUMENT * taken[passage.source] - _SAME_PASSAGE * taken[passage]
        taken.update([passage.source, passage])
    return sorted(worth, key=lambda each: -worth[each])


def _chosen(ranked: Sequence[Statement], words: int, most: int, context: Context) -> list[Statement]:
    """Returns as many as fit, with nothing twice, and with whatever has replaced a statement in its place."""
    selection = Selection(context.library, context.settings, list(dict.fromkeys(each.evidence for each in ranked)))
    chosen: list[Statement] = []
    for statement in selection.in_force(ranked):
        if _may_join(chosen, statement, words, most):
            chosen += selection.take(statement)
    return chosen[:most]


def _varied_within(findings: Sequence[Finding], words: int, most: int) -> list[Statement]:
    """Returns as many as fit. A later decision does not replace an earlier one in a timeline."""
    chosen: list[Statement] = []
    for statement in _varied(findings):
        if _may_join(chosen, statement, words, most):
            chosen.append(statement)
    return chosen


def _may_join(chosen: Sequence[Statement], statement: Statement, words: int, most: int) -> bool:
    """Whether there is room for it, and it shares no sentence or list item with one that is chosen."""
    used = sum(len(each.text.split()) + _LABEL_WORDS for each in (*chosen, statement))
    is_repeated = any(each.evidence == statement.evidence and overlap(each.quote, statement.quote) for each in chosen)
    return len(chosen) < most and used <= words and not is_repeated


def _in_order(statements: Sequence[Statement], context: Context) -> list[Statement]:
    """Returns them by their documents' dates, and then as they stand in the documents."""
    profiles = context.library.profiles
    return sorted(
        statements, key=lambda s: (profiles.of(s.evidence.source).dated or "", int(s.evidence.id[1:]), s.span)
    )


def _by_folder_or_document(statements: Sequence[Statement], context: Context) -> list[Section]:
    is_of_few = len({each.evidence.source for each in statements}) <= _WITH_OWN_HEADINGS
    sections: dict[str, list[Claim]] = {}
    for each in statements:
        source = each.evidence.source
        folder = " ".join(PurePosixPath(source).parts[:-1][:1]).replace("_", " ").replace("-", " ").capitalize()
        sections.setdefault(context.library.profiles.label(source) if is_of_few else folder, []).append(each.claim())
    return [Section(*each) for each in sections.items()]


def _result(gathered: Gathered, sections: list[Section], gaps: list[str]) -> Result:
    return gathered.result(Draft([], [section for section in sections if section.claims], gaps=gaps))
