"""Which files were added, removed, renamed or edited between two snapshots."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from research_agent.compare.editions import Clause, Edit, edits
from research_agent.jobs.snapshot import Snapshot
from research_agent.language.text import squeeze

Texts = Callable[[str], list[Clause]]  # by digest

_LEAST_SHARED = 0.6  # of their clauses, for a new file to count as an old one, renamed and edited


@dataclass(frozen=True)
class FileChange:
    kind: Literal["edited", "added", "removed", "renamed", "standing", "unreadable", "readable"]
    source: str
    was: str | None = None  # its earlier name
    edits: list[Edit] = field(default_factory=list)
    standing: str | None = None  # only if that has changed
    reason: str | None = None  # why it cannot be read

    @property
    def matters(self) -> bool:
        """Whether an answer could differ."""
        return self.kind != "renamed" or self.standing is not None


def file_changes(old: Snapshot, new: Snapshot, texts: Texts) -> list[FileChange]:
    """`new` must remember the files of `old` that it could not read."""
    gone, come = sorted(set(old.files) - set(new.files)), sorted(set(new.files) - set(old.files))
    renamed = dict(_renames(gone, come, old, new, texts))
    changes = [FileChange("removed", source) for source in set(gone) - set(renamed.values())]
    for source, version in new.files.items():
        was = renamed.get(source)
        before = old.files.get(was or source)
        if before is None:
            changes.append(FileChange("added", source))
            continue
        standing = version.standing if version.standing != before.standing else None
        if not version.says_the_same(before):
            changed = edits(texts(before.digest), texts(version.digest))
            changes.append(FileChange("edited", source, was, changed, standing))
        elif was or standing:
            changes.append(FileChange("renamed" if was else "standing", source, was, standing=standing))
        elif old.hides(source) and not new.hides(source):
            changes.append(FileChange("readable", source))
    for source, reason in new.unread.items():
        if renamed.get(source, source) not in old.unread:
            changes.append(FileChange("unreadable", source, reason=reason))
    for source in set(old.unread) - set(old.files):
        if source not in new.files and not new.hides(source) and not source.endswith("/"):
            changes.append(FileChange("removed", source))
    order = ["edited", "added", "removed", "renamed", "standing", "unreadable", "readable"]
    return sorted(changes, key=lambda change: (order.index(change.kind), change.source))


def _renames(gone: list[str], come: list[str], old: Snapshot, new: Snapshot, texts: Texts) -> Iterator[tuple[str, str]]:
    """Each new name with its old one."""
    twins: defaultdict[str, list[str]] = defaultdict(list)
    for source in gone:
        twins[old.files[source].digest].append(source)
    strangers = []
    for source in come:
        if same := twins[new.files[source].digest]:
            yield source, same.pop(0)
        else:
            strangers.append(source)
    left = [source for same in twins.values() for source in same]
    if not left or not strangers:
        return
    holders: defaultdict[str, list[str]] = defaultdict(list)
    sizes = {}
    for source in left:
        keys = {squeeze(clause.text) for clause in texts(old.files[source].digest)}
        sizes[source] = len(keys)
        for key in keys:
            holders[key].append(source)
    for source in strangers:
        keys = {squeeze(clause.text) for clause in texts(new.files[source].digest)}
        shared = Counter(holder for key in keys for holder in holders.get(key, ()) if holder in sizes)
        share, best = max(((n / max(len(keys), sizes[was]), was) for was, n in shared.items()), default=(0, ""))
        if share >= _LEAST_SHARED:
            del sizes[best]
            yield source, best
