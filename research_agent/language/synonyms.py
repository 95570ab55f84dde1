"""Other words for the business terms in a query, from `synonyms.txt`."""

from __future__ import annotations

from functools import cache
from pathlib import Path

from research_agent.language.text import has_hangul, squeeze
from research_agent.language.tokens import terms, words


@cache
def _groups() -> list[list[tuple[str, str]]]:
    lines = Path(__file__).with_suffix(".txt").read_text("utf-8").splitlines()
    return [[(phrase, _form(phrase)) for phrase in line.split(", ")] for line in lines if not line.startswith("#")]


def _form(phrase: str) -> str:
    return squeeze(phrase) if has_hangul(phrase) else f" {' '.join(terms(phrase))} "


def says(text: str, phrases: list[str]) -> bool:
    """Whether the text holds any of the phrases, whatever their endings or particles."""
    return _holds(squeeze(text), f" {' '.join(terms(text))} ", [_form(phrase) for phrase in phrases])


def synonyms(query: str) -> dict[str, list[str]]:
    """Each business term of the query, with the other ways to say it."""
    squeezed, stems = squeeze(query), f" {' '.join(terms(query))} "
    found = {}
    for group in _groups():
        used = [phrase for phrase, form in group if _holds(squeezed, stems, [form])]
        if used:
            found[max(used, key=len)] = [phrase for phrase, _ in group if phrase not in used]
    # "Cost of sales" is not about prices.
    return {
        phrase: others
        for phrase, others in found.items()
        if not any(phrase != longer and _form(phrase) in _form(longer) for longer in found)
    }


def share_said(topic: str, text: str) -> float:
    """The share of the topic's words that the text has, as they are or as another term for the same thing."""
    held = set(terms(text))
    for phrase, others in synonyms(topic).items():
        held.update(terms(phrase) if says(text, others) else ())
    asked = [found[0] for word in words(topic) if (found := terms(word))]
    return sum(term in held for term in asked) / len(asked) if asked else 0


def _holds(squeezed: str, stems: str, forms: list[str]) -> bool:
    return any(form in (stems if form.startswith(" ") else squeezed) for form in forms if form.strip())
