"""What a run is asked to do."""

from __future__ import annotations

import secrets
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from research_agent.agent.events import Started, Task
from research_agent.errors import UsageError
from research_agent.language.text import nfc, one_line
from research_agent.library.corpora import Corpus
from research_agent.sandbox import Sandbox, resolved
from research_agent.settings import TOOL_LIMITS, Settings

MAX_QUESTION_CHARS = 2_000
# A resumed run keeps these, whatever the environment says by then.
_KEPT = {
    *("model", "base_url", "api", "tool_protocol", "temperature", "input_price", "output_price", "tools", "allow"),
    *("max_steps", "max_tool_calls", "max_seconds", "max_tokens", "max_cost", "max_claims", "context_tokens"),
    *("tool_seconds", "driver", "reader", *TOOL_LIMITS),
}


def new_run_id() -> str:
    return f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(3)}"


@dataclass(frozen=True)
class Assignment:
    """One question to research, and where its report goes."""

    question: str
    sources: list[str] | None = None
    out: Path = Path("reports")
    template: Path | None = None
    session: str | None = None
    run: str = field(default_factory=new_run_id)
    attended: bool = True  # asked by a person, not by a job
    task: Task | None = None
    follows: str | None = None  # a run of the session; by default its last

    def started(self, corpus: Corpus, settings: Settings, model: tuple[str, str] | None) -> Started:
        """The run's first event. `model` is the language model's name, and where its passages go."""
        kept = settings.model_dump(mode="json", include=_KEPT, exclude_none=True)
        if set("@?") & set(kept.get("base_url", "")):
            del kept["base_url"]  # it may hold a key
        return Started(
            run=self.run,
            created=datetime.now().astimezone().isoformat(timespec="seconds"),
            question=self.question,
            corpus=corpus.name,
            folder=str(corpus.folder),
            sources=self.sources,
            engine="llm" if model and settings.plans_with_llm else "extractive",
            model=model[0] if model else None,
            destination=model[1] if model else None,
            out=str(Sandbox(self.out).folder),
            template=str(resolved(self.template)) if self.template else None,
            session=self.session or self.run,
            settings=kept,
            task=self.task,
            follows=self.follows,
        )


def checked_input(text: str, what: str) -> str:
    text = one_line(nfc(text.encode(errors="replace").decode()))
    if not text:
        raise UsageError(f"The {what} is empty. Put it in quotes after the command.")
    if len(text) > MAX_QUESTION_CHARS:
        raise UsageError(
            f"The {what} has {len(text):,} characters, and the limit is {MAX_QUESTION_CHARS:,}. Shorten it."
        )
    return text
