from typing import Annotated

from pydantic import Field

from research_agent.errors import ToolError
from research_agent.language.text import nfc
from research_agent.tools.base import Context, Result, Tool
from research_agent.types import Evidence

_PART_CHARS = 6_000


@Tool
def read_file(
    context: Context,
    path: str,
    page: Annotated[int | None, Field(ge=1)] = None,
    start: Annotated[int, Field(ge=1)] = 1,
) -> Result:
    """Read a document in order, a part at a time. `page` reads just that page or slide. `start` is the passage to
    go on from, as the previous result tells you."""
    source, allowed = nfc(path).removeprefix("./"), context.files()
    if source not in {file.source for file in allowed}:
        raise ToolError(str(context.library.not_found(path, among=allowed)))
    everything = context.library.store.passages_of(source)
    passages = [passage for passage in everything if page in (None, passage.page)]
    if not passages:
        pages = [passage.page for passage in everything if passage.page]
        raise ToolError(f"Page {page} has no text. " + (f"The last is {max(pages)}." if pages else "Leave `page` out."))
    if start > len(passages):
        raise ToolError(f"There are only {len(passages)} passages.")
    end, room = start, min(_PART_CHARS, context.settings.tool_output_chars // 2) - len(passages[start - 1].text)
    while end < len(passages) and (room := room - len(passages[end].text)) >= 0:
        end += 1
    left = sum(len(passage.text) for passage in passages[end:])
    remains = f"{left:,} characters remain; go on with start={end + 1}." if left else "Nothing remains."
    scope = f"page {page} of {source}" if page else source
    return Result(
        f"Passages {start}-{end} of {len(passages)} in {scope}. {remains}",
        [Evidence.of(passage) for passage in passages[start - 1 : end]],
    )
