from typing import Annotated

from pydantic import Field

from research_agent.answers.draft import Draft, Section
from research_agent.library.keywords import matching
from research_agent.tools.base import Context, Result, Tool, helper_of
from research_agent.types import Claim, Evidence, Quote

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


@helper_of("list_documents")
def name_files(context: Context) -> Result:
    """Say how many documents were read, and which."""
    sources = sorted(file.source for file in context.files())
    lines = [context.words["file_count"].format(len(sources)), *sources]
    listing = Evidence(id="L", kind="query", source="", locator="list_documents", text="\n".join(lines))
    count, *names = (Claim(line, [Quote(listing.id, line)]) for line in lines)
    return Result("", [listing], draft=Draft([count], [Section(context.words["files"], names)]))
