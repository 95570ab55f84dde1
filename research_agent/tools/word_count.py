from research_agent.language.text import nfc
from research_agent.tools.base import Context, Result, Tool
from research_agent.types import Evidence


@Tool
def word_count(context: Context, text: str) -> Result:
    """Count the words of a text or a path."""
    source = nfc(text.strip())
    if source not in {file.source for file in context.files()}:
        return Result(_counts(nfc(text)))
    counts = _counts(context.library.read(source))
    return Result(evidence=[Evidence(kind="query", source=source, locator="word_count", text=counts)])


def _counts(text: str) -> str:
    words = [word for word in text.split() if word != "|"]
    return f"{len(words)} words, {len(text)} characters, {sum(map(len, words))} characters without spaces"
