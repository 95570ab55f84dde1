"""Sums that need no model: one that is typed out, or a multiple of the last answer ("and twice that?")."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass

from research_agent.agent.policies.extractive.procedure import Ask, Results, ask
from research_agent.agent.state import State
from research_agent.answers.draft import Draft
from research_agent.errors import ToolError
from research_agent.language.figures import calculate, find_figures
from research_agent.types import Claim, Quote

_AROUND = re.compile(
    r"^(?:(?:and|so|then|what about|what is|what['’]s|how much is|calculate|compute|그럼|그러면)\b[\s,:]*)+"
    r"|\s*(?:[은는을를이가]|이?면)?\s*(?:얼마\S*|계산\S*(?: 줘)?)?[\s?.=]*$",
    re.IGNORECASE,
)
_DATE_OR_CODE = re.compile(r"[\d/.]*-[\d/.-]*|(?:\d\d?|(?:19|20)\d\d)/\d\d?|\d+/\d+/\d+|[\d.]+")
_THAT = r"(?:that|it|this)(?: (?:amount|figure|number|price))?"
_ITS = r"(?:그(?:것|거|\s?금액|\s?값)?의?\s*)?"
_OF_THE_LAST = {
    rf"(?:twice|double) {_THAT}|{_ITS}두\s?배": "* 2",
    rf"(?:triple|three times) {_THAT}|{_ITS}세\s?배": "* 3",
    rf"half (?:of )?{_THAT}|{_ITS}절반": "/ 2",
    rf"([\d.,]+) times {_THAT}|(?:{_THAT} )?(?:times|multiplied by|[x×*]) ?([\d.,]+)|{_ITS}([\d.,]+)\s?배": "* {}",
    rf"([\d.]+%) of {_THAT}|{_ITS}([\d.]+%)": "* {}",
    rf"(?:{_THAT} )?divided by ([\d.,]+)": "/ {}",
}


@dataclass
class Arithmetic:
    call: Ask
    plan: Sequence[str]
    question: str

    def calls(self, found: Results) -> list[Ask]:
        return [self.call]

    def draft(self, found: Results) -> Draft:
        claims = [Claim(result.text, [Quote(result.id, result.text)]) for result in found.evidence(self.call)]
        return Draft(claims, gaps=[] if claims else [self.question])


def recognise(state: State) -> Arithmetic | None:
    question = state.turn.started.question
    asked = _AROUND.sub("", question)
    for pattern, operation in _OF_THE_LAST.items():
        if (match := re.fullmatch(pattern, asked, re.IGNORECASE)) and (last := _last_figure(state)):
            figure, evidence = last
            expression = f"{figure} {operation.format(*filter(None, match.groups()))}"
            stated = None if match.groups() else [f"{asked}: {operation.replace('*', '×').replace('/', '÷')}"]
            return Arithmetic(
                ask("calculator", expression=expression, evidence=evidence, assumptions=stated), [expression], question
            )
    expression = re.sub(r"(?<=%) of |의 (?=[\d.]+%)", " * ", asked)
    try:
        is_a_sum = len(calculate(expression).numbers) > 1 and not _DATE_OR_CODE.fullmatch(expression)
    except ToolError:
        return None
    return Arithmetic(ask("calculator", expression=expression), [expression], question) if is_a_sum else None


def _last_figure(state: State) -> tuple[str, list[str]] | None:
    """The first amount in the last answer that its question did not give, and the evidence for it."""
    for turn in state.turns[-2:-1]:
        for claim in turn.findings.claims[:1] if turn.findings else []:
            given = find_figures(turn.started.question)
            cited = [state.evidence[label] for label in turn.findings.quoted[claim.id]] if turn.findings else []
            text = next((item.result for item in cited if item.text == claim.text and item.result), claim.text)
            amounts = [
                f
                for f in find_figures(text)
                if f.unit not in ("date", "calendar_year") and not any(map(f.same_as, given))
            ]
            amounts.sort(key=lambda figure: not figure.unit.isupper())  # money first
            if amounts and turn.findings:
                return f"{amounts[0].value.normalize():f}", turn.findings.quoted[claim.id]
    return None
