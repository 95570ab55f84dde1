"""The bytes of a file in the folder, or in an archive there, and whether we wrote them ourselves."""

from __future__ import annotations

import glob
import re
import zipfile
from pathlib import Path

from research_agent.errors import UnreadableError
from research_agent.library.readers import archive, check_supported, faults
from research_agent.library.walk import FolderEntry, split_member
from research_agent.sandbox import OWN_FILE_MARK
from research_agent.settings import Settings

_MARK_WITHIN = 4096
_MARK = re.escape(OWN_FILE_MARK.encode())
_OWN_START = re.compile(
    rb'(?:\A\{.*"generator": ?"|<meta name="generator" content="|tEXtSoftware\0)' + _MARK, re.DOTALL
)
_OWN_END = re.compile(
    rb"(?:\n|PK\x05\x06.{18})" + _MARK + rb"[,;\s]*\Z", re.DOTALL
)  # a CSV's last row, a ZIP's comment
_FOOTER = f"[//]: # ({OWN_FILE_MARK})".encode()
_JOB_PAGES = ("index.md", "latest.md")


def content_of(folder: Path, path: str) -> bytes:
    file, member = split_member(path)
    if member is None:
        return (folder / file).read_bytes()
    try:
        with zipfile.ZipFile(folder / file) as opened:
            return archive.content(opened, opened.infolist()[member])
    except (zipfile.BadZipFile, IndexError):
        raise UnreadableError(faults.DAMAGED) from None


def document_bytes(folder: Path, found: FolderEntry, settings: Settings) -> bytes | None:
    """None for a file that we wrote ourselves."""
    if found.reason:
        raise UnreadableError(found.reason)
    check_supported(found.source)
    if found.size > settings.max_file_mb * 1e6:
        raise UnreadableError(f"larger than {settings.max_file_mb:g} MB; raise RESEARCH_MAX_FILE_MB")
    data = content_of(folder, found.path)
    end = data[-_MARK_WITHIN:]
    if end.rstrip().endswith(_FOOTER):
        path = folder / split_member(found.path)[0]
        if path.name in _JOB_PAGES or any(path.parent.glob(f"{glob.escape(path.stem)}*.json")):
            return None
        raise UnreadableError("ends like a report made by this program; delete its last line to have it read")
    return None if _OWN_START.search(data[:_MARK_WITHIN]) or _OWN_END.search(end) else data
