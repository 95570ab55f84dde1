"""Whether a text denies something, and whether a table cell says yes or no."""

import re

from research_agent.language import english, korean

NEGATION = re.compile(f"(?i:{english.NEGATION})|{korean.NEGATION}")
_ANSWERS = dict.fromkeys(english.YES + korean.YES, True) | dict.fromkeys(english.NO + korean.NO, False)


def is_negated(text: str) -> bool:
    return NEGATION.search(text) is not None


def yes_or_no(cell: str) -> bool | None:
    return _ANSWERS.get(cell.strip().casefold())
