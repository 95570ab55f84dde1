"""The report of `research diff`. No policy is needed, and the files are read into a store that is thrown away."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from research_agent.agent.assignment import new_run_id
from research_agent.compare.differences import cited, differences, figures_first
from research_agent.compare.editions import Clause, clauses
from research_agent.compare.renames import renames
from research_agent.errors import ResearchError, UsageError
from research_agent.language.text import language_of, nfc
from research_agent.library.store import Store, StoredFile
from research_agent.library.sync import Progress, Sync
from research_agent.library.walk import FolderEntry, walk
from research_agent.locks import scratch_folder
from research_agent.report.model import CorpusName, Difference, Method, Report, Usage
from research_agent.sandbox import resolved
from research_agent.settings import Settings
from research_agent.templating import labels
from research_agent.types import Citation, Unread


@dataclass
class _Side:
    """Files by their path within this side. Each one's `source` is its path from the folder that both sides share."""

    files: dict[str, StoredFile]
    texts: dict[str, list[Clause]]  # by digest
    unread: dict[str, Unread]


def report_of_changes(
    old: str | os.PathLike[str], new: str | os.PathLike[str], settings: Settings, home: Path, progress: Progress
) -> Report:
    began, paths = time.monotonic(), [_existing(each) for each in (old, new)]
    if paths[0].is_dir() != paths[1].is_dir():
        raise UsageError("One of these is a file and the other a folder. Give two files, or two folders.")
    try:
        root = Path(os.path.commonpath([path.parent for path in paths]))
    except ValueError:  # on two Windows drives
        root = Path()
    names = [nfc((path.relative_to(root) if root.parts else path).as_posix()) for path in paths]
    before, after = (_read(path, name, settings, home, progress) for path, name in zip(paths, names, strict=True))
    texts = before.texts | after.texts
    language = language_of(" ".join(clause.text for text in list(texts.values())[:20] for clause in text[:20]))
    t = labels(language)
    found = figures_first(_differences(before, after, t["changes"]["whole_file"]))
    unread, files = [*before.unread.values(), *after.unread.values()], [*before.files.values(), *after.files.values()]
    return Report(
        run=new_run_id(),
        created=datetime.now().astimezone().isoformat(timespec="seconds"),
        question=t["changes"]["title"].format(*names),
        language=language,
        engine="extractive",
        model=None,
        corpus=CorpusName("", str(root)),
        status="complete",
        stop_reason="finished",
        error=None,
        claims=[],
        sections=[],
        calculations=[],
        rejected=[],
        conflicts=[],
        gaps=[],
        exhibits=[],
        unread=unread,
        usage=Usage(seconds=time.monotonic() - began).rounded(),
        method=Method([], "extractive", names, len(files), 0, 0),
        paths={},
        differences=found,
    )


def _existing(given: str | os.PathLike[str]) -> Path:
    path = resolved(given)
    if not os.fspath(given).strip() or not (path.is_file() or path.is_dir()):
        raise UsageError(f"{os.fspath(given)!r} is no file or folder. Give the old one's path, then the new one's.")
    return path


def _read(path: Path, name: str, settings: Settings, home: Path, progress: Progress) -> _Side:
    if path.is_dir():
        folder, entries = path, walk(path, settings, skip=home)
    else:
        folder, entries = path.parent, {nfc(path.name): FolderEntry(nfc(path.name), path.name, path.stat().st_size)}

    def placed(source: str) -> tuple[str, str]:
        return (source, f"{name}/{source}") if path.is_dir() else ("", name)

    with scratch_folder(home) as scratch, closing(Store(scratch, "")) as store:
        Sync(store, folder, settings, retry_unread=True).run(entries, progress, lambda: False)
        side = _Side({}, {}, {})
        for file in store.files():
            key, source = placed(file.source)
            if document := store.document(file.source):
                side.files[key], side.texts[file.digest] = replace(file, source=source), list(clauses(document))
        for each in store.unread():
            key, source = placed(each.source)
            side.unread[key] = Unread(source, each.reason)
    if not side.files:
        why = next((each.reason for each in side.unread.values()), "it is one of our own reports")
        raise ResearchError(f"Cannot compare {path}: {why}.")
    return side


def _differences(old: _Side, new: _Side, whole_file: str) -> Iterator[Difference]:
    """A file that one side could not read is listed as unread, and never as added or removed."""
    texts = old.texts | new.texts
    gone, come = (
        {key: file.digest for key, file in own.files.items() if key not in other.files and key not in other.unread}
        for own, other in ((old, new), (new, old))
    )
    renamed = dict(renames(gone, come, texts.__getitem__))

    def whole(file: StoredFile) -> Citation:
        first = next(iter(texts[file.digest]), Clause("", "heading", "", ""))
        return cited(file, first._replace(place=whole_file))

    for key, file in new.files.items():
        if earlier := old.files.get(renamed.get(key, key)):
            yield from [Difference("moved", whole(earlier), whole(file))] if key in renamed else []
            yield from differences(earlier, texts[earlier.digest], file, texts[file.digest])
        elif key in come:
            yield Difference("added", None, whole(file))
    yield from (Difference("removed", whole(old.files[key]), None) for key in gone if key not in renamed.values())
