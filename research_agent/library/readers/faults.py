"""Tells a file that is damaged from one that a reader could not cope with."""

from __future__ import annotations

import logging

from research_agent.language.text import one_line, shorten

LOG_NAME = "reader-faults.log"
DAMAGED = "damaged; open the file and save a new copy"
logger = logging.getLogger(__name__)

# What the parsers raise for bytes that break their format. By name, since each parser loads only when it is needed.
_CORRUPTION = {
    *("BadZipFile", "EOFError", "zlib.error", "struct.error", "XMLSyntaxError", "OleFileError", "PdfiumError"),
    *("CalamineError", "XLRDError", "CompDocError", "Hwp5Error", "MalformedError", "MissingPartError"),
    *("UnsupportedError", "PackageNotFoundError", "UnidentifiedImageError", "DamagedError"),
}


class DamagedError(Exception):
    """A part that the format requires is missing or makes no sense."""


def reason_for(error: BaseException, extension: str = "") -> str:
    """Why a part of a file was not read or, with its `extension`, the whole of it."""
    cause = shorten(one_line(str(error)) or type(error).__name__, 120)
    names = {name for kind in type(error).__mro__ for name in (kind.__name__, f"{kind.__module__}.{kind.__name__}")}
    if names & _CORRUPTION:
        return f"damaged, or not a {extension} file ({cause}); open it and save a new copy" if extension else DAMAGED
    logger.error("A reader failed", exc_info=error)
    return f"the reader failed ({cause}), but the file may be sound; save it in another format and report {LOG_NAME}"
