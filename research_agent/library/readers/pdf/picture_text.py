"""The text of pictures that stand among a file's other content."""

from __future__ import annotations

import hashlib

from PIL import Image

from research_agent.errors import UnreadableError
from research_agent.library.document import Block, placed
from research_agent.library.readers.pdf.ink import find_print
from research_agent.library.readers.pdf.layout import blocks_of
from research_agent.library.readers.pdf.ocr import recognise
from research_agent.settings import Settings

MOST_PICTURES = 50  # of text, in one file: each takes about a second


class PictureText:
    """One for each file."""

    def __init__(self, settings: Settings) -> None:
        self._seconds = settings.max_file_seconds
        self._seen: set[bytes] = set()
        self._count = 0

    def is_new(self, content: bytes) -> bool:
        """A letterhead is read once."""
        known = len(self._seen)
        self._seen.add(hashlib.sha256(content).digest())
        return len(self._seen) > known

    def read(self, image: Image.Image, page: int | None = None, *, is_english: bool = False) -> list[Block]:
        """Nothing for a logo or a photograph. Raises `UnreadableError` for text that cannot be read."""
        if not (found := find_print(image)).is_text:
            return []
        self._count += 1
        try:
            if self._count > MOST_PICTURES:
                raise UnreadableError(f"only a file's first {MOST_PICTURES} are read; split the file")
            spans = recognise(image, found, self._seconds, is_english=is_english)
        except UnreadableError as error:
            raise UnreadableError(f"a picture of text, {error}") from None
        text = " ".join(span.text for span in spans)
        is_name = len(text.split()) < 4 and not any(map(str.isdigit, text))
        return [] if is_name else placed(blocks_of(spans, page), "picture")
