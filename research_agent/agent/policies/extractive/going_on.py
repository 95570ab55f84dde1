"""Follow-ups that build on the last answer itself: "Tell me more" and "Why?"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from research_agent.agent.policies.extractive.procedure import Ask, OneCall, Procedure, Results, ask
from research_agent.agent.state import State
from research_agent.answers.draft import Draft
from research_agent.report.model import CheckedClaim
from research_agent.tools import Context
from research_agent.types import Evidence


@dataclass
class Reason:
    """Searches for why the last answer is so. If it finds only that answer again, it shows it as a closest passage."""

    call: Ask
    plan: Sequence[str]
    said: str

    def calls(self, found: Results) -> list[Ask]:
        return [self.call]

    def draft(self, found: Results) -> Draft:
        draft = found.draft(self.call)
        is_repeated = bool(draft.answer) and draft.answer[0].text == self.said
        return Draft([], nearest=draft.answer[0].citations[:1]) if is_repeated else draft


def more(state: State, context: Context) -> Procedure | None:
    if not (answers := _answers(state)):
        return None
    passage = answers[-1][1]
    quotes = [each.quote for claim, _ in answers for each in claim.citations if each.source == passage.source]
    call = ask("read_on", source=passage.source, after=passage.text, said=quotes)
    return OneCall(
        call, [context.words["read"].format(passage.source)], context.words["no_more"].format(passage.source)
    )


def why(state: State, context: Context) -> Procedure | None:
    if not (answers := _answers(state)):
        return None
    said = answers[-1][0].text
    question = context.words["why"].format(said)
    return Reason(ask("find_answer", question=question), [context.words["search"].format(question)], said)


def _answers(state: State) -> list[tuple[CheckedClaim, Evidence]]:
    """Returns what the conversation has quoted from documents, with the last turn's first claim last."""
    if len(state.turns) < 2 or not (last := state.turns[-2].findings) or not last.claims:
        return []
    findings = [turn.findings for turn in state.turns[:-1] if turn.findings]
    pairs = [
        (claim, state.evidence[label])
        for found in findings
        for claim in reversed(found.claims)
        for label in found.quoted.get(claim.id, [])[:1]
    ]
    return [(claim, passage) for claim, passage in pairs if passage.kind == "document"]
