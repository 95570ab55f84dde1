"""Makes the profiles from all of a folder's clues: whose each document is, and which belong together."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import PurePosixPath

from research_agent.language.names import mentions
from research_agent.language.tokens import words
from research_agent.library.profiles.clues import Clues, spaced, telling_words, without_versions
from research_agent.library.profiles.profile import Profile

_SAME_WORDING = 0.5  # of two sketches, for one document to be an edition of the other
_OWNERS_SHARE = 1 / 3  # a name that more of the documents use is the folder owner's own
_ABOUT_A_FOLDER = ("readme", "index")


def relate(clues: Mapping[str, Clues], corrections: Mapping[str, Mapping[str, object]]) -> dict[str, Profile]:
    """Corrections come before the links between documents, so that an amendment follows a corrected contract."""
    parties, topics = _subjects(clues)
    profiles = {}
    for source, own in clues.items():
        subject = parties.get(source) or topics.get(source, "")
        found = Profile(own.title, subject, source in parties, own.standing, own.effective, own.dated, own.is_amendment)
        profiles[source] = replace(found, **corrections.get(source, {}))  # type: ignore[arg-type]
    _link_amendments(profiles, clues)
    _link_editions(profiles, clues)
    return {source: replace(each, **corrections.get(source, {})) for source, each in profiles.items()}  # type: ignore[arg-type]


def _subjects(clues: Mapping[str, Clues]) -> tuple[dict[str, str], dict[str, str]]:
    """The party of each document that has one, and the subject of each of the others."""
    uses = Counter(name.casefold() for own in clues.values() for name in own.names)
    own_uses = Counter(name for own in clues.values() for name in {name.casefold() for name in own.own_names})
    many = max(2, _OWNERS_SHARE * len(clues))
    parties, topics = _by_folder(clues), {}
    for source, own in clues.items():
        named = [name for name in own.own_names if uses[name.casefold()] - own_uses[name.casefold()] <= many]
        firms = [name for name in named if name in own.companies]
        if own.is_agreement and not own.is_amendment:
            stem = telling_words(PurePosixPath(source).stem)
            filed = [stem] if stem and (mentions(own.title, stem) or not own.companies) else []
            firms = firms or named or own.companies or filed or [telling_words(own.title)]
        # Of an agreement's two sides, ours is the one that every agreement has.
        if party := min(firms, key=lambda name: uses[name.casefold()], default=""):
            parties.setdefault(source, party)
        elif named:
            topics[source] = named[0]
    spelling = {name.casefold(): name.title() if name.islower() else name for name in sorted(parties.values())[::-1]}
    if len(spelling) < 2:
        return {}, topics | parties
    parties = {source: spelling[name.casefold()] for source, name in parties.items()}
    # acme-prices.csv belongs with acme-contract.pdf.
    by_first_word = {first: name for name in spelling.values() for first in words(name)[:1]}
    for source in clues.keys() - parties.keys():
        known = (by_first_word.get(word) for word in words(spaced(source).replace("-", " ")))
        if party := next((name for name in known if name and mentions(spaced(source), name)), ""):
            parties[source] = party
    return parties, topics


def _by_folder(clues: Mapping[str, Clues]) -> dict[str, str]:
    """Folders such as vendors/acme: siblings that hold like-named files, or whose documents bear their name."""
    inside: dict[PurePosixPath, list[PurePosixPath]] = defaultdict(list)
    for path in map(PurePosixPath, clues):
        for folder in path.parents[:-1] if path.stem.lower() not in _ABOUT_A_FOLDER else ():
            inside[folder].append(path)
    siblings = defaultdict(list)
    for folder in inside:
        if telling_words(folder.name):
            siblings[folder.parent].append(folder)
    found: dict[str, str] = {}
    for group in sorted(siblings.values(), key=lambda group: len(group[0].parts)):
        stems = [{str(path.relative_to(folder).with_suffix("")).lower() for path in inside[folder]} for folder in group]
        titles = {folder: [clues[str(path)].title for path in inside[folder]] for folder in group}
        alike = len(set().union(*stems)) < sum(map(len, stems))
        if alike or sum(all(mentions(title, folder.name) for title in titles[folder]) for folder in group) > 1:
            for folder in group:
                spelt = re.search(rf"\b{re.escape(folder.name)}\b", " ".join(titles[folder]), re.IGNORECASE)
                found |= {str(path): spelt[0] if spelt else folder.name for path in inside[folder]}
    return found


def _link_amendments(profiles: dict[str, Profile], clues: Mapping[str, Clues]) -> None:
    by_party, by_folder = defaultdict(list), defaultdict(list)
    for source, profile in profiles.items():
        if not profile.is_amendment and profile.standing == "current":
            by_party[profile.subject.casefold()].append(source)
            by_folder[PurePosixPath(source).parent].append(source)
    for source, profile in profiles.items():
        if not profile.is_amendment:
            continue
        names = [name.casefold() for name in ([profile.subject] if profile.is_party else clues[source].names)]
        its_party = [other for name in names for other in by_party.get(name, ())]
        near = its_party or by_folder[PurePosixPath(source).parent]
        titled = [other for other in near if mentions(profile.title, profiles[other].title)]
        choices = (titled, [other for other in near if clues[other].is_agreement], near)
        if target := profile.amends or next((each[0] for each in choices if len(each) == 1), None):
            amended = profiles[target]
            profiles[source] = replace(profile, amends=target, subject=amended.subject, is_party=amended.is_party)


def _link_editions(profiles: dict[str, Profile], clues: Mapping[str, Clues]) -> None:
    """Editions have one name but for its version, one subject, and much the same wording."""
    named = defaultdict(list)
    for source, profile in profiles.items():
        name = without_versions(PurePosixPath(source).stem).casefold()
        if name and name not in _ABOUT_A_FOLDER and not profile.is_amendment:
            named[name, profile.subject.casefold()].append(source)
    for group in named.values():
        newest = max(group, key=lambda source: _recency(source, profiles[source]))
        for source in group:
            is_marked = profiles[source].standing != profiles[newest].standing
            if source != newest and (is_marked or _likeness(clues[source], clues[newest]) >= _SAME_WORDING):
                profiles[source] = replace(profiles[source], edition_of=newest)


def _recency(source: str, profile: Profile) -> tuple[bool, str, list[int]]:
    numbers = [int(number) for number in re.findall(r"\d{1,9}", source)]
    return profile.standing == "current", profile.effective or profile.dated or "", numbers


def _likeness(one: Clues, other: Clues) -> float:
    sample = sorted({*one.sketch, *other.sketch})[: max(len(one.sketch), len(other.sketch))]
    return sum(pair in one.sketch and pair in other.sketch for pair in sample) / max(len(sample), 1)
