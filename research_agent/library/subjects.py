"""Who or what a text is about: proper names, product codes, and folders that each hold one party's papers."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from pathlib import PurePosixPath

from research_agent.language.synonyms import says, synonyms
from research_agent.language.tokens import STOP_WORDS
from research_agent.library.authority import STATUS_WORD
from research_agent.library.library import Library
from research_agent.library.store import StoredFile
from research_agent.types import Passage

CODE = re.compile(r"(?<![A-Za-z0-9])(?!FY|[QH][1-4](?!\d))[A-Z]{1,5}-?\d{1,6}[A-Z]?(?![A-Za-z0-9])")
_NAME = re.compile(r"(?<![A-Za-z0-9])[A-Z][A-Za-z&]*[A-Za-z](?![A-Za-z0-9]|-\d)")
EACH = re.compile(
    r"\b(?:each|every|all|which(?=.*\b(?:\w+est|most|least)\b))(?: (?:of|the|our|all|two|three|four|five|\d+))* (\w+)"
    r"|(?:각|모든|[두세네]|어느(?=.*(?:가장|제일))) ([가-힣]{2})|([가-힣]{2})별",
    re.IGNORECASE,
)
_ORDINARY = re.compile(
    r"polic(?:y|ies)|faq|handbook|guide(?:line)?s?|manual|notes?|memo|minutes|reports?|rules|summary|overview|draft|list"
    r"|support|customers?|buyers?|users?|members?|company|new|old|all|each|every|\w+(?:tion|ment|ness)s?",
    re.IGNORECASE,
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


def proper_names(text: str, *, first_words: bool = False) -> list[str]:
    """Codes and capitalised words. A sentence's first word is capitalised anyway, so it counts only on request."""
    names = [
        match.group()
        for match in _NAME.finditer(text)
        if match.group().casefold() not in STOP_WORDS
        and (
            first_words
            or text[match.end() : match.end() + 1] >= "가"
            or text[match.end() :].startswith(("'s", "’s"))
            or not _SENTENCE_START.search(text[: match.start()])
        )
    ]
    return list(dict.fromkeys([*CODE.findall(text), *names]))


def is_a_name(word: str, library: Library) -> bool:
    """Rather than an ordinary word with a capital: the corpus never writes a name in lower case."""
    if _ORDINARY.fullmatch(word) or synonyms(word):
        return False
    plain = re.compile(rf"(?<![\w@./-]){re.escape(word.casefold().removesuffix('s'))}s?(?![\w@/-]|\.\w)")
    return not any(plain.search(passage.text) for passage in library.searcher.by_keywords(word, 20, None))


class Owners:
    """Finds folders such as vendors/acme: siblings that hold like-named files, or whose documents bear their name."""

    def __init__(self, files: Sequence[StoredFile]) -> None:
        self._files = files

    @cached_property
    def folders(self) -> list[str]:
        inside: dict[str, list[StoredFile]] = defaultdict(list)
        for file in self._files:
            folder = file.source
            while folder := folder.rpartition("/")[0]:
                inside[folder].append(file)
        siblings = defaultdict(list)
        for folder in inside:
            parent, _, name = folder.rpartition("/")
            if not STATUS_WORD.search(f"{name}/") and not re.fullmatch(r"v?[\d\W]+", name):
                siblings[parent].append((folder, name))
        found: list[str] = []
        for group in siblings.values():
            stems = [
                {file.source[len(folder) :].rpartition(".")[0].lower() for file in inside[folder]}
                for folder, _ in group
            ]
            alike = len(set().union(*stems)) < sum(map(len, stems))
            named = sum(all(mentions(file.title, name) for file in inside[folder]) for folder, name in group)
            if alike or named > 1:
                found += [folder for folder, _ in group]
        return sorted(found)

    @cached_property
    def names(self) -> list[str]:
        """Each party's name, spelt as its documents' titles spell it where they do."""
        titles = " ".join(file.title for file in self._files)
        names = (PurePosixPath(folder).name for folder in self.folders)
        spelt = ((name, re.search(rf"\b{re.escape(name)}\b", titles, re.IGNORECASE)) for name in names)
        return [match.group() if match else name for name, match in spelt]

    def group_in(self, question: str) -> list[str]:
        """The parties meant by "each vendor" or "the three suppliers"."""
        match = EACH.search(question)
        if not match or not self.folders:
            return []
        groups = defaultdict(list)
        for folder, name in zip(self.folders, self.names, strict=True):
            groups[PurePosixPath(folder).parent.name].append(name)
        nouns = [noun for noun in match.groups() if noun]
        nouns += [other for others in synonyms(nouns[0]).values() for other in others]
        named = [names for parent, names in groups.items() if says(parent, nouns)]
        return (
            named[0]
            if named
            else next(iter(groups.values()))
            if len(groups) == 1 and says("vendor company party contract offer 회사 계약", nouns)
            else []
        )

    def of(self, source: str) -> str:
        """The name of the party that a file is filed under, if any."""
        inside = [
            name for folder, name in zip(self.folders, self.names, strict=True) if source.startswith(f"{folder}/")
        ]
        return inside[-1] if inside else ""

    def label(self, passage: Passage) -> str:
        """A short name for the passage's document, which says whose it is."""
        name = passage.title if 0 < len(passage.title) <= 80 else PurePosixPath(passage.source).name
        owner = self.of(passage.source)
        return name if not owner or mentions(name, owner) else f"{owner}, {name}"
