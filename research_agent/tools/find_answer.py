from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from research_agent.answers import scope
from research_agent.answers.draft import Draft, Section
from research_agent.answers.readers import reader_for
from research_agent.answers.reading import NEAREST, Reading, closest_passage
from research_agent.answers.statements import Statement, continued
from research_agent.compare import recency
from research_agent.compare.candidates import nearby
from research_agent.compare.selection import Selection
from research_agent.errors import ToolError
from research_agent.language.text import language_of
from research_agent.messages import in_language
from research_agent.tools.base import Context, Gathered, Result, Tool
from research_agent.tools.cautions import with_cautions
from research_agent.types import Claim, Evidence, Passage, Quote

_REMARKS = {
    "answered": "These answer it:",
    "unsure": "None of these answers it directly.",
    "not_found": "Nothing close was found. The documents may use other words.",
}


@partial(Tool, built_on="search_documents")
def find_answer(
    context: Context,
    question: Annotated[str, Field(min_length=1)],
    sources: list[str] | None = None,
    every: bool = False,
    latest_on: SkipJsonSchema[str] = "",
    is_a_tally: SkipJsonSchema[bool] = False,
) -> Result:
    """For one plain fact: searches, and gives the sentences that answer. `every`: all that do."""
    library, gathered = context.library, Gathered()
    if context.is_closing:
        found: Sequence[Passage] = [item for item in context.evidence.values() if item.kind == "document"][::-1]
    else:
        is_local = not _is_the_models_choice(context, [])
        found = scope.search_for(question, library, context.within(sources), for_the_judge=is_local, every=every)
    if context.extractive:
        found = scope.of_the_parties_named(question, found, library)
    if is_a_tally:
        found = [each for each in found if not each.rows]  # a row is no count, and `ask_table` has had its turn
    passages = gathered.add(scope.newest(latest_on, found, library) if latest_on else found)
    reading, gaps = _read(context, question, [each for each in passages if not each.aside], every)
    if reading.state == "answered" and recency.is_outdated(question, reading.chosen, library.profiles):
        near = [] if context.is_closing else nearby(reading.chosen[0], library, context.within(sources)).passages
        reading, notes = _read_current(context, question, reading, [*passages, *gathered.add(near)], every)
        gaps = list(dict.fromkeys([*gaps, *notes]))
    if unsearched := library.searcher.unsearched_across(question):
        gaps.append(context.words["unsearched_across"].format(unsearched))
    if reading.state != "answered":
        nearest = Draft([], gaps=[question, *gaps], nearest=_closest(reading, passages))
        return gathered.result(nearest, text=_REMARKS[reading.state])
    if not (every or context.is_closing):
        # Passages far down are there for the judge. Set against the answer, they would only make false conflicts.
        passages = list(dict.fromkeys([*passages[: scope.PASSAGES], *(each.evidence for each in reading.chosen)]))
    chosen = [_whole(each, context, gathered) for each in reading.chosen]
    others = [] if context.is_closing else gathered.add(nearby(chosen[0], library, context.within(sources)).passages)
    selection = Selection(library, context.settings, list(dict.fromkeys([*passages, *others])))
    first, *further = selection.in_force(chosen)
    # The local reader is surest of its first choice. Most of the rest are a neighbouring rule.
    direct = [first, *further] if every or _is_the_models_choice(context, gaps) else [first]
    taken = [each for statement in direct for each in selection.take(statement)]
    newer = [] if every or context.is_closing else _newer(context, taken, passages, sources, gathered)
    newer = [each for each in newer if not selection.is_placed(each)]
    answer = [each.claim() for each in taken]
    possible = [each for each in reading.possible if not library.profiles.of(each.evidence.source).is_retired]
    sections = [
        Section(context.words[heading], [each.claim() for each in some])
        for heading, some in (("newer", newer), ("possible", possible))
        if some
    ]
    if not every:
        answer = list(map(_to_be_shown_in_place, answer))
    if reading.is_cut or (every and len(passages) >= scope.PASSAGES_FOR_EVERY):
        gaps.append(context.words["more_may_match"])
    draft = Draft(answer, sections, gaps=gaps, yes_no=reading.yes_no)
    result = gathered.result(draft, also=passages if context.extractive else (), text=_REMARKS["answered"])
    return with_cautions(result, context, direct)


def _to_be_shown_in_place(claim: Claim) -> Claim:
    own, *others = claim.citations
    return replace(claim, citations=[replace(own, key=own.quote), *others])


def _read(context: Context, question: str, passages: Sequence[Evidence], every: bool) -> tuple[Reading, list[str]]:
    """The reading, and what the report should say of how it was made."""
    library, settings, notes = context.library, context.settings, []
    try:
        reading = reader_for(library, settings, context.ask_model).read(question, passages, every=every)
    except ToolError as error:
        notes.append(context.words["read_locally"].format(in_language(str(error), language_of(context.question))))
        reading = reader_for(library, settings, None).read(question, passages, every=every)
    if reading.state == "answered" and not _is_the_models_choice(context, notes):
        own = [each for each in reading.chosen if not scope.is_about_another(question, each, library)]
        reading = replace(reading, chosen=own) if own else Reading("unsure", reading.chosen[:1])
    return reading, notes


def _read_current(
    context: Context, question: str, retired: Reading, passages: Sequence[Evidence], every: bool
) -> tuple[Reading, list[str]]:
    """Reads again without the retired documents. Their answer stands, with a note, only if nothing else is close."""
    profiles, old = context.library.profiles, retired.chosen[0]
    current = [each for each in dict.fromkeys(passages) if not (each.aside or profiles.of(each.source).is_retired)]
    reading, notes = _read(context, question, current, every) if current else (Reading("not_found"), [])
    if reading.state == "answered":
        return reading, notes
    notes.append(context.words["only_archived"].format(old.evidence.source))
    return (Reading("unsure", [*reading.chosen[: NEAREST - 1], old]) if reading.chosen else retired), notes


def _newer(
    context: Context, answers: list[Statement], found: Sequence[Evidence], sources: list[str] | None, gathered: Gathered
) -> list[Statement]:
    if not answers:
        return []
    passages = recency.newer_candidates(answers[0], found, context.library, context.within(sources))
    newest = recency.newest_word(answers, gathered.add(passages), context.library)
    return [newest] if newest else []


def _closest(reading: Reading, passages: Sequence[Evidence]) -> list[Quote]:
    """Hidden or struck text is shown, last, where search found nothing better."""
    best = max(passages, key=lambda each: each.score, default=None)
    aside = [closest_passage(Statement(best, "", "", ""))] if best and best.aside else []
    return [*map(closest_passage, reading.chosen[: NEAREST - len(aside)]), *aside]


def _is_the_models_choice(context: Context, notes: list[str]) -> bool:
    return bool(context.ask_model) and context.settings.reader_in_use == "llm" and not notes


def _whole(statement: Statement, context: Context, gathered: Gathered) -> Statement:
    if statement.span[1] < len(statement.evidence.body):
        return statement
    following = gathered.add(context.library.store.passages_after(statement.evidence))
    return continued(statement, following[0]) if following else statement
