"""Splits a compound question into questions that can be researched one by one."""

from __future__ import annotations

import re

from research_agent.language.sentences import sentences, without_instructions
from research_agent.language.text import has_hangul

MAX_PARTS = 6

_ASKING = r"(?:what|when|where|who|which|why|how|is there|are there|does|do|can)\b"
_ANOTHER_QUESTION = re.compile(
    rf"[,;]?\s+and(?: also)?,?\s+(?={_ASKING})|;\s+(?={_ASKING})|[,.]?\s+그리고,?\s+"
    r"|(?:(?<=얼마)|(?<=며칠)|(?<=언제)|(?<=어디)|(?<=누구)|(?<=무엇))(?:이고|이며|고|며|인지),?\s+",
    re.IGNORECASE,
)
_STARTS_ASKING = re.compile(_ASKING, re.IGNORECASE)
_SEVERAL_THINGS = re.compile(
    r"(?P<start>what (?:is|are|was|were) )(?P<things>the .+ and (?:the|its) .+?)(?P<end>\??)", re.IGNORECASE
)
_SEVERAL_KOREAN = re.compile(
    r"(?P<start>)(?P<things>(?:[^\s,]+(?: [^\s,]+){0,2}(?:[와과,]| 및) )+[^\s,]+(?: [^\s,]+)??)"
    r"(?P<end>[은는을를](?: 각각)?(?: (?:얼마|며칠|무엇|어떻게|언제|알려).*)?\??)"
)
_BETWEEN_ITEMS = re.compile(
    r"\s*[,;]\s*(?:and\s+|그리고\s+)?|\s+(?:and|vs\.?|versus|및|그리고)\s+|(?<=\S\S)[와과]\s+", re.IGNORECASE
)
_RELATION = re.compile(r"\b(?:between|both|common|that|who|which)\b|차이|관계|공통|함께|같은", re.IGNORECASE)


def items(listed: str) -> list[str]:
    """The items of "A, B and C"."""
    return list(dict.fromkeys(item for part in _BETWEEN_ITEMS.split(listed) if (item := part.strip(" .?!:"))))


def split(question: str) -> list[str]:
    parts = [part for asked in _questions(question) for clause in _clauses(asked) for part in _things(clause)]
    return list(dict.fromkeys(parts)) if len(parts) > 1 else [without_instructions(question)]


def _questions(text: str) -> list[str]:
    """Each question with the sentences that lead up to it. What follows the last only says how to answer."""
    questions, lead = [], ""
    for sentence in sentences(text):
        lead = f"{lead} {sentence}".strip()
        if sentence.endswith("?"):
            questions.append(lead)
            lead = ""
    return questions or [text]


def _clauses(question: str) -> list[str]:
    clauses = _ANOTHER_QUESTION.split(question)
    first = clauses[0].rpartition(", ")[2]
    asks_first = has_hangul(first) or _STARTS_ASKING.search(first)
    if len(clauses) == 1 or not asks_first or any(len(clause.split()) < 2 for clause in clauses):
        return [question]
    return [f"{clause[0].upper()}{clause[1:].rstrip('?.')}?" for clause in clauses]


def _things(question: str) -> list[str]:
    match = _SEVERAL_THINGS.fullmatch(question) or _SEVERAL_KOREAN.fullmatch(question)
    things = items(match["things"]) if match and not _RELATION.search(match["things"]) else []
    if not match or len(things) < 2 or any(len(thing.split()) > 6 for thing in things):
        return [question]
    return [f"{match['start']}{thing}?" for thing in things]
