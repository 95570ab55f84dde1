"""A run that an outside assistant drives one call at a time, under the same checks as the loop's."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from dataclasses import replace

from research_agent.agent.assignment import Assignment
from research_agent.agent.events import Decided, Event, Observed, Saved, Spent, Started
from research_agent.agent.journal import Journal
from research_agent.agent.observation import show
from research_agent.agent.outcome import report_of
from research_agent.agent.state import State
from research_agent.errors import ToolError
from research_agent.library.library import Library
from research_agent.llm import Call, Message
from research_agent.report.model import Grid, Report
from research_agent.report.render import Renderer
from research_agent.sandbox import Sandbox
from research_agent.settings import Settings
from research_agent.templating import environment
from research_agent.tools import Context, Result, Room


class AssistedRun:
    """An assistant's work on one corpus: its labelled evidence, and its steps since the last report."""

    def __init__(self, library: Library, journal: Journal, settings: Settings, sandbox: Sandbox) -> None:
        self.library, self._journal, self._settings, self._sandbox = library, journal, settings, sandbox
        # This state gets no steps, so evidence is always shown in full: the assistant may have begun another chat.
        self._labelled = State()
        self._labelled.apply(self._started(""), 0)
        self._steps: list[Event] = []
        self._seconds = 0.0
        self._grid: Grid | None = None
        self._sent_back = ""  # the question whose draft is being mended
        self._one_call = threading.Lock()

    def use(self, call: Call, question: str, run: Callable[[Context], Result]) -> str:
        with self._one_call:
            evidence = self._labelled.evidence
            result = self._run(question, run)
            self._grid = result.grid or self._grid
            text, shown, new, _ = show(self._labelled, result, Room.of(self._settings))
            evidence.update((item.id, item) for item in new)
            for label in shown:
                evidence[label] = evidence.pop(label)
            seen = Observed(call_id=call.id, tool=call.name, text=text, shown=shown, new=new)
            self._steps += _step(call, replace(seen, grid=result.grid, differences=list(result.differences)))
            return text

    def finish(self, call: Call, question: str, run: Callable[[Context], Result]) -> Report:
        """As in the loop, a draft with rejected claims goes back once to be mended."""
        with self._one_call:
            findings = self._run(question, run).findings
            assert findings is not None
            if findings.rejected and self._sent_back != question:
                self._sent_back = question
                notices = environment(self._settings).get_template("prompts/notices.j2")
                raise ToolError(notices.render(name="rejected", findings=findings).strip())
            # A report may cite evidence found for an earlier one, so its run carries all of it.
            evidence = list(self._labelled.evidence.values())
            checked = Observed(call_id=call.id, tool=call.name, text="", new=evidence, findings=findings)
            started, state = self._started(question), State()
            events = [started, *self._steps, *_step(call, checked)]
            for event in events:
                state.apply(event, self._seconds)
            report = Renderer(self._settings).save(report_of(state, self.library), self._sandbox, question)
            with self._journal.holding(started.session):
                for event in (*events, Saved(report.to_json())):
                    self._journal.append(started.run, event, self._seconds, attended=False)
            self._steps, self._seconds, self._sent_back = [], 0, ""
            return report

    def _run(self, question: str, run: Callable[[Context], Result]) -> Result:
        began = time.monotonic()
        context = Context(self.library, self._settings, self._sandbox, question, None, self._labelled.evidence)
        result = run(
            replace(context, seconds_left=self._settings.max_seconds, grid=self._grid, room=Room.of(self._settings))
        )
        self._seconds += time.monotonic() - began
        return result

    def _started(self, question: str) -> Started:
        assignment = Assignment(question, out=self._sandbox.folder)
        started = assignment.started(self.library.corpus, self._settings, ("MCP client", "the MCP client"))
        return replace(started, engine="llm", settings={})  # the client keeps the bounds


def _step(call: Call, observed: Observed) -> list[Event]:
    return [Decided(Message("assistant", calls=(call,)), Spent()), observed]
