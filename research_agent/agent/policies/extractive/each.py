"""Questions about each document or party, which fill a grid: "the term of each contract", "which expires first"."""

from __future__ import annotations

import re
from dataclasses import dataclass
from posixpath import basename

from research_agent.agent.policies.extractive.procedure import OneCall, ask
from research_agent.agent.request import Request
from research_agent.language.synonyms import share_said
from research_agent.language.text import has_hangul, one_line
from research_agent.language.tokens import stem
from research_agent.tools import Context

_ANY_FILE = ("document", "file", "문서", "파일")
_PICKS = {"earliest": "earliest", "latest_date": "latest"}
_BEFORE_THE_NOUN = r"(?:\b(?P<of>of|for|in|under) )?(?:\b(?:each|every|all|of|the|our|my|these|those|\d+|각|모든) )*"
_AFTER_THE_NOUN = r"(?P<owns>['’]s?)?(?:별로?|마다|의|에서)?(?: 각각)?"
_HAS_ITS_OWN_VERB = re.compile(r"(?:when|where|why|how)\b", re.IGNORECASE)
_PASSAGES_WITH_THE_NOUN = 20


@dataclass(frozen=True)
class _Rows:
    sources: list[str] | None = None  # all the documents, if None
    by_party: bool = False


def grid(request: Request, context: Context) -> OneCall | None:
    """Returns the procedure that fills a grid, or None if the request's noun names neither documents nor parties."""
    if not request.noun or context.library.profiles.parties_in(request.text):
        return None
    rows, asked, pick = _rows(request.noun, context), _columns(request), _PICKS.get(request.kind)
    if not rows or not asked:
        return None
    columns = [{"question": each, "type": "date" if pick else None} for each in asked]
    call = ask(
        "fill_grid", columns=columns, with_amendments=True, sources=rows.sources, pick=pick, by_party=rows.by_party
    )
    return OneCall(call, list(map(context.words["search"].format, asked)), "")


def names_the_parties(noun: str, context: Context) -> bool:
    """Whether the noun, such as "vendors", can stand for the parties and not for something in the general papers."""
    profiles = context.library.profiles
    if len(profiles.parties) < 2:
        return False
    theirs = {source for own in profiles.parties.values() for source in own}
    if any(_says(noun, source) for source in theirs):
        return True
    found = context.library.searcher.by_keywords(noun, _PASSAGES_WITH_THE_NOUN, context.sources)
    return 2 * sum(each.source in theirs for each in found) >= len(found)


def _columns(request: Request) -> list[str]:
    """Returns the questions as they would be asked of one document."""
    one = request.noun.removesuffix("s") if stem(request.noun.removesuffix("s")) == stem(request.noun) else request.noun
    if request.kind == "each":
        is_a_whole_question = len(request.topics) < 2 and _HAS_ITS_OWN_VERB.match(request.text)
        return (
            request.topics if request.topics and not is_a_whole_question else [_of_one(request.text, request.noun, one)]
        )
    if has_hangul(request.text):
        form = "{} {}인가요?" if request.kind == "which" else "{1}: {0} 날짜는 언제인가요?"
        return [form.format(topic, request.noun) for topic in request.topics]
    if request.kind == "which":
        return [_whether(one, topic) for topic in request.topics]
    return [f"What is the date when the {one} {topic}?" for topic in request.topics[:1]]


def _of_one(question: str, noun: str, one: str) -> str:
    """Rewords "When does each lease end?" as "When does the lease end?"."""

    def reworded(match: re.Match[str]) -> str:
        if has_hangul(noun) or (match["of"] and not match["owns"]):
            return ""
        return f"{match['of'] or ''} the {one}{'’s' if match['owns'] else ''}"

    pattern = re.compile(f"{_BEFORE_THE_NOUN}{re.escape(noun)}{_AFTER_THE_NOUN}", re.IGNORECASE)
    rest = one_line(pattern.sub(reworded, question, count=1)).strip(" ,:?.")
    return f"{rest[:1].upper()}{rest[1:]}?"


def _whether(noun: str, predicate: str) -> str:
    verb, _, rest = predicate.partition(" ")
    if verb in ("are", "is", "can"):
        return f"{'Can' if verb == 'can' else 'Is'} the {noun} {rest}?"
    return f"Does the {noun} {predicate}?"


def _rows(noun: str, context: Context) -> _Rows | None:
    files, profiles = context.files(), context.library.profiles
    named = [file.source for file in files if _says(noun, f"{file.source} {file.title}")]
    # A word that only the folder over the parties has, such as "vendors", names them and not their documents.
    theirs = {source for own in profiles.parties.values() for source in own}.intersection(named)
    if theirs and not any(_says(noun, f"{basename(each)} {profiles.of(each).title}") for each in theirs):
        return _Rows(by_party=True)
    # Where most are called so, a title that does not say it is no reason to leave a document out.
    if len(files) > 1 and (noun.casefold().removesuffix("s") in _ANY_FILE or 2 * len(named) > len(files)):
        return _Rows()
    if len(named) > 1:
        return _Rows(named)
    return _Rows(by_party=True) if names_the_parties(noun, context) else None


def _says(noun: str, name: str) -> bool:
    return share_said(noun, name.replace("_", " ")) == 1
