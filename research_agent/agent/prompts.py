"""The model's view of a session, derived afresh from its state for each request."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from research_agent.agent.state import State, Step, Turn
from research_agent.language.text import language_of
from research_agent.llm import Message, ToolSpec, estimate_prompt, estimate_tokens
from research_agent.templating import environment
from research_agent.tools import Context

_OUTLINE_FILES = 40
_OUTLINE_FOLDERS = 12


class Prompts:
    def __init__(
        self, context: Context, tools: Sequence[ToolSpec], today: str, memories: Sequence[str], window: int | None
    ) -> None:
        self._context, self.tools, self._today, self._memories = context, tools, today, memories
        self._jinja = environment(context.settings)
        # The rest of the model's window is for its reply.
        self._limit = min(context.settings.context_tokens, window * 3 // 4 if window else 10**9)

    def limit(self, state: State) -> int:
        return min(self._limit, state.context_tokens or self._limit)

    def room(self, state: State) -> int:
        """Tokens left for the conversation, after what every request carries."""
        return self.limit(state) - self._fixed_tokens - estimate_tokens(state.turn.started.question)

    def step_tokens(self, state: State) -> int:
        return self.room(state) // 2

    def notice(self, name: str, **values: Any) -> str:
        return self._render("notices", name=name, **values)

    def conversation(self, state: State) -> list[Message]:
        turn, blocks = state.turn, state.blocks
        steps = [block for block in blocks if isinstance(block, Step)]
        messages = [self._system]
        if state.summary:
            messages.append(Message("user", self.notice("summary", summary=state.summary)))
        messages += [message for block in blocks if isinstance(block, Turn) for message in self.messages(block)]
        # Notes are repeated only once the call that made them is gone, which keeps the prefix stable until then.
        notes = turn.notes if len(steps) < len(turn.steps) else None
        question = turn.started.question
        messages.append(
            Message("user", self.notice("question", question=question, language=language_of(question), notes=notes))
        )
        messages += [message for step in steps for message in self.messages(step)]
        if turn.stop:
            messages.append(Message("user", self.notice("stop", reason=turn.stop.reason)))
        return _alternating(messages)

    def messages(self, block: Turn | Step) -> list[Message]:
        if isinstance(block, Turn):
            return [
                Message("user", block.started.question),
                Message("assistant", self.notice("answered", findings=block.findings)),
            ]
        message = block.decided.message
        if message.calls:
            return [message, *(Message("tool", result.text, call_id=result.call_id) for result in block.results)]
        reminder = Message("user", self.notice("cut_off" if block.decided.cut_off else "use_finish"))
        return [message, reminder] if message.text else [reminder]

    def summary_request(self, state: State, transcript: str, tokens: int) -> list[Message]:
        question = state.turn.started.question
        return [
            Message(
                "user",
                self._render(
                    "summary", earlier=state.summary, transcript=transcript, question=question, words=tokens // 3
                ),
            )
        ]

    @cached_property
    def _fixed_tokens(self) -> int:
        return estimate_prompt([self._system], self.tools)

    @cached_property
    def _system(self) -> Message:
        files = self._context.files()
        shown = files[: min(_OUTLINE_FILES, self._limit // 400)]
        folders = Counter(file.source.rpartition("/")[0] or "." for file in files)
        text = self._render(
            "system",
            today=self._today,
            corpus=self._context.library.corpus.name,
            total=len(files),
            files=[file.summary[-160:] for file in shown],
            folders=folders.most_common(_OUTLINE_FOLDERS) if len(shown) < len(files) else [],
            unread=len(self._context.library.unread(self._context.sources)),
            memories=self._memories,
            tools=[tool.name for tool in self.tools],
            max_steps=self._context.settings.max_steps,
            max_claims=self._context.settings.max_claims,
        )
        return Message("system", text)

    def _render(self, template: str, **values: Any) -> str:
        return self._jinja.get_template(f"prompts/{template}.j2").render(**values).strip()


def _alternating(messages: list[Message]) -> list[Message]:
    """Some chat templates refuse two user messages in a row."""
    joined: list[Message] = []
    for message in messages:
        if joined and message.role == joined[-1].role == "user":
            joined[-1] = replace(message, text=f"{joined[-1].text}\n\n{message.text}")
        else:
            joined.append(message)
    return joined
