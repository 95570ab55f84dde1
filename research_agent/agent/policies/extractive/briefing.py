""" "Summarise what we have on X" and "write a brief covering A, B and C": a section of concrete statements for each."""

from __future__ import annotations

from dataclasses import replace

from research_agent.agent.policies.extractive.answering import Answering
from research_agent.agent.policies.extractive.named_files import files_called, files_in
from research_agent.agent.policies.extractive.procedure import Ask, Fallback, Procedure, Results, ask
from research_agent.agent.request import Request
from research_agent.answers.draft import Draft, Section
from research_agent.tools import Context

_MAX_PARTS = 10
_WORDS = 520  # in all, which with the title and the headings makes about 600


class Briefing:
    def __init__(self, subjects: list[str], topics: list[str], context: Context, *, in_order: bool = False) -> None:
        """It has a section for each topic, within the subjects' documents; or, with no topics, for each subject."""
        parts = topics or subjects or [""]
        self._words, self._beyond = context.words, parts[_MAX_PARTS:]
        parts, room = parts[:_MAX_PARTS], context.settings.max_extracts
        limits = {"words": _WORDS // len(parts), "most": max(1, room // len(parts))}
        tool, named_after = "timeline" if in_order else "summarise", ", ".join([*subjects, *topics])
        self._title = self._words[f"{tool}_title"].format(named_after or self._words["everything"])
        within = [source for subject in subjects for source in files_called(subject, context)] if topics else []
        self._calls: dict[str, Ask] = {}
        for part in parts:
            is_a_name = not topics or bool(context.library.profiles.parties_in(part) == [part])
            named = files_in(part, context) or (files_called(part, context) if is_a_name and part else [])
            topic = "" if named else part if within or not topics else " ".join([*subjects, part])
            self._calls[part] = ask(tool, topic=topic or None, sources=named or within or None, **limits)
        self.plan = [*(self._words["search"].format(part or "*") for part in parts), self._words["rank"]]

    def calls(self, found: Results) -> list[Ask]:
        return list(self._calls.values())

    def draft(self, found: Results) -> Draft:
        whole = Draft([], gaps=list(map(self._words["too_many"].format, self._beyond)))
        for part, call in self._calls.items():
            draft = found.draft(call)
            if len(self._calls) > 1 or [section.heading for section in draft.sections] == [part]:
                claims = [claim for claim in draft.claims if claim not in whole.claims]
                draft = replace(draft, sections=[Section(part[:1].upper() + part[1:], claims)])
            whole += draft if draft.has_claims else Draft([], gaps=[*filter(None, [part]), *draft.gaps])
        return replace(whole, title=self._title if whole.has_claims else "")


def digest(request: Request, context: Context) -> Procedure:
    return Fallback(Briefing(request.subjects, request.topics, context), Answering(request, context))


def timeline(request: Request, context: Context) -> Procedure:
    """Returns the procedure that orders dated notes. With none, it searches for a document that gives the timeline."""
    topics = [" ".join(request.topics)] if request.topics else []
    return Fallback(Briefing([], topics, context, in_order=True), Answering(request, context))
