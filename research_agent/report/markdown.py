"""Everything that a template prints stays text: it cannot add HTML, links, images or table columns."""

from __future__ import annotations

import re

from research_agent.language.text import printable

_ADDRESS = re.compile(
    r"""((?:\b[a-z][a-z0-9+.-]{1,15}://|\bwww\.|\bmailto:|[a-z0-9][\w.+-]{0,63}@)[^\s`|<>"\\]*[a-z0-9/]"""
    r"|(?<![\w.-])(?:[a-z0-9-]{1,63}\.){1,5}(?:com|net|org|io|kr)\b)",
    re.IGNORECASE | re.ASCII,
)
_MARKUP = re.compile(r"[\\`*\[\]<|~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)|(?<=:)/(?=/)|(?<=\$)\$|#(?=#*$)")
_OPENS_A_BLOCK = re.compile(r"^(?:\d+(?=[.)](?:\s|$))|(?=[#>=]|[-+](?:[\s-]|$)))")


class Markdown(str):
    """Text that code has made safe, printed as it is."""


def escape(value: object) -> str:
    if isinstance(value, Markdown):
        return value
    if value is None:
        return ""
    # Renderers turn a bare address into a link, except in a code span.
    parts = _ADDRESS.split(printable(str(value)))
    text = "".join(f"`{part}`" if index % 2 else _MARKUP.sub(r"\\\g<0>", part) for index, part in enumerate(parts))
    return _OPENS_A_BLOCK.sub(r"\g<0>\\", text, count=1)


def code_block(text: str, language: str = "") -> Markdown:
    """Fenced by more backticks than the text holds in a row."""
    fence = "`" * max(3, *(len(run) + 1 for run in ["", *re.findall("`+", text)]))
    return Markdown(f"{fence}{language}\n{text.rstrip()}\n{fence}")
