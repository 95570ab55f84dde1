"""Proper names, product codes and named periods in a text."""

import re
from collections.abc import Sequence

from research_agent.language import english, korean
from research_agent.language.english import STOP_WORDS

CODE = re.compile(r"(?<![A-Za-z0-9])(?!FY|[QH][1-4](?!\d))[A-Z]{1,5}-?\d{1,6}[A-Z]?(?![A-Za-z0-9])")
_NAME = re.compile(r"(?<![A-Za-z0-9])[A-Z][A-Za-z&]*[A-Za-z](?![A-Za-z0-9]|-\d)")
_PERIOD = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|(?<![a-z])q[1-4](?!\d)", re.IGNORECASE)
_RUN = re.compile(r"\b[A-Z][A-Za-z]+(?: (?:& )?[A-Z][A-Za-z]+)*")
_COMPANY = re.compile(
    rf"\b(?P<en>(?:[A-Z]|[a-z](?=[A-Z]))[\w&'’.-]*(?: (?:& )?[A-Z][\w&'’-]*){{0,3}}?),? "
    rf"(?:{english.COMPANY}|{english.COMPANY.upper()})\b(?!-)"
    rf"|(?P<before>[가-힣]{{2,}})(?:\(주\)|㈜)"
    rf"|(?:{korean.COMPANY}) ?(?P<after>[가-힣]{{2,}}?)(?={korean.PARTICLE}?(?![가-힣]))"
)
_SENTENCE_START = re.compile(r"(?:^|[.!?:;|—\n]\s*)\W*$")


def mentions(text: str, subject: str) -> bool:
    """Whether the text names the subject, in any letter case or spacing, and not as part of a longer word."""
    letters = re.findall(r"[^\W_]", subject.casefold())
    if not letters:
        return False
    before = r"(?<![a-z0-9])" if letters[0].isascii() else ""
    after = r"(?![0-9])" if letters[-1].isdigit() else r"(?![a-z])" if letters[-1].isascii() else ""
    return re.search(before + r"[\W_]{0,3}".join(map(re.escape, letters)) + after, text.casefold()) is not None


def without_names(text: str, names: Sequence[str]) -> str:
    for name in names:
        text = re.sub(rf"(?i)(?<![a-z]){re.escape(name)}(?![a-z])(?:['’]s)?", "", text)
    return text


def proper_names(text: str, *, first_words: bool = False) -> list[str]:
    """Codes and capitalised words. A sentence's first word is capitalised anyway, so it counts only on request."""
    names = [
        match.group()
        for match in _NAME.finditer(text)
        if match.group().casefold() not in STOP_WORDS | english.WEEKDAYS
        and (
            first_words
            or text[match.end() : match.end() + 1] >= "가"
            or text[match.end() :].startswith(("'s", "’s"))
            or not _SENTENCE_START.search(text[: match.start()])
        )
    ]
    return list(dict.fromkeys([*CODE.findall(text), *names]))


def periods(text: str) -> set[str]:
    """The years and quarters that a text names."""
    return {period.casefold() for period in _PERIOD.findall(text)}


def companies(text: str) -> list[tuple[str, str]]:
    """Each company's name, and the same with its legal form."""
    found = [(match["en"] or match["before"] or match["after"], match[0]) for match in _COMPANY.finditer(text)]
    named = [(re.sub(r"(?i)^(?:.*\b(?:between|and|by|with)|the) ", "", name), full) for name, full in found]
    return [(name, full) for name, full in dict(named).items() if not set(name.casefold().split()) <= STOP_WORDS]


def capitalised_runs(sentence: str) -> list[str]:
    """Names of one or more words, apart from one that only opens the sentence."""
    runs = (run for run in _RUN.finditer(sentence) if not _SENTENCE_START.search(sentence, 0, run.start()))
    return [run[0] for run in runs if run[0].casefold() not in STOP_WORDS]
