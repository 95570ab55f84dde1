"""Judges the wording of a draft's claims: the local check, then the language model's second reading, by a deadline."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from pydantic import BaseModel, ValidationError

from research_agent.answers.llm_reader import AskModel
from research_agent.encoders import clock
from research_agent.errors import ToolError
from research_agent.language.text import one_line, shorten
from research_agent.library.profiles import Profiles
from research_agent.settings import Settings
from research_agent.templating import environment
from research_agent.types import Support
from research_agent.verify.support import SupportCheck, Wording

_OUT_OF_TIME = Support("unchecked", "Its wording was not checked: the time ran out.", ())
_AT_ONCE = 2
_REQUEST_CHARS = 12_000
_CLAIMS_A_REQUEST = 20
_SECOND_READING = "second_reading"


class _Opinion(BaseModel):
    claim: int
    supported: bool
    why: str | None = None


class Review:
    def __init__(
        self, settings: Settings, profiles: Profiles, ask: AskModel | None, seconds: float, known: Mapping[str, Support]
    ) -> None:
        self._settings, self._profiles, self._ask, self._seconds = settings, profiles, ask, seconds
        self._check = SupportCheck(settings, profiles)
        self._known = {key: support for key, support in known.items() if support.state != "unchecked"}

    def judge(self, wordings: Sequence[Wording]) -> dict[str, Support]:
        """By each one's key."""
        new = list({each.key: each for each in wordings if each.key not in self._known}.values())
        # The first may have to wait for a download, which must not use up the others' time.
        local = list(map(self._check.judge, new[:1]))
        deadline = clock.now() + self._seconds
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            local += pool.map(lambda each: self._check.judge(each) if clock.now() < deadline else _OUT_OF_TIME, new[1:])
        found = {each.key: support for each, support in zip(new, local, strict=True)}
        # What is contradicted stays so. If the budget runs out, it has gone on the doubts first.
        waiting = [each for each in new if found[each.key].state != "contradicted"]
        waiting.sort(key=lambda each: found[each.key].state == "holds")
        while waiting and self._ask and clock.now() < deadline:
            batch, waiting = _first_request(waiting)
            try:
                opinions = _opinions(self._ask(self._prompt(batch)))
            except ToolError:
                break
            for number, each in enumerate(batch, 1):
                if number in opinions:
                    found[each.key] = _after(found[each.key], opinions[number])
        return self._known | found

    def _prompt(self, batch: Sequence[Wording]) -> str:
        template = environment(self._settings).get_template("prompts/second_reading.j2")
        return template.render(claims=batch, label=self._profiles.label)


def _first_request(waiting: list[Wording]) -> tuple[list[Wording], list[Wording]]:
    sizes = [len(each.text) + sum(len(cited.everything) for cited in each.quotes) for each in waiting]
    count = sum(sum(sizes[:at]) < _REQUEST_CHARS for at in range(min(len(waiting), _CLAIMS_A_REQUEST)))
    return waiting[:count], waiting[count:]


def _opinions(reply: str) -> dict[int, _Opinion]:
    """A claim that the reply skips or garbles has had no second reading."""
    found = {}
    for text in re.findall(r"\{[^{}]*\}", reply):
        try:
            opinion = _Opinion.model_validate_json(text)
        except ValidationError:
            continue
        found[opinion.claim] = opinion
    return found


def _after(local: Support, opinion: _Opinion) -> Support:
    read = replace(local, checks=(*local.checks, _SECOND_READING))
    if opinion.supported:
        return replace(read, state="holds", reason="")
    why = shorten(one_line(opinion.why or ""), 200)
    return replace(read, state="not_shown", reason=f"A second reading did not find this in the quotes. {why}".strip())
