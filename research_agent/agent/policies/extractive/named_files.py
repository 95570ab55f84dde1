"""The documents that a question names."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import PurePosixPath

from research_agent.language import questions
from research_agent.language.figures.periods import find_periods
from research_agent.language.names import mentions
from research_agent.language.tokens import terms
from research_agent.tools import Context


def files_in(text: str, context: Context) -> list[str]:
    """Those whose file name it spells out, in its order."""
    said = text.casefold()
    sources = [file.source for file in context.files() if PurePosixPath(file.source).name.casefold() in said]
    named = [source for source in sources if mentions(text, PurePosixPath(source).name)]
    named = [source for source in named if source.casefold() in said and "/" in source] or named
    return sorted(named, key=lambda source: said.find(PurePosixPath(source).name.casefold()))


def files_called(name: str, context: Context) -> list[str]:
    """Those that a few words stand for: a file's name, a party or a title, narrowed by a date or by "the latest"."""
    profiles, files = context.library.profiles, [file.source for file in context.files()]
    dates = {source: dated for source in files if (dated := profiles.of(source).dated)}

    def titled(words: str, among: Iterable[str]) -> list[str]:
        wanted = set(terms(words))
        return [each for each in among if wanted and wanted <= set(terms(f"{each} {profiles.of(each).title}"))]

    named = (
        files_in(name, context)
        or [source for source in files if mentions(f"{profiles.of(source).subject}\n{source}", name)]
        or titled(
            questions.LATEST.sub(lambda said: said[0].removeprefix("last") * said[0].startswith("last"), name), files
        )
    )
    for (start, end), period in find_periods(name):
        of_then, rest = [each for each in dates if period.holds(dates[each])], name[:start] + name[end:]
        named = named or (titled(rest, of_then) if terms(rest) else of_then)
    with_dates = [source for source in named if source in dates]
    return [max(with_dates, key=dates.__getitem__)] if with_dates and questions.LATEST.search(name) else named
