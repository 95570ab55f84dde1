from typing import Annotated

from pydantic import Field

from research_agent.library.keywords import matching
from research_agent.tools.base import Context, Result, Tool
from research_agent.types import Evidence

_LISTED = 60


@Tool
def list_documents(context: Context, pattern: str | None = None, start: Annotated[int, Field(ge=1)] = 1) -> Result:
    """List documents and unread files, by folder or glob."""
    lines = {file.source: file.summary for file in context.files()}
    read = set(lines)
    for unread in context.library.unread(context.sources):
        lines[unread.source] = f"{lines.get(unread.source, unread.source)} [not read: {unread.reason}]"
    sources = matching(list(lines), [pattern]) if pattern else sorted(lines)
    shown = sources[start - 1 : start - 1 + _LISTED]
    left = len(sources) - (start - 1 + len(shown))
    text = "\n".join([f"{len(read.intersection(sources))} documents were read", *(lines[source] for source in shown)])
    listing = Evidence(kind="query", source="", locator=f"list_documents {pattern or ''}".strip(), text=text)
    return Result(f"{left} more; go on with start={start + _LISTED}." if left > 0 else "", [listing])
