"""The local reader, with a second opinion from a language model that may be too weak to trust."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from research_agent.answers.llm_reader import LlmReader, UnusableReplyError
from research_agent.answers.local_reader import LocalReader
from research_agent.answers.reading import Reading
from research_agent.answers.statements import Statement
from research_agent.types import Evidence

# Short enough for any context, and for a processor that reads a few words a second.
_SHORTLIST, _SHORTLIST_CHARS = 6, 3_000
_MOST_CHOSEN = 3


class PairedReader:
    """A weak model finds an answer in anything. So its choice counts only if, with that taken away, it finds none."""

    def __init__(self, local: LocalReader, model: LlmReader) -> None:
        self._local, self._model = local, model

    def read(self, question: str, passages: Sequence[Evidence], *, every: bool = False) -> Reading:
        """Raises `ToolError` if the model cannot be asked."""
        own = self._local.read(question, passages, every=every)
        best = own.ranked[:_SHORTLIST]
        best = [each for at, each in enumerate(best, 1) if sum(len(s.text) for s in best[:at]) <= _SHORTLIST_CHARS]
        if every or not best:
            return own
        # In the documents' order, which gives no hint of the local reader's choice.
        shortlist = sorted(best, key=lambda each: (passages.index(each.evidence), each.span))
        try:
            return self._second_opinion(question, shortlist, own)
        except UnusableReplyError:
            return own

    def _second_opinion(self, question: str, shortlist: list[Statement], own: Reading) -> Reading:
        said, answers = self._model.choose(question, shortlist), own.chosen if own.state == "answered" else []
        if said.state != "answered" or (said.chosen[:1] == answers[:1] and not said.yes_no):
            return own
        others = [each for each in shortlist if each not in said.chosen]
        if not others or self._model.choose(question, others).state == "answered":
            return own
        chosen = list(dict.fromkeys([*said.chosen[: _MOST_CHOSEN - 1], *answers, *said.chosen]))
        return replace(said, chosen=chosen[:_MOST_CHOSEN])
