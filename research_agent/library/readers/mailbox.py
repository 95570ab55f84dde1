"""A mailbox of many messages."""

from __future__ import annotations

import mailbox
import tempfile
from contextlib import closing
from pathlib import Path

from research_agent.errors import UnreadableError
from research_agent.library.document import Document, Heading
from research_agent.library.readers import limits, mail
from research_agent.settings import Settings


def read(data: bytes, settings: Settings) -> Document:
    document = Document([])
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "mbox")).write_bytes(data)
        with closing(mailbox.mbox(path)) as box:
            limits.check_pages(len(box), settings)
            for number, key in enumerate(box.keys(), 1):
                try:
                    message = mail.read(box.get_bytes(key).replace(b"\n>From ", b"\nFrom "), settings)
                    message.blocks.insert(0, Heading(message.title))
                except UnreadableError as error:
                    message = Document([], problems=[str(error)])
                document.extend(message, f"message {number}")
    return document
