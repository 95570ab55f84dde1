"""Questions about each document: "the term of each contract", "which contracts have…", "which expires first"."""

from __future__ import annotations

import re
from posixpath import basename

from research_agent.agent.policies.extractive.parts import items
from research_agent.agent.policies.extractive.procedure import OneCall, ask
from research_agent.language import questions
from research_agent.language.synonyms import share_said
from research_agent.tools import Context

_THESE = r"(?:of )?(?:(?:the|these|those|our|my) )?(?:\d+ )?"
_NOUN = r"(?P<noun>(?:\w+ )??\w+?)s?"
_EACH = re.compile(rf"(?:\b(?P<of>of|for|in|under) )?\b(?:each|every) {_THESE}{_NOUN}\b(?P<owns>['’]s)?", re.I)
_EACH_KOREAN = re.compile(r"(?:각 ?(?P<noun>[가-힣]{2,}?)(?:의|마다|에서|별)|(?P<by>[가-힣]{2,})(?:별로?|마다)) ")
_WHICH_FIRST = re.compile(
    rf"which {_THESE}{_NOUN} (?P<does>.+) (?:(?P<earliest>first|soonest|earliest)|last|latest)", re.IGNORECASE
)
_WHICH = re.compile(
    rf"which {_THESE}(?P<noun>(?:\w+ )??\w+)s (?:(?P<are>are )|(?P<can>can )|(?:that )?)(?P<do>.+)", re.I
)
_REQUEST = re.compile(
    r"^(?:please )?(?:list|give|show|tell|find|extract)(?: me)? |(?:[을를] )?(?:알려|정리해).*$", re.I
)
_ANY_FILE = ("document", "file", "문서", "파일")


def recognise(question: str, context: Context) -> OneCall | None:
    request, pick = question.strip(" .?!"), None
    if match := _WHICH_FIRST.fullmatch(request):
        noun, pick = match["noun"], "earliest" if match["earliest"] else "latest"
        asked = [f"What is the date when the {noun} {match['does']}?"]
    elif match := _WHICH.fullmatch(request):
        noun = match["noun"]
        asked = [f"{'Is' if match['are'] else 'Can' if match['can'] else 'Does'} the {noun} {match['do']}?"]
    elif match := _EACH.search(request):
        noun = match["noun"]
        asked = _columns(
            request, match, "" if match["of"] and not match["owns"] else f"the {noun}{match['owns'] or ''}"
        )
    elif match := _EACH_KOREAN.search(request):
        noun, asked = match["noun"] or match["by"], _columns(request, match, "")
    else:
        return None
    if not asked or context.library.profiles.parties_in(question) or (sources := _called(noun, context)) is None:
        return None
    columns = [{"question": each, "type": "date" if pick else None} for each in asked]
    call = ask("fill_grid", columns=columns, with_amendments=True, sources=sources or None, pick=pick)
    return OneCall(call, list(map(context.words["search"].format, asked)), "")


def _columns(request: str, each: re.Match[str], instead: str) -> list[str]:
    """A list of terms is a column for each. Anything else is one question."""
    rest = _REQUEST.sub(
        "", " ".join(f"{request[: each.start()]} {instead} {request[each.end() :]}".split()).strip(" ,:")
    )
    terms = re.sub(r"(?i)^what(?: is| are|['’]s) ", "", rest)
    if not questions.ASKS.search(terms):
        return [re.sub(r"(?i)^(?:the|its) ", "", term) for term in items(terms)]
    return [f"{rest[:1].upper()}{rest[1:]}?"]


def _called(noun: str, context: Context) -> list[str] | None:
    """The documents that are such a thing: an empty list for all of them, and None if it is no word for documents."""
    files, profiles = context.files(), context.library.profiles

    def is_in(name: str) -> bool:
        return share_said(noun, name.replace("_", " ")) == 1

    named = [file.source for file in files if is_in(f"{file.source} {file.title}")]
    # A word that only the folder over the parties has, such as "vendors", names them and not their documents.
    theirs = {source for own in profiles.parties.values() for source in own}.intersection(named)
    if theirs and not any(is_in(f"{basename(each)} {profiles.of(each).title}") for each in theirs):
        return None
    # Where most are called so, a title that does not say it is no reason to leave a document out.
    if len(files) > 1 and (noun.casefold() in _ANY_FILE or 2 * len(named) > len(files)):
        return []
    return named if len(named) > 1 else None
