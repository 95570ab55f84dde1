"""Which new files are old ones under another name."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping

from research_agent.compare.editions import Clause
from research_agent.language.text import squeeze

Texts = Callable[[str], list[Clause]]  # by digest

_LEAST_SHARED = 0.6  # of their clauses, for a new file to count as an old one, renamed and edited


def renames(gone: Mapping[str, str], come: Mapping[str, str], texts: Texts) -> Iterator[tuple[str, str]]:
    """Each new name with its old one. `gone` and `come` give each file's digest."""
    twins: defaultdict[str, list[str]] = defaultdict(list)
    for source in gone:
        twins[gone[source]].append(source)
    strangers = []
    for source in come:
        if same := twins[come[source]]:
            yield source, same.pop(0)
        else:
            strangers.append(source)
    left = [source for same in twins.values() for source in same]
    if not left or not strangers:
        return
    holders: defaultdict[str, list[str]] = defaultdict(list)
    sizes = {}
    for source in left:
        keys = {squeeze(clause.text) for clause in texts(gone[source])}
        sizes[source] = len(keys)
        for key in keys:
            holders[key].append(source)
    for source in strangers:
        keys = {squeeze(clause.text) for clause in texts(come[source])}
        shared = Counter(holder for key in keys for holder in holders.get(key, ()) if holder in sizes)
        share, best = max(((n / max(len(keys), sizes[was]), was) for was, n in shared.items()), default=(0, ""))
        if share >= _LEAST_SHARED:
            del sizes[best]
            yield source, best
