"""Requests for the documents' own text or names: a page, a section, what changed, what conflicts, or which files."""

from __future__ import annotations

import re

from research_agent.agent.policies.extractive.answering import Answering
from research_agent.agent.policies.extractive.named_files import files_called, files_in
from research_agent.agent.policies.extractive.procedure import Attempt, OneCall, Procedure, ask
from research_agent.agent.request import Request
from research_agent.tools import Context

_PAGE = re.compile(r"\b(?:page|slide|pg?\.?|슬라이드) ?(\d+)|(\d+) ?(?:번 )?(?:페이지|쪽|슬라이드)", re.IGNORECASE)
_NUMBER = re.compile(r"\d+조(?:의\d+)?|\d+(?:\.\d+)*")
_WORD_FOR_A_PART = re.compile(r"\b(?:section|clause|chapter)\b|(?:조항|항목|섹션|부분)$|[“”\"']", re.IGNORECASE)


def conflicts(request: Request, context: Context) -> Procedure:
    return OneCall(ask("find_conflicts"), [context.words["read"].format("*")], request.text)


def files(request: Request, context: Context) -> Procedure:
    return OneCall(ask("name_files"), [context.words["read"].format("*")], request.text)


def part(request: Request, context: Context) -> Procedure | None:
    """Returns the procedure that quotes a page or section, or None if what the request names is no document."""
    sources = [source for subject in request.subjects for source in files_called(subject, context)] or None
    if len(request.topics) != 1 or (request.subjects and not sources):
        return None
    named, plan = request.topics[0], [context.words["read"].format(request.topics[0])]
    if page := _PAGE.search(named):
        return OneCall(ask("read_part", page=int(page[1] or page[2]), sources=sources), plan, request.text)
    if number := _NUMBER.search(named):
        return OneCall(ask("read_part", name=number[0], sources=sources), plan, request.text)
    heading = _WORD_FOR_A_PART.sub("", named).strip()
    call = ask("read_part", name=heading, sources=sources)
    return Attempt(call, Answering(request, context), request.text) if heading else None


def changes(request: Request, context: Context) -> Procedure | None:
    """Returns the procedure that compares two files. Known editions go oldest first, and others as the request says."""
    named = [files_called(name, context) for name in request.named]
    editions = [sources[0] for sources in named if len(sources) == 1]
    if len(set(editions)) != 2:
        editions = files_in(request.text, context)
    if len(editions) != 2:
        return None
    old, new = editions
    if context.library.profiles.of(new).edition_of == old:
        old, new = new, old
    return OneCall(
        ask("compare_editions", old=old, new=new), [context.words["read"].format(f"{old}, {new}")], request.text
    )
